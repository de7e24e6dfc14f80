// Moves a project to a new folder, so that all its paths still lead where they did.
#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <utility>

#include "base/files.hpp"
#include "features/project/includes.hpp"
#include "features/project/journal.hpp"
#include "features/project/layout.hpp"
#include "model/packing.hpp"
#include "model/settings.hpp"
#include "shaderlens/files.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

/// The folders from which the files that are copied include others that are not, as with `../`.
std::vector<std::string> folders_left_behind(const Project& project, const Revision& revision) {
  std::vector<std::string> folders;
  if (!revision.source_folder.empty()) {
    return folders;
  }
  Request request;
  try {
    request = request_for(project, revision);
  } catch (const Error&) {
    // Settings that do not work yet can still be saved.
    return folders;
  }
  const auto is_copied = [&](const fs::path& path) {
    return request.texts.contains(path.lexically_relative(request.folder));
  };
  for (const UsedFile& file : files_used_by(request)) {
    const fs::path folder = file.path.parent_path();
    const auto leaves = [&](const IncludeLine& include) {
      return !is_copied(include.path) &&
             (include.name.starts_with("../") || is_within(include.path, folder));
    };
    if (is_copied(file.path) && std::ranges::any_of(file.includes, leaves)) {
      folders.push_back(folder.lexically_proximate(fs::absolute(project.folder)));
    }
  }
  return folders;
}

/// Takes the include folders out of a compiler's flags. Flags that do not work yet stay.
void take_include_flags(std::vector<std::string>& flags, std::vector<std::string>& folders) {
  std::vector<std::string> kept;
  for (std::span<const std::string> rest(flags); !rest.empty();) {
    const size_t length = std::clamp<size_t>(flag_length(rest), 1, rest.size());
    const std::vector<std::string> flag(rest.begin(),
                                        rest.begin() + static_cast<ptrdiff_t>(length));
    rest = rest.subspan(length);
    Request parsed;
    try {
      apply_compiler_command(flag, parsed);
    } catch (const Error&) {
      parsed = {};
    }
    const std::vector<std::string>& found = parsed.options.include_folders;
    std::ranges::copy(found.empty() ? flag : found,
                      std::back_inserter(found.empty() ? kept : folders));
  }
  flags = std::move(kept);
}

void move_revision(const Project& from, const std::string& folder, Revision& revision) {
  const auto from_new_folder = [&](const std::string& path) {
    const fs::path own = with_forward_slashes(path);
    return own.is_relative() ? fs::proximate(from.folder / own, folder).string() : path;
  };
  Settings settings = settings_of(revision);
  std::vector<std::string> includes = folders_left_behind(from, revision);
  std::ranges::move(std::exchange(settings.include_folders, {}), std::back_inserter(includes));
  take_include_flags(settings.flags, includes);
  for (ProjectStage& stage : revision.stages) {
    take_include_flags(stage.flags, includes);
  }
  for (const std::string& include : includes) {
    if (std::ranges::count(settings.include_folders, from_new_folder(include)) == 0) {
      settings.include_folders.push_back(from_new_folder(include));
    }
  }
  move_files(settings, from.folder, from_new_folder);
  revision.workload = std::exchange(settings.workload, {});
  revision.settings = std::move(settings);
  if (!revision.source_folder.empty()) {
    revision.source_folder = from_new_folder(revision.source_folder);
  }
}

/// Gives its name there. Those of an event that was opened are in a temporary file.
std::string copy_replay(const fs::path& path, const fs::path& folder,
                        std::map<fs::path, std::string>& copied) {
  const auto [entry, is_new] = copied.try_emplace(
      fs::weakly_canonical(path),
      copied.empty() ? "event.slreplay" : fmt::format("event-{}.slreplay", copied.size() + 1));
  if (is_new) {
    const std::string bytes = read_file(path, most_replayed_bytes);
    write_whole(folder / entry->second, [&](std::ostream& stream) { stream << bytes; });
  }
  return entry->second;
}

}  // namespace

void save_project_as(Project& project, const std::string& folder) {
  check_project(project);
  std::error_code error;
  if (!is_unused(folder)) {
    throw Error(Status::InputFailed, "a new project needs a new or empty folder", folder);
  }
  if (fs::create_directories(folder, error); error) {
    throw Error(Status::InputFailed, "cannot make the folder: " + error.message(), folder);
  }
  Project moved{folder, Project::Kind::Saved, project.current, project.revisions};
  std::map<fs::path, std::string> replays;
  for (Revision& revision : moved.revisions) {
    move_revision(project, folder, revision);
    if (std::optional<std::string>& replay = revision.workload.replay) {
      replay = copy_replay(fs::path(folder) / *replay, folder, replays);
    }
  }
  // Sources that now stay in place may be replaced only as they were last seen.
  for (const auto* seen : {&project.disk.hashes, &project.disk.source_hashes}) {
    for (const auto& [name, hash] : *seen) {
      moved.disk.source_hashes[fs::proximate(fs::path(project.folder) / name, folder)] = hash;
    }
  }
  save_project(moved);
  project = std::move(moved);
}

}  // namespace shaderlens
