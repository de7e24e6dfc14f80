#include "features/batch/patterns.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "model/settings.hpp"
#include "shaderlens/project.hpp"

namespace shaderlens::batch {
namespace {

namespace fs = std::filesystem;

using Parts = std::vector<std::string>;

Parts parts_of(const fs::path& path) {
  Parts parts(path.begin(), path.end());
  std::erase_if(parts, [](const std::string& part) {
    return part.empty() || part == "." || part == ".." || part == "/";
  });
  return parts;
}

bool fits_name(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

/// A part that is `**` stands for any number of parts.
bool fits(std::span<const std::string> pattern, const Parts& path) {
  // How many parts of the path the pattern's parts so far can stand for.
  std::vector<bool> reached(path.size() + 1);
  reached.front() = true;
  for (const std::string& part : pattern) {
    std::vector<bool> next(reached.size());
    for (size_t count = 0; count < reached.size(); ++count) {
      if (part == "**") {
        next[count] = reached[count] || (count > 0 && next[count - 1]);
      } else if (count > 0 && reached[count - 1]) {
        next[count] = fits_name(part, path[count - 1]);
      }
    }
    reached = next;
  }
  return reached.back();
}

/// Whether `start`, the first parts of a pattern, is the end of the root's own path.
bool names_root(std::span<const std::string> start, const PatternRoot& root) {
  const Parts own = parts_of(full_path(root.folder));
  const bool takes_wildcards = root.may_fit_whole && start.size() == 1 &&
                               start.front().find_first_not_of('*') != std::string::npos;
  const auto is_same = [&](const std::string& part, const std::string& name) {
    return takes_wildcards ? fits_name(part, name) : lower_case(part) == lower_case(name);
  };
  std::error_code ignored;
  // A folder of that name within the root is the one that is meant.
  return start.size() <= own.size() &&
         std::ranges::equal(start, std::span(own).last(start.size()), is_same) &&
         !fs::exists(root.folder / start.front(), ignored);
}

std::optional<fs::path> lexically_within(const fs::path& file, const fs::path& folder) {
  fs::path rest = file.lexically_relative(folder);
  return rest.empty() || *rest.begin() == ".." ? std::nullopt : std::optional(rest);
}

fs::path folder_of(const BatchSource& source) {
  const fs::path path = full_path(source.path);
  return source.kind == BatchSource::Kind::Folder ? path : path.parent_path();
}

/// Makes `shared` a folder that holds `inner` too.
void widen(fs::path& shared, const fs::path& inner) {
  shared = shared.empty() ? inner : shared;
  while (!lexically_within(inner, shared)) {
    shared = shared.parent_path();
  }
}

}  // namespace

fs::path full_path(const fs::path& path) {
  const fs::path full = fs::absolute(path.empty() ? "." : path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

std::optional<fs::path> path_within(const fs::path& file, const fs::path& folder) {
  const fs::path full = full_path(file);
  if (std::optional<fs::path> rest = lexically_within(full, full_path(folder))) {
    return rest;
  }
  std::error_code ignored;
  return lexically_within(fs::weakly_canonical(full.parent_path(), ignored) / full.filename(),
                          fs::weakly_canonical(full_path(folder), ignored));
}

bool fits_whole(const std::string& pattern, const fs::path& path) {
  return fits(parts_of(pattern), parts_of(path));
}

bool fits_part_of(const std::string& pattern, const std::string& path) {
  return fits_whole("**/" + with_forward_slashes(pattern) + "/**", path);
}

bool fits_below(const std::string& pattern, const PatternRoot& root, const fs::path& file) {
  // A manifest may name files outside its folder.
  const fs::path below = path_within(file, root.folder)
                             .value_or(full_path(file).lexically_relative(full_path(root.folder)));
  if (fits_part_of(pattern, below)) {
    return true;
  }
  const Parts parts = parts_of(with_forward_slashes(pattern) + "/**");
  for (size_t count = 1; count < parts.size(); ++count) {
    const auto rest = std::span(parts).subspan(count);
    const bool fits_all = std::ranges::all_of(
        rest, [](const std::string& part) { return part == "*" || part == "**"; });
    if ((root.may_fit_whole || !fits_all) && fits(rest, parts_of(below)) &&
        names_root(std::span(parts).first(count), root)) {
      return true;
    }
  }
  return false;
}

bool Exclusion::has(const fs::path& file) const {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return fits_below(pattern, root, file); });
}

std::vector<BatchSource> sources_of(const std::vector<std::string>& paths) {
  std::vector<BatchSource> sources;
  for (const std::string& path : paths) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
      sources.push_back({path, BatchSource::Kind::Folder});
    } else if (is_project(path)) {
      sources.push_back({fs::path(path).parent_path() / ".", BatchSource::Kind::Folder});
    } else {
      sources.push_back(
          {path, is_manifest(path) ? BatchSource::Kind::Manifest : BatchSource::Kind::File});
    }
  }
  return sources;
}

fs::path folder_around(const std::vector<BatchSource>& sources) {
  fs::path shared;
  for (const BatchSource& source : sources) {
    widen(shared, folder_of(source));
  }
  return shared;
}

std::vector<PatternRoot> roots_of(const std::vector<BatchSource>& sources) {
  const fs::path shared = folder_around(sources);
  std::vector<PatternRoot> roots;
  roots.reserve(sources.size());
  for (const BatchSource& source : sources) {
    // Nobody means to leave out all that a batch has.
    roots.push_back({source.kind == BatchSource::Kind::File ? shared : folder_of(source),
                     source.kind == BatchSource::Kind::Folder && sources.size() > 1});
  }
  return roots;
}

BatchScope scope_around(const std::vector<BatchItem>& items) {
  fs::path shared;
  for (const BatchItem& item : items) {
    widen(shared, full_path(item.files.front()).parent_path());
  }
  return {{{full_path(shared).lexically_proximate(fs::current_path()), BatchSource::Kind::Folder}}};
}

}  // namespace shaderlens::batch
