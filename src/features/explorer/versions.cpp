#include "features/explorer/versions.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "features/project/includes.hpp"
#include "features/project/json.hpp"
#include "features/project/layout.hpp"
#include "shaderlens/files.hpp"
#include "shaderlens/workspace.hpp"

namespace shaderlens::explorer {
namespace {

/// Without its results, which can be large.
Project outline_of(const Project& project) {
  Project outline{project.folder, project.kind, project.current, {}, project.disk};
  for (const Revision& revision : project.revisions) {
    outline.revisions.push_back({.name = revision.name, .folder = revision.folder});
  }
  return outline;
}

void require_sources_within(const Project& project, const Folders& folders) {
  for (const Revision& revision : project.revisions) {
    if (!revision.source_folder.empty()) {
      const std::filesystem::path folder = project.folder / folder_of_sources(project, revision);
      folders.require(folder);
      for (const ProjectFile& file : revision.files) {
        folders.require(folder / file.name);
      }
    }
  }
}

/// A launch on the new project may read only the folders that it names, so it must name those of
/// all its headers.
void name_folders_of_headers(const Project& project, const Folders& folders, Revision& revision) {
  Request request = request_for(project, revision);
  folders.confine(request);
  Folders named;
  named.add_named_by(request);
  if (!revision.source_folder.empty()) {
    named.add(request.folder);
  }
  for (const UsedFile& file : files_used_by(request)) {
    const std::filesystem::path folder = real_path(file.path).parent_path();
    if (!named.has(folder) &&
        !request.texts.contains(file.path.lexically_relative(request.folder))) {
      named.add(folder);
      revision.settings.include_folders.push_back(
          folder.lexically_proximate(real_path(project.folder)));
    }
  }
}

}  // namespace

Versions::Versions(Project project, const Folders& folders)
    : folders_(folders), home_(real_path(project.folder)), newest_{std::move(project)} {
  newest_.project.folder = home_;
  first_version_ = newest_.version = remember(newest_.project);
}

std::string Versions::remember(const Project& project) {
  Project kept = project;
  for (Revision& revision : kept.revisions) {
    revision.result = revision.measurement = std::string();
    // A loose file that is deleted keeps its text through a reload.
    revision.files.resize(project.kind == Project::Kind::Files ? revision.files.size() : 0);
  }
  const DiskState& disk = project.disk;
  std::string version =
      hash_of(compact_json(Json::array({project.folder, static_cast<int>(project.kind), disk.hashes,
                                        disk.source_hashes, disk.folders, disk.manifest})));
  // The copy gives back the room of the results.
  versions_.erase(version);
  versions_.emplace(version, kept);
  return version;
}

const Project& Versions::project_at(const std::string& version) const {
  const auto found = versions_.find(version.empty() ? newest_.version : version);
  if (found == versions_.end()) {
    throw Error(Status::WrongUsage, "this explorer gave out no such version of the project");
  }
  return found->second;
}

VersionedProject Versions::go_on_with(Project project, const Project& before) {
  require_sources_within(project, folders_);
  VersionedProject now{std::move(project)};
  now.version = remember(now.project);
  if (before.kind == newest_.project.kind && before.folder == newest_.project.folder) {
    newest_ = now;
  }
  return now;
}

VersionedProject Versions::newest() {
  const std::scoped_lock lock(mutex_);
  return newest_;
}

Project Versions::outline() {
  const std::scoped_lock lock(mutex_);
  return outline_of(newest_.project);
}

VersionedProject Versions::add(Project project) {
  const std::scoped_lock lock(mutex_);
  if (project.kind == Project::Kind::Saved) {
    return go_on_with(project, project);
  }
  require_sources_within(project, folders_);
  std::string version = remember(project);
  return {std::move(project), std::move(version)};
}

void Versions::save_in_place(Project& edited, const Project& base, bool overwrite) {
  try {
    save_project(edited, overwrite);
  } catch (const Error& error) {
    if (error.diagnostics().front().cause != Cause::ChangedOnDisk) {
      throw;
    }
    std::vector<std::string> names;
    std::ranges::transform(error.diagnostics(), std::back_inserter(names), &Diagnostic::file);
    Project accepted = base;
    accept_changes(accepted, names);
    throw SaveConflict(error, remember(accepted));
  }
}

VersionedProject Versions::save(Fields& fields) {
  const std::string folder = fields.text("folder").value_or("");
  const Json& sent = fields.raw("project");
  std::optional<Fields> own = fields.table("project");
  const std::string version = (own ? own->text("version") : std::nullopt).value_or(first_version_);
  const std::scoped_lock lock(mutex_);
  // A new folder needs nothing of an old version, which may be that of an earlier launch.
  const bool is_moved = own && own->has("folder") && !folder.empty();
  const Project base = is_moved ? outline_of_page(*own, folders_) : project_at(version);
  Project edited = with_revisions_of(compact_json(sent), outline_of(base));
  // One that File > New made must never replace the one that is open.
  if (sent.value("kind", Json()) == "new") {
    edited = {home_, Project::Kind::New, edited.current, edited.revisions};
  }
  require_sources_within(edited, folders_);
  for (const Revision& revision : edited.revisions) {
    // Or the next start would take the folder as allowed.
    Request request = request_for(edited, revision);
    folders_.confine(request);
  }
  if (folder.empty()) {
    save_in_place(edited, base, fields.flag("overwrite"));
  } else if (const std::filesystem::path path = std::filesystem::path(home_) / folder;
             folder.starts_with('.') || folder.find('/') != std::string::npos ||
             !is_within(path, home_)) {
    fields.refuse("folder", "it must be the name of a new folder in " + home_);
  } else {
    for (Revision& revision : edited.revisions) {
      name_folders_of_headers(edited, folders_, revision);
    }
    save_project_as(edited, path.lexically_normal());
  }
  return go_on_with(std::move(edited), base);
}

std::vector<std::string> Versions::changes(const std::string& version) {
  const std::scoped_lock lock(mutex_);
  return changes_on_disk(project_at(version));
}

VersionedProject Versions::reload(const std::string& version) {
  const std::scoped_lock lock(mutex_);
  const Project before = project_at(version);
  if (before.kind == Project::Kind::New) {
    return newest_;
  }
  Project project = before;
  reload_project(project);
  return go_on_with(std::move(project), before);
}

Project outline_of_page(Fields& fields, const Folders& folders) {
  Project project{.folder = fields.required_text("folder")};
  folders.require(project.folder);
  const std::string kind = fields.required_text("kind");
  for (const Project::Kind each : {Project::Kind::Saved, Project::Kind::Files}) {
    project.kind = kind == name_of(each) ? each : project.kind;
  }
  for (Fields& revision : fields.tables("revisions").value_or(std::vector<Fields>())) {
    if (const std::string folder = revision.text("folder").value_or("");
        folder == "." || problem_with_path(folder).empty()) {
      project.disk.folders[folder] = folder;
    }
  }
  return project;
}

}  // namespace shaderlens::explorer
