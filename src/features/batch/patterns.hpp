// The patterns of --exclude, of a manifest's files and of budgets. They have `*`, `?`, `[...]` and
// `**`. Letter case and the kind of slash do not matter.
#pragma once

#include <filesystem>

#include "shaderlens/batch.hpp"

namespace shaderlens::batch {

/// Whether the pattern fits all of the relative path.
bool fits_whole(const std::string& pattern, const std::filesystem::path& path);

/// Whether it fits some whole parts of the path in a row: `*.frag`, `water/*.hlsl`, `third_party`.
bool fits_part_of(const std::string& pattern, const std::string& path);

/// The top of a project, as far as patterns go.
struct PatternRoot {
  std::filesystem::path folder;
  /// A pattern may stand for all of it, by its name.
  bool may_fit_whole = false;
};

/// As fits_part_of(), for the part of the file's path below the root. The folders above count only
/// where the pattern spells out the way down to the root: `game/shaders/old` for `game/shaders`.
/// So neither the working folder nor the place of the checkout matters.
bool fits_below(const std::string& pattern, const PatternRoot& root,
                const std::filesystem::path& file);

/// Files to leave out.
struct Exclusion {
  std::vector<std::string> patterns;
  PatternRoot root;

  [[nodiscard]] bool has(const std::filesystem::path& file) const;
};

/// With only their paths and kinds.
std::vector<BatchSource> sources_of(const std::vector<std::string>& paths);

/// The deepest that holds them all.
std::filesystem::path folder_around(const std::vector<BatchSource>& sources);

/// For each: a folder itself, a manifest's folder, or for a file the folder that holds them all.
std::vector<PatternRoot> roots_of(const std::vector<BatchSource>& sources);

/// Absolute and normal, with no slash at its end. Links stay.
std::filesystem::path full_path(const std::filesystem::path& path);

/// The way from the folder down to the file, if it is within it with or without following links.
std::optional<std::filesystem::path> path_within(const std::filesystem::path& file,
                                                 const std::filesystem::path& folder);

/// The deepest folder that holds the files of all the items, as the scope of their batch.
BatchScope scope_around(const std::vector<BatchItem>& items);

}  // namespace shaderlens::batch
