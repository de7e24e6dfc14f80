#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "features/project/binary_files.hpp"
#include "features/project/journal.hpp"
#include "features/project/layout.hpp"
#include "model/settings.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> bytes_on_disk(const Project& project, const std::string& name) {
  const fs::path path = fs::path(project.folder) / name;
  if (!fs::exists(path)) {
    return std::nullopt;
  }
  require_within(path, project.folder);
  return read_file(path, limits::result_bytes);
}

bool differs(const DiskState& seen, const std::string& name,
             const std::optional<std::string>& bytes) {
  const auto known = seen.hashes.find(name);
  return known == seen.hashes.end() ? bytes.has_value()
                                    : !bytes || hash_of(*bytes) != known->second;
}

/// The text of every file of the project, by its path there.
std::map<std::string, std::string> contents_of(const Project& project) {
  std::map<std::string, std::string> texts;
  const bool is_whole = project.kind == Project::Kind::Saved;
  for (const Revision& revision : project.revisions) {
    const fs::path folder = folder_of(project, revision);
    for (const ProjectFile& file : revision.files) {
      if (!texts.try_emplace((folder / file.name).lexically_normal(), bytes_of(file)).second) {
        throw Error(Status::InputFailed, "two revisions would have this file", folder / file.name);
      }
    }
    if (is_whole && !revision.result.empty()) {
      texts[(folder / result_name).lexically_normal()] = revision.result;
    }
    if (is_whole && !revision.measurement.empty()) {
      texts[(folder / measurement_name).lexically_normal()] = revision.measurement;
    }
  }
  if (is_whole) {
    texts[manifest_name] = manifest_of(project);
  }
  return texts;
}

struct SavePlan {
  std::map<std::string, std::optional<std::string>> changes;
  std::vector<Diagnostic> conflicts;
  DiskState after;

  void change(const Project& project, const std::string& name,
              const std::optional<std::string>& old, std::optional<std::string> bytes) {
    if (old && differs(project.disk, name, old)) {
      conflicts.push_back({.message = "this has changed on disk, so nothing was saved",
                           .file = name,
                           .cause = Cause::ChangedOnDisk});
    }
    changes[name] = std::move(bytes);
  }
};

SavePlan plan_save(const Project& project) {
  SavePlan plan;
  for (auto& [name, text] : contents_of(project)) {
    const std::optional<std::string> old = bytes_on_disk(project, name);
    const std::string old_text = with_plain_line_ends(decode_text(old.value_or("")));
    if (old && name == manifest_name && project.kind == Project::Kind::Saved) {
      text = edited_manifest(project, old_text,
                             differs(project.disk, name, old) ? "" : project.disk.manifest);
    }
    const bool is_binary = is_binary_file(text);
    const bool is_same = old && (is_binary ? *old : old_text) == text;
    std::string bytes = is_same ? *old : text;
    if (!is_same && !is_binary) {
      bytes = encode_like(text, old.value_or(""));
    }
    plan.after.hashes[name] = hash_of(bytes);
    if (!is_same) {
      plan.change(project, name, old, bytes);
    }
  }
  // Loose files are the user's own, and are never removed.
  for (const auto& [name, hash] : project.disk.hashes) {
    if (project.kind == Project::Kind::Saved && !plan.after.hashes.contains(name)) {
      plan.change(project, name, bytes_on_disk(project, name), std::nullopt);
    }
  }
  for (const Revision& revision : project.revisions) {
    plan.after.folders[revision.name] = folder_of(project, revision);
  }
  plan.after.manifest = manifest_of(project);
  return plan;
}

}  // namespace

void save_project(Project& project, bool overwrite) {
  check_project(project);
  if (project.kind == Project::Kind::New ||
      (project.kind == Project::Kind::Files && project.revisions.size() > 1)) {
    throw Error(Status::WrongUsage, "this has no project folder yet; save it as a project");
  }
  const Journal journal(project.folder);
  SavePlan plan = plan_save(project);
  if (!overwrite && !plan.conflicts.empty()) {
    throw Error(Status::InputFailed, plan.conflicts);
  }
  if (!plan.changes.empty()) {
    journal.commit(plan.changes);
  }
  project.disk = std::move(plan.after);
}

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
  const auto from_new_folder = [&](const std::string& path) {
    const fs::path own = with_forward_slashes(path);
    return own.is_relative() ? fs::proximate(project.folder / own, folder).string() : path;
  };
  for (Revision& revision : moved.revisions) {
    Settings settings = settings_of(revision);
    move_files(settings, project.folder, from_new_folder);
    std::ranges::transform(settings.include_folders, settings.include_folders.begin(),
                           from_new_folder);
    revision.workload = std::exchange(settings.workload, {});
    revision.settings = std::move(settings);
  }
  save_project(moved);
  project = std::move(moved);
}

void accept_changes(Project& project, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    project.disk.hashes[name] = hash_of(bytes_on_disk(project, name).value_or(""));
    if (name == manifest_name) {
      project.disk.manifest.clear();
    }
  }
}

std::vector<std::string> changes_on_disk(const Project& project) {
  std::vector<std::string> changed;
  for (const auto& [name, hash] : project.disk.hashes) {
    try {
      if (differs(project.disk, name, bytes_on_disk(project, name))) {
        changed.push_back(name);
      }
    } catch (const Error&) {
      changed.push_back(name);
    }
  }
  return changed;
}

}  // namespace shaderlens
