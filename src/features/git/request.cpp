// The old text of a file may include other files than today's, so texts are put in until the
// includes lead to no new file.
#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "compile/languages/source.hpp"
#include "features/git/commit.hpp"
#include "shaderlens/analyze.hpp"
#include "shaderlens/git.hpp"

namespace shaderlens {
namespace git {
namespace {

struct Wanted {
  std::set<std::filesystem::path> files;
  /// Of its includes, in lower case. What one found then may be gone now.
  std::set<std::string> names;
  /// No file is named through a macro.
  bool is_complete = true;
};

Wanted files_wanted_by(const Request& request) {
  const FileAccess access(request);
  Wanted wanted;
  for (const Input& input : request.inputs) {
    const ReadInput read = read_input(input, request, access);
    wanted.is_complete &= read.tree.is_complete;
    if (read.dump && !read.dump->script.empty()) {
      wanted.files.insert(read.dump->script);
    }
    for (const TreeFile& file : read.tree.files) {
      wanted.files.insert(file.path);
      for (const Reference& reference : file.references) {
        wanted.names.insert(
            lower_case(std::filesystem::path(reference.directive.name).filename().native()));
      }
    }
  }
  return wanted;
}

bool is_same_text(const std::string& one, const std::string& other) {
  return with_plain_line_ends(decode_text(one)) == with_plain_line_ends(decode_text(other));
}

/// The compiler opens such files by itself, so no text can stand in for them.
void refuse_changes_behind_macros(const Request& request, const Commit& commit,
                                  const std::set<std::filesystem::path>& taken) {
  for (const std::string& path : analyze(request).files_read) {
    const std::optional<std::string> old = taken.contains(path) ? std::nullopt : commit.read(path);
    if (old && !is_same_text(*old, read_file(path))) {
      throw Error(Status::InputFailed,
                  "this has changed, and is included through a macro; check out the commit with "
                  "`git worktree add`, and compare the two files",
                  path);
    }
  }
}

}  // namespace
}  // namespace git

Request at_commit(Request request, const std::string& commit) {
  if (request.inputs.empty()) {
    throw Error(Status::WrongUsage, "no shader file given");
  }
  const FileAccess now(request);
  const git::Commit found(commit, now.locate(request.inputs.front().path));
  std::map<std::string, std::string> texts;
  for (auto& [path, text] : request.texts) {
    texts[now.locate(path)] = std::move(text);
  }
  request.texts = std::move(texts);
  std::set<std::filesystem::path> taken;
  const auto take = [&](const std::filesystem::path& path) {
    const std::optional<std::string> old =
        now.allows(path) && taken.insert(path).second ? found.read(path) : std::nullopt;
    if (old && (!now.is_file(path) || !git::is_same_text(*old, now.read(path, path)))) {
      request.texts[path] = *old;
    }
  };
  for (const Input& input : request.inputs) {
    static_cast<void>(found.require(now.locate(input.path)));
    take(now.locate(input.path));
  }
  git::Wanted wanted;
  for (size_t known = 0; known != taken.size();) {
    known = taken.size();
    wanted = git::files_wanted_by(request);
    std::ranges::for_each(wanted.files, take);
    std::ranges::for_each(found.gone(wanted.names), take);
  }
  if (!wanted.is_complete) {
    git::refuse_changes_behind_macros(request, found, taken);
  }
  return request;
}

}  // namespace shaderlens
