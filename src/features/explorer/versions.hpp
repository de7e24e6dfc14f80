// The states of the disk that pages have been given projects from, and saving and reloading them.
#pragma once

#include <mutex>

#include "base/fields.hpp"
#include "features/explorer/folders.hpp"
#include "shaderlens/project.hpp"

namespace shaderlens::explorer {

struct VersionedProject {
  Project project;
  std::string version;
};

/// For any number of threads.
class Versions {
 public:
  /// `project` is that of the launch, in whose folder new projects are made.
  Versions(Project project, const Folders& folders);

  [[nodiscard]] const std::string& home() const { return home_; }

  /// The launch's project, or what it was last saved as.
  VersionedProject newest();
  /// That without its files and results.
  Project outline();

  /// Throws Error if it has files outside the folders.
  VersionedProject add(Project project);

  /// Throws SaveConflict. `fields` are those of the page's request.
  VersionedProject save(Fields& fields);

  std::vector<std::string> changes(const std::string& version);
  VersionedProject reload(const std::string& version);

 private:
  // These need `mutex_` held.
  /// Gives the name of its version.
  std::string remember(const Project& project);
  [[nodiscard]] const Project& project_at(const std::string& version) const;
  /// `before` is the project that it came from.
  VersionedProject go_on_with(Project project, const Project& before);
  void save_in_place(Project& edited, const Project& base, bool overwrite);

  const Folders& folders_;
  std::string home_;
  std::mutex mutex_;
  VersionedProject newest_;
  std::string first_version_;
  /// The projects without their results.
  std::map<std::string, Project> versions_;
};

/// Where a page says that its project's files are. Throws Error if that is outside the folders.
Project outline_of_page(Fields& fields, const Folders& folders);

}  // namespace shaderlens::explorer
