#include "features/batch/headers.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "base/cancellation.hpp"
#include "base/text.hpp"
#include "compile/languages/source.hpp"
#include "compile/sources/decode.hpp"
#include "features/batch/items.hpp"
#include "features/project/layout.hpp"

namespace shaderlens::batch {
namespace {

namespace fs = std::filesystem;

fs::path identity_of(const fs::path& path) {
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  return error ? path : canonical;
}

bool is_guarded_library(const Request& request) {
  const auto belongs_to_entry_point = [](const Token& token) {
    const std::string word = lower_case(token.text);
    return word.starts_with("main") || word == "numthreads" || word == "shader" ||
           word.starts_with("sv_target") || word == "sv_position";
  };
  try {
    const ReadInput read = read_input(request.inputs.front(), request, FileAccess(request));
    const Tokens tokens = read.tree.files.front().tokens;
    const bool is_guarded = (!guard_of(tokens).empty() && tokens.back().text == "endif") ||
                            !after(tokens, {"#", "pragma", "once"}).empty();
    return is_guarded && std::ranges::none_of(tokens, belongs_to_entry_point);
  } catch (const Error&) {
    return false;
  }
}

/// The work's own file comes first. Empty if it cannot be read, which its item will say.
std::vector<fs::path> files_of(Work work) {
  std::vector<fs::path> files;
  try {
    open_work(work);
    const FileAccess access(work.request);
    for (const Input& input : work.request.inputs) {
      const ReadInput read = read_input(input, work.request, access);
      for (const TreeFile& file : read.tree.files) {
        files.push_back(identity_of(file.path));
      }
    }
  } catch (const Error&) {
    files.clear();
  }
  return files;
}

/// Files that only include each other do not count, or two broken shaders could excuse each other.
std::map<fs::path, bool> find_included(const Plan& plan) {
  std::set<std::pair<std::string, std::vector<std::string>>> seen;
  std::map<fs::path, std::set<fs::path>> reads;
  std::set<fs::path> read_by_any;
  for (size_t order = 0; order < plan.size(); ++order) {
    Work work = plan.work(order);
    std::string paths;
    for (const Input& input : work.request.inputs) {
      paths += input.path + '\0';
    }
    if (work.capture || !seen.emplace(paths, work.request.options.include_folders).second) {
      continue;
    }
    const std::vector<fs::path> files = files_of(std::move(work));
    for (const fs::path& file : files) {
      if (file != files.front()) {
        reads[files.front()].insert(file);
        read_by_any.insert(file);
      }
    }
  }
  std::map<fs::path, bool> included;
  for (const auto& [root, files] : reads) {
    const bool is_unity = extension_of(root) == "shader" || extension_of(root) == "compute";
    for (const fs::path& file : read_by_any.contains(root) ? std::set<fs::path>() : files) {
      included[file] |= is_unity;
    }
  }
  return included;
}

}  // namespace

bool is_named_as_header(const fs::path& path) {
  static const std::set<std::string> extensions = {"h",   "hpp", "hlsli", "glsli", "slangh",
                                                   "inc", "inl", "fxh",   "ush",   "cginc"};
  return extensions.contains(extension_of(path));
}

std::vector<std::string> list_shaders_and_headers(const std::set<fs::path>& folders) {
  std::vector<std::string> found;
  size_t entries = 0;
  for (std::deque open(folders.begin(), folders.end());
       !open.empty() && entries < limits::listed_entries; open.pop_front()) {
    throw_if_cancelled();
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(open.front(), error)) {
      const fs::path& path = entry.path();
      ++entries;
      if (path.filename().native().starts_with('.')) {
        continue;
      }
      if (!entry.is_directory(error)) {
        if (entry.is_regular_file(error) && (path.filename() == manifest_name ||
                                             is_named_as_header(path) || is_shader_file(path))) {
          found.push_back(path);
        }
      } else if (!entry.is_symlink(error)) {
        open.push_back(path);
      }
    }
  }
  std::ranges::sort(found);
  return found;
}

bool Headers::is_part_for_unity(const Work& work) {
  const auto is_for_unity = [](const Token& token) {
    return token.in_directive &&
           (token.text.starts_with("\"Packages/com.") || token.text.ends_with(".cginc\""));
  };
  const Input& input = work.request.inputs.front();
  if (!input.entry.empty() || extension_of(input.path) != "hlsl") {
    return false;
  }
  try {
    const ReadInput read = read_input(input, work.request, FileAccess(work.request));
    if (read.language != Language::Hlsl ||
        std::ranges::any_of(read.tree.files.front().tokens, is_for_unity)) {
      return read.language == Language::Hlsl;
    }
  } catch (const Error&) {
    return false;
  }
  std::call_once(scanned_, [&] { included_ = find_included(plan_); });
  const auto found = included_.find(identity_of(input.path));
  return found != included_.end() && found->second;
}

bool Headers::contains(const Work& work) {
  const std::string& path = work.request.inputs.front().path;
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    return false;
  }
  if (is_named_as_header(path) || is_guarded_library(work.request)) {
    return true;
  }
  std::call_once(scanned_, [&] { included_ = find_included(plan_); });
  return included_.contains(identity_of(path));
}

}  // namespace shaderlens::batch
