// What the explorer's page may ask for. The page holds the project that is being edited; this holds
// what is on disk, and the folders that may be touched. Arguments and results are JSON, as
// docs/projects.md lists them. Each call may come on any thread, and throws Error to refuse.
#pragma once

#include <mutex>

#include "shaderlens/capture.hpp"

namespace shaderlens {

/// A save would replace files that have changed since the version that it started from.
class SaveConflict : public Error {
 public:
  SaveConflict(const Error& error, std::string version)
      : Error(error), version_(std::move(version)) {}

  /// A save from this version replaces those files, unless they change again.
  [[nodiscard]] const std::string& version() const { return version_; }

 private:
  std::string version_;
};

/// Several pages may be open, so each project that it gives has a `version`: the state of the disk
/// that it was read from or saved as. A page names that when it saves, polls or reloads.
class Workspace {
 public:
  /// The project's folder and its include folders, as they are now, are all that it will touch.
  /// `launch` has the time limit and cost file for every analysis.
  Workspace(Project project, Request launch, std::optional<Capture> capture = {});

  std::string session();
  std::string fresh_project(const std::string& template_name);
  std::string analyze(const std::string& body);
  std::string profile(const std::string& body);
  /// Throws SaveConflict. A project that names no version started from that of the launch.
  std::string save(const std::string& body);
  /// These two start from the newest version if none is named.
  std::string changes(const std::string& version = {});
  std::string reload(const std::string& version = {});
  std::string capture();
  std::string captured_pipeline(const std::string& index);

 private:
  /// Throws Error if it has an include folder that was not there at the start.
  [[nodiscard]] Request confined_request(const Project& project, const Revision& revision) const;
  Project snapshot();

  // These need `mutex_` held.
  /// Gives the name of its version.
  std::string remember(const Project& project);
  [[nodiscard]] const Project& project_at(const std::string& version) const;

  Request launch_;
  std::optional<Capture> capture_;
  std::string home_;
  std::vector<std::string> readable_;
  /// Two runs at once would spoil each other's times.
  std::mutex device_mutex_;
  std::mutex mutex_;
  Project project_;
  /// By version, the project without its results.
  std::map<std::string, Project> versions_;
  std::string first_version_;
  /// That of `project_`.
  std::string newest_version_;
};

std::string stage_reply(const std::string& stage, const std::string& language);
std::string diff_reply(const std::string& body);

/// What the page gets in place of a result when a call has thrown.
std::string refusal_reply(const std::vector<Diagnostic>& diagnostics);
std::string refusal_reply(const SaveConflict& conflict);

}  // namespace shaderlens
