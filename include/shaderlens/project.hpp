// Projects: the sources and settings of a pipeline, in revisions, as plain text in one folder.
// docs/projects.md describes the files. All functions throw Error if they fail.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shaderlens/profile.hpp"
#include "shaderlens/settings.hpp"

namespace shaderlens {

struct ProjectFile {
  /// A path within its revision's folder.
  std::string name;
  /// UTF-8 with LF line ends. A file keeps the encoding and line ends that it has on disk.
  std::string text;
  /// It is Direct3D bytecode or its PDB, and `text` has two hexadecimal digits for each byte.
  bool is_binary = false;
  /// How it was stored, such as `WINDOWS-1252 CRLF`, which a copy or a new name keeps. Empty for
  /// UTF-8 with LF.
  std::string form;
};

struct ProjectStage {
  Stage stage = Stage::Fragment;
  /// The first is compiled. The others are its includes, or Shadertoy's Common file.
  std::vector<std::string> files;
  std::optional<Language> language;
  std::string entry;
  std::string profile;
  std::vector<std::string> defines;
  std::vector<std::string> flags;
};

struct Revision {
  std::string name;
  std::vector<ProjectFile> files;
  std::vector<ProjectStage> stages;
  Settings settings;
  /// What analyze_revision() last gave, if anything.
  std::string result;
  /// What it is estimated for and profiled on. Paths start at the project's folder. A stored
  /// workload is read into this one; whatever that of the settings has set comes first.
  Workload workload;
  /// What to_measurement() last gave, if anything.
  std::string measurement;
  /// Its folder in the project, which it keeps under another name. Empty until it is saved.
  std::string folder;
  /// If set, its files are not copies: they stay in this folder, which starts at the project's.
  /// `files` then need hold only those that are to be compiled or saved with another text.
  std::string source_folder;
};

/// What a project last saw of the disk.
struct DiskState {
  /// By the revision's name.
  std::map<std::string, std::string> folders;
  /// A hash of each file, by its path in the project.
  std::map<std::string, std::string> hashes;
  /// The manifest as we would write it, to tell which of its fields need writing.
  std::string manifest;
  /// As `hashes`, for sources that stay in place.
  std::map<std::string, std::string> source_hashes;
};

struct Project {
  enum class Kind : uint8_t {
    Saved,
    /// Shader files that are edited where they are. It has no place for settings or results.
    Files,
    /// It is not on disk yet.
    New,
  };

  std::string folder;
  Kind kind = Kind::New;
  /// The name of a revision.
  std::string current;
  std::vector<Revision> revisions;
  DiskState disk;
};

struct ProjectTemplate {
  std::string name;
  std::string title;
};

std::vector<ProjectTemplate> project_templates();

Project new_project(const std::string& template_name);

/// A revision with only this stage, which fits the other stages of the templates.
Revision stage_template(Stage stage, Language language);

/// Whether it is a project's folder or its shaderlens.toml.
bool is_project(const std::string& path);

/// Finishes a save that was interrupted, if there is one.
Project open_project(const std::string& path);

/// As it was at a commit of git's, such as `HEAD~2`.
Project open_project(const std::string& path, const std::string& commit);

/// The request's files, with those that they include from their folder, as one revision.
Project open_files(const Request& request);

/// Takes what is on disk now. Settings are kept unless shaderlens.toml has changed.
void reload_project(Project& project);

/// Writes what has changed, and keeps the comments in shaderlens.toml. If it is cut short at any
/// moment, open_project() gives the old project or the new one, whole. A file that changed on disk
/// since it was read is an error with the cause `ChangedOnDisk`, unless `overwrite` is set; nothing
/// is written then.
void save_project(Project& project, bool overwrite = false);

/// Makes `folder`, which must be new or empty, the project's own. Its paths and its includes still
/// lead where they did, except that the inputs of a replay are copied into it.
void save_project_as(Project& project, const std::string& folder);

/// The paths of the files that differ from what the project last saw.
std::vector<std::string> changes_on_disk(const Project& project);

/// The current one if `name` is empty.
const Revision& find_revision(const Project& project, const std::string& name = {});

/// For the revision as it is in memory; it need not be one of the project's yet. Its files go by
/// their names.
Request request_for(const Project& project, const Revision& revision);

/// Makes the revision the inputs of `request`, by their paths from the working folder, and adds its
/// settings as apply_settings() does.
void add_revision(const Project& project, const Revision& revision, Request& request);

/// The reverse of apply_settings(): adds what `request` has set to the settings of a project in
/// `folder`. The targets stay if the request has none.
void apply_request(Request request, const std::string& folder, Settings& settings);

/// Whether `request`, which has the revision added, compiles to what the revision alone would.
bool is_as_stored(const Request& request, const Project& project, const Revision& revision);

/// As to_page_json(), with a hash of the request by which a stored result is known to be stale.
std::string analyze_revision(const Request& request);

/// Adds the revision's workload to `workload`. What that has set already comes first.
void add_workload(const Project& project, const Revision& revision, Workload& workload);

/// What a revision keeps of a profile. `baseline` names the revision that it was timed against.
/// Its counts are not used for other values than those of `workload`.
std::string to_measurement(const Profile& profile, const std::string& baseline = {},
                           const std::optional<Workload>& workload = {});

/// Whether `measurement` has the counts of a recording, and `workload` none of its inputs. A
/// profile would then run on made-up ones, and must not replace it.
bool outranks_profile(const std::string& measurement, const Workload& workload);

/// Profiles for no target, and gives the `diagnostics` and any `measurement` as JSON.
std::string profile_revision(Request request, ProfileOptions options, const std::string& baseline);

/// For the explorer's page; docs/projects.md has the fields.
std::string to_json(const Project& project);

/// `project` with the revisions of such JSON in place of its own.
Project with_revisions_of(const std::string& json, Project project);

/// One revision of such JSON.
Revision revision_from_json(const std::string& json);

}  // namespace shaderlens
