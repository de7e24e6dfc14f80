// The JSON of a project's parts, as its manifest and the explorer have them.
#pragma once

#include "model/result_json.hpp"
#include "shaderlens/project.hpp"

namespace shaderlens {

/// Profile::workload of the counts that a recording has.
constexpr const char* recorded_workload = "all of its events in one frame of the application";

/// The fields that the manifest and the explorer share.
struct RevisionSettingsView {
  const Revision& revision;
};

/// As the explorer edits it, with its files' texts and its results.
struct ProjectView {
  const Project& project;
  /// Empty unless a workspace gives it out.
  std::string version;
};

struct MeasurementView {
  const std::string& baseline;
  const Profile& profile;
  /// What it was run on, as far as that was given.
  std::optional<Workload> workload;
};

/// The answer to a request to profile.
struct RunView {
  const Report& report;
  const std::string& baseline;
  const Workload& workload;
};

std::string_view name_of(Project::Kind kind);

template <>
void describe_json(JsonObject<ProjectFile>& object);
template <>
void describe_json(JsonObject<ProjectStage>& object);
template <>
void describe_json(JsonObject<RevisionSettingsView>& object);
template <>
void describe_json(JsonObject<ProjectView>& object);
template <>
void describe_json(JsonObject<MeasurementView>& object);
template <>
void describe_json(JsonObject<RunView>& object);

}  // namespace shaderlens
