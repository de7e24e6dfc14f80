#include "features/project/json.hpp"

#include <array>

#include "base/fields.hpp"
#include "engine/fingerprint.hpp"
#include "features/project/layout.hpp"
#include "model/settings_json.hpp"
#include "output/profile_json.hpp"
#include "output/report_json.hpp"

namespace shaderlens {
namespace {

struct StoredRevisionView {
  const Revision& revision;
  std::optional<WrittenJson<ReportView>> result;
  std::optional<bool> result_is_stale;
};

StoredRevisionView with_stored_result(const Project& project, const Revision& revision) {
  Json result;
  bool is_stale = true;
  try {
    result = parse_document(revision.result, "").root;
    const std::optional<std::string> hash = fingerprint_inputs(request_for(project, revision));
    is_stale = !hash || !result.contains("input_hash") || result["input_hash"] != *hash;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // One that a merge has damaged is only a result to make again.
  }
  if (!result.contains("results") || !result.contains("sources")) {
    return {revision};
  }
  return {revision, WrittenJson<ReportView>{std::move(result)}, is_stale};
}

std::vector<StoredRevisionView> stored_revisions(const ProjectView& view) {
  std::vector<StoredRevisionView> revisions;
  revisions.reserve(view.project.revisions.size());
  for (const Revision& revision : view.project.revisions) {
    revisions.push_back(with_stored_result(view.project, revision));
  }
  return revisions;
}

std::optional<WrittenJson<MeasurementView>> stored_measurement(const StoredRevisionView& view) {
  if (!is_profile(view.revision.measurement)) {
    return std::nullopt;
  }
  return WrittenJson<MeasurementView>{Json::parse(view.revision.measurement)};
}

}  // namespace

std::string_view name_of(Project::Kind kind) {
  constexpr std::array names = {"project", "files", "new"};
  return names.at(static_cast<size_t>(kind));
}

template <>
void describe_json(JsonObject<ProjectFile>& object) {
  object.name("SourceFile");
  object.field("name", &ProjectFile::name);
  object.field("text", &ProjectFile::text);
  object.optional_field("binary", &ProjectFile::is_binary);
  object.optional_field("form", &ProjectFile::form);
}

template <>
void describe_json(JsonObject<ProjectStage>& object) {
  object.name("StageSettings");
  object.field("stage", [](auto& it) { return name_of(it.stage); });
  object.field("files", &ProjectStage::files);
  object.field("entry", &ProjectStage::entry);
  object.field("profile", &ProjectStage::profile);
  object.field("defines", &ProjectStage::defines);
  object.field("flags", &ProjectStage::flags);
  object.optional_field("language", [](auto& it) {
    return it.language ? name_of(*it.language) : std::string_view();
  });
}

template <>
void describe_json(JsonObject<RevisionSettingsView>& object) {
  object.name("RevisionSettings");
  object.field("name", [](auto& it) { return it.revision.name; });
  object.optional_field("source_folder", [](auto& it) { return it.revision.source_folder; });
  object.fields_of([](auto& it) { return it.revision.settings; });
  object.field("workload", [](auto& it) { return settings_of(it.revision).workload; });
  object.field("stages", [](auto& it) { return it.revision.stages; });
}

template <>
void describe_json(JsonObject<StoredRevisionView>& object) {
  object.name("StoredRevision");
  object.fields_of([](auto& it) { return RevisionSettingsView{it.revision}; });
  object.optional_field("folder", [](auto& it) { return it.revision.folder; });
  object.field("files", [](auto& it) { return it.revision.files; });
  object.optional_field("measurement", stored_measurement);
  object.optional_field("result_is_stale", &StoredRevisionView::result_is_stale);
  object.optional_field("result", &StoredRevisionView::result);
}

template <>
void describe_json(JsonObject<ProjectView>& object) {
  object.name("Project");
  object.field("folder", [](auto& it) { return it.project.folder; });
  object.field("kind", [](auto& it) { return it.project.kind; });
  object.field("current", [](auto& it) { return it.project.current; });
  object.field("revisions", stored_revisions);
  object.optional_field("version", &ProjectView::version);
}

template <>
void describe_json(JsonObject<MeasurementView>& object) {
  object.name("Measurement");
  object.field("schema", [](auto&) { return SchemaVersion(); });
  object.field("profile", [](auto& it) { return it.profile; });
  object.optional_field("baseline",
                        [](auto& it) { return it.profile.comparison ? it.baseline : ""; });
  object.optional_field("workload", &MeasurementView::workload);
  object.field("picture", [](auto& it) { return picture_json(it.profile); });
}

template <>
void describe_json(JsonObject<RunView>& object) {
  object.name("Run");
  object.field("diagnostics", [](auto& it) { return it.report.diagnostics; });
  object.optional_field("measurement", [](auto& it) {
    const std::optional<Profile>& profile = it.report.profile;
    return profile ? std::optional(MeasurementView{it.baseline, *profile, it.workload})
                   : std::nullopt;
  });
}

std::string to_json(const Project& project) {
  return compact_json(json_of(ProjectView{project}));
}

}  // namespace shaderlens
