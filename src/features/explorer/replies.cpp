#include "features/explorer/replies.hpp"

#include <array>

#include "shaderlens/analyze.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/tools.hpp"

namespace shaderlens {
namespace {

struct OfferedTarget {
  Target target;
};

std::vector<std::string_view> offered_stages(const StateChoices& /*choices*/) {
  std::vector<std::string_view> names = enumerator_names<Stage>();
  std::erase(names, name_of(Stage::RayTracing));
  return names;
}

std::vector<std::string_view> offered_compilers(const SessionReply& /*session*/) {
  std::vector<std::string_view> names;
  for (const Compiler compiler : hlsl_compilers()) {
    names.push_back(name_of(compiler));
  }
  return names;
}

}  // namespace

template <>
void describe_json(JsonObject<OfferedTarget>& object) {
  object.name("OfferedTarget");
  object.fields_of(&OfferedTarget::target);
  object.field("ready", [](auto& it) { return is_ready(it.target); });
}

template <>
void describe_json(JsonObject<ProjectTemplate>& object) {
  object.name("ProjectTemplate");
  object.field("name", &ProjectTemplate::name);
  object.field("title", &ProjectTemplate::title);
}

template <>
void describe_json(JsonObject<StateChoices>& object) {
  object.name("Choices");
  object.field("stages", offered_stages);
  object.field("colour_formats", &StateChoices::colour_formats);
  object.field("depth_formats", &StateChoices::depth_formats);
  object.field("vertex_formats", &StateChoices::vertex_formats);
  object.field("blends", &StateChoices::blends);
  object.field("topologies", &StateChoices::topologies);
  object.field("descriptor_types", &StateChoices::descriptor_types);
  object.field("depth_tests", &StateChoices::depth_tests);
  object.field("samples", [](auto&) { return std::array{1, 2, 4, 8, 16}; });
}

template <>
void describe_json(JsonObject<OpenReply>& object) {
  object.name("OpenReply");
  object.field("project", &OpenReply::project);
  object.optional_field("with_options",
                        [](auto& it) { return view_if<RevisionSettingsView>(it.with_options); });
}

template <>
void describe_json(JsonObject<TimeChange>& object) {
  object.name("TimeChange");
  object.field("verdict", &TimeChange::verdict);
  object.field("settled_by", &TimeChange::settled_by);
}

template <>
void describe_json(JsonObject<VerdictsReply>& object) {
  object.name("VerdictsReply");
  object.field("verdicts", &VerdictsReply::verdicts);
}

template <>
void describe_json(JsonObject<SessionReply>& object) {
  object.name("Session");
  object.field("version", [](auto&) { return version(); });
  object.field("targets", [](auto&) { return views_of<OfferedTarget>(targets()); });
  object.field("cards", [](auto&) { return cards(); });
  object.field("compilers", offered_compilers);
  object.field("templates", [](auto&) { return project_templates(); });
  object.field("choices", [](auto&) { return state_choices(); });
  object.field("has_capture", &SessionReply::has_capture);
  object.field("has_tree", &SessionReply::has_tree);
  object.field("home", &SessionReply::home);
  object.fields_of(&SessionReply::opened);
}

template <>
void describe_json(JsonObject<SaveReply>& object) {
  object.name("Home");
  object.field("folder", &SaveReply::folder);
  object.field("kind", &SaveReply::kind);
  object.optional_field("version", &SaveReply::version);
  object.optional_field("folders", &SaveReply::folders);
}

template <>
void describe_json(JsonObject<ChangesReply>& object) {
  object.name("ChangesReply");
  object.field("changed", &ChangesReply::changed);
}

template <>
void describe_json(JsonObject<PipelineReply>& object) {
  object.name("PipelineReply");
  object.field("project", &PipelineReply::project);
  object.field("notes", &PipelineReply::notes);
}

template <>
void describe_json(JsonObject<StageReply>& object) {
  object.name("StageReply");
  object.field("stage", &StageReply::stage);
  object.field("files", &StageReply::files);
}

template <>
void describe_json(JsonObject<RefusalReply>& object) {
  object.name("RefusalReply");
  object.field("diagnostics", &RefusalReply::diagnostics);
  object.optional_field("version", &RefusalReply::version);
}

}  // namespace shaderlens
