// What the explorer's page may ask for. The page holds what is being edited; this reads and writes
// the disk, within the folders that it was started with. Arguments and results are JSON, as
// docs/projects.md lists them. Each call may come on any thread, and throws Error to refuse.
#pragma once

#include <functional>
#include <memory>

#include "shaderlens/batch.hpp"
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

struct WorkspaceOptions {
  /// Settings for every shader that is opened. They come before a project's, and are not saved in
  /// it.
  Request given = {.targets = {}};
  /// Folders and manifests whose shaders make the tree, and the patterns of files to leave out.
  std::vector<std::string> tree;
  std::vector<std::string> excluded;
  /// Where unsaved edits are kept between launches. They are not, if it is empty.
  std::string drafts_folder;
  /// Further folders that it may read and write.
  std::vector<std::string> folders;
};

/// Several pages may be open, so each project that it gives has a `version`: the state of the disk
/// that it was read from or saved as. A page names that when it saves, polls or reloads.
class Workspace {
 public:
  /// The folders that the project and the options name, as they are now, are all that it will
  /// touch. `launch` has the time limit and cost file for every analysis.
  Workspace(Project project, Request launch, std::optional<Capture> capture = {},
            WorkspaceOptions options = {});
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  std::string session();
  std::string fresh_project(const std::string& template_name);
  /// A shader file, a project, or a row of the tree.
  std::string open(const std::string& body);
  std::string analyze(const std::string& body);
  /// It stops soon after `is_cancelled` holds.
  std::string profile(const std::string& body, const std::function<bool()>& is_cancelled = {});
  /// Runs the two sides, and keeps their pictures for output_pixels(). It stops as profile() does.
  std::string outputs(const std::string& body, const std::function<bool()>& is_cancelled = {});
  /// Not JSON, but planes of 32-bit floats: four of the old side, four of the new one, and FLIP.
  std::string output_pixels(const std::string& body);
  /// It stops as profile() does.
  std::string tune(const std::string& body, const std::function<bool()>& is_cancelled = {});
  /// How far that search is. It can also have it end with what it has.
  std::string tune_progress(const std::string& body);
  /// Throws SaveConflict. A project that names no version started from that of the launch.
  std::string save(const std::string& body);
  /// These two start from the newest version if none is named.
  std::string changes(const std::string& version = {});
  std::string reload(const std::string& version = {});
  std::string capture();
  std::string captured_pipeline(const std::string& index);
  /// As a project that runs on the event's inputs, if those were kept.
  std::string captured_event(const std::string& body);
  std::string captured_pictures(const std::string& body);
  /// Not JSON, but three 32-bit numbers and then 8-bit RGBA. They are the width, the height, and
  /// how many pixels the draw writes, or all ones if that is not told. Those pixels are opaque.
  std::string captured_pixels(const std::string& body,
                              const std::function<bool()>& is_cancelled = {});
  std::string estimate_frame(const std::string& body);

  /// Sources that are edited in place, by their absolute paths.
  std::string list_files();
  std::string read_files(const std::string& body);
  std::string write_files(const std::string& body);
  std::string changed_files(const std::string& body);

  std::string tree(const std::string& known_hash = {});
  std::string measure_rows(const std::string& body);
  std::string commits(const std::string& body);

  std::string drafts();
  std::string keep_drafts(const std::string& body);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

std::string stage_reply(const std::string& stage, const std::string& language);
std::string diff_reply(const std::string& body);
/// The verdict of `diff` on pairs of estimates.
std::string verdicts_reply(const std::string& body);

/// What the page gets in place of a result when a call has thrown.
std::string refusal_reply(const std::vector<Diagnostic>& diagnostics);
std::string refusal_reply(const SaveConflict& conflict);

}  // namespace shaderlens
