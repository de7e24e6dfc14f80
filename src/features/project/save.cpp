#include <ostream>
#include <utility>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "features/project/file_bytes.hpp"
#include "features/project/journal.hpp"
#include "features/project/layout.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

using Hashes = std::map<std::string, std::string>;

std::optional<std::string> bytes_at(const fs::path& path) {
  return fs::exists(path) ? std::optional(read_file(path, limits::result_bytes)) : std::nullopt;
}

std::optional<std::string> bytes_on_disk(const Project& project, const std::string& name) {
  const fs::path path = fs::path(project.folder) / name;
  if (fs::exists(path)) {
    require_within(path, project.folder);
  }
  return bytes_at(path);
}

bool differs(const Hashes& seen, const std::string& name, const std::optional<std::string>& bytes) {
  const auto known = seen.find(name);
  return known == seen.end() ? bytes.has_value() : !bytes || hash_of(*bytes) != known->second;
}

/// Every file in the project's folder, by its path there.
std::map<std::string, ProjectFile> contents_of(const Project& project) {
  std::map<std::string, ProjectFile> files;
  const bool is_whole = project.kind == Project::Kind::Saved;
  for (const Revision& revision : project.revisions) {
    const fs::path folder = folder_of(project, revision);
    for (const ProjectFile& file : revision.files) {
      if (revision.source_folder.empty() &&
          !files.try_emplace((folder / file.name).lexically_normal(), file).second) {
        throw Error(Status::InputFailed, "two revisions would have this file", folder / file.name);
      }
    }
    if (is_whole && !revision.result.empty()) {
      files[(folder / result_name).lexically_normal()].text = revision.result;
    }
    if (is_whole && !revision.measurement.empty()) {
      files[(folder / measurement_name).lexically_normal()].text = revision.measurement;
    }
  }
  if (is_whole) {
    files[manifest_name].text = manifest_of(project);
  }
  return files;
}

struct SavePlan {
  std::map<std::string, std::optional<std::string>> changes;
  /// Of sources that stay in place.
  std::map<std::string, std::string> source_changes;
  std::vector<Diagnostic> conflicts;
  DiskState after;

  void check(const Hashes& seen, const std::string& name, const std::optional<std::string>& old) {
    if (old && differs(seen, name, old)) {
      conflicts.push_back({.message = "this has changed on disk, so nothing was saved",
                           .file = name,
                           .cause = Cause::ChangedOnDisk});
    }
  }
};

void plan_sources(const Project& project, const Revision& revision, SavePlan& plan) {
  for (const ProjectFile& file : revision.files) {
    const std::string name = (fs::path(revision.source_folder) / file.name).lexically_normal();
    const std::optional<std::string> old = bytes_at(fs::path(project.folder) / name);
    const std::string bytes = stored_bytes(file, old);
    // Another revision may have the same file, and have changed it.
    if (bytes == old) {
      plan.after.source_hashes.try_emplace(name, hash_of(bytes));
      continue;
    }
    plan.check(project.disk.source_hashes, name, old);
    plan.after.source_hashes[name] = hash_of(bytes);
    if (plan.source_changes.try_emplace(name, bytes).first->second != bytes) {
      throw Error(Status::InputFailed, "two revisions have changed this file", name);
    }
  }
}

SavePlan plan_save(const Project& project) {
  SavePlan plan;
  const Hashes& seen = project.disk.hashes;
  for (auto& [name, file] : contents_of(project)) {
    const std::optional<std::string> old = bytes_on_disk(project, name);
    if (old && name == manifest_name && project.kind == Project::Kind::Saved) {
      file.text = edited_manifest(project, with_plain_line_ends(decode_text(*old)),
                                  differs(seen, name, old) ? "" : project.disk.manifest);
    }
    std::string bytes = stored_bytes(file, old);
    plan.after.hashes[name] = hash_of(bytes);
    if (bytes != old) {
      plan.check(seen, name, old);
      plan.changes[name] = std::move(bytes);
    }
  }
  for (const Revision& revision : project.revisions) {
    plan.after.folders[revision.name] = folder_of(project, revision);
    if (!revision.source_folder.empty()) {
      plan_sources(project, revision, plan);
    }
  }
  // Loose files are the user's own, and are never removed.
  for (const auto& [name, hash] : seen) {
    if (project.kind == Project::Kind::Saved && !plan.after.hashes.contains(name) &&
        !plan.after.source_hashes.contains(name)) {
      plan.check(seen, name, bytes_on_disk(project, name));
      plan.changes[name] = std::nullopt;
    }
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
  const auto refuse_conflicts = [&] {
    if (!overwrite && !plan.conflicts.empty()) {
      throw Error(Status::InputFailed, plan.conflicts);
    }
  };
  refuse_conflicts();
  for (const auto& change : plan.source_changes) {
    write_whole(fs::path(project.folder) / change.first,
                [&](std::ostream& stream) { stream << change.second; });
  }
  if (!plan.changes.empty()) {
    // Waiting for the disk is slow enough for another editor to have saved meanwhile.
    journal.commit(plan.changes, [&] {
      for (const auto& [name, bytes] : plan.changes) {
        plan.check(project.disk.hashes, name, bytes_on_disk(project, name));
      }
      refuse_conflicts();
    });
  }
  project.disk = std::move(plan.after);
  for (Revision& revision : project.revisions) {
    revision.folder = project.disk.folders.at(revision.name);
  }
}

void accept_changes(Project& project, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    DiskState& disk = project.disk;
    (disk.source_hashes.contains(name) ? disk.source_hashes : disk.hashes)[name] =
        hash_of(bytes_at(fs::path(project.folder) / name).value_or(""));
    if (name == manifest_name) {
      disk.manifest.clear();
    }
  }
}

std::vector<std::string> changes_on_disk(const Project& project) {
  std::vector<std::string> changed;
  for (const Hashes* seen : {&project.disk.hashes, &project.disk.source_hashes}) {
    for (const auto& [name, hash] : *seen) {
      try {
        if (differs(*seen, name,
                    seen == &project.disk.hashes ? bytes_on_disk(project, name)
                                                 : bytes_at(fs::path(project.folder) / name))) {
          changed.push_back(name);
        }
      } catch (const Error&) {
        changed.push_back(name);
      }
    }
  }
  return changed;
}

}  // namespace shaderlens
