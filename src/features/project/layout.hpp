// Where a project's files are, and its manifest.
#pragma once

#include <filesystem>

#include "base/fields.hpp"
#include "shaderlens/project.hpp"

namespace shaderlens {

constexpr const char* manifest_name = "shaderlens.toml";
constexpr const char* result_name = "result.json";
constexpr const char* measurement_name = "profile.json";

/// The one that it has on disk, or else a new one after its name that is none of the others'.
std::string folder_of(const Project& project, const Revision& revision);

/// That, or the one where its sources stay in place. Both start at the project's.
std::filesystem::path folder_of_sources(const Project& project, const Revision& revision);

/// Why `name` cannot be a path within a project; empty if it can.
std::string problem_with_path(const std::string& name);

/// Throws Error if names clash or are bad, or a stage has a file that its revision lacks.
void check_project(const Project& project);
void check_revision(const Revision& revision);

/// Takes all its fields but `files`, `folder` and `result`, which differ between the manifest and
/// the explorer.
Revision read_revision(Fields& fields);

std::string manifest_of(const Project& project);

/// The same, as the least change to `text`, which is the manifest on disk. `seen` is what
/// manifest_of() gave for that; empty if it has changed since.
std::string edited_manifest(const Project& project, const std::string& text,
                            const std::string& seen);

/// Takes these files, as they are on disk now, for what the project last saw. A save will then
/// replace them, unless they change again.
void accept_changes(Project& project, const std::vector<std::string>& names);

/// What analyze_revision() writes.
Json analysis_of(const Request& request);

/// With its workload.
Settings settings_of(const Revision& revision);

}  // namespace shaderlens
