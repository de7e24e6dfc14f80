// A diff as JSON; docs/json.md describes it.
#include "output/diff_json.hpp"

#include "model/result_json.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

template <typename Value>
void describe_change(JsonObject<Change<Value>>& object, std::string_view name) {
  object.name(name);
  object.field("old", &Change<Value>::before);
  object.field("new", &Change<Value>::after);
}

/// The names lose the spaces that indent them in the text.
template <typename Value>
JsonTable<Change<Value>> changes_table(const std::vector<Change<Value>>& changes) {
  JsonTable<Change<Value>> table;
  for (const Change<Value>& change : changes) {
    const size_t start = std::min(change.name.find_first_not_of(' '), change.name.size());
    table.emplace_back(change.name.substr(start), change);
  }
  return table;
}

}  // namespace

template <>
void describe_json(JsonObject<Change<double>>& object) {
  describe_change(object, "FigureChange");
}

template <>
void describe_json(JsonObject<Change<std::string>>& object) {
  describe_change(object, "TextChange");
}

template <>
void describe_json(JsonObject<LineChange>& object) {
  object.name("LineChange");
  object.field("file", &LineChange::file);
  object.field("old_line", &LineChange::old_line);
  object.field("new_line", &LineChange::new_line);
  object.field("old", &LineChange::before);
  object.field("new", &LineChange::after);
  object.field("text", &LineChange::text);
}

template <>
void describe_json(JsonObject<InstructionChange>& object) {
  object.name("InstructionChange");
  object.field("edit", &InstructionChange::edit);
  object.field("index", &InstructionChange::index);
  object.field("text", &InstructionChange::text);
  object.field("old_text", &InstructionChange::old_text);
  object.field("place", &InstructionChange::place);
}

template <>
void describe_json(JsonObject<ShaderDiff>& object) {
  object.name("ShaderDiff");
  object.field("name", &ShaderDiff::title);
  object.field("target", &ShaderDiff::target);
  object.field("same_code", &ShaderDiff::same_code);
  object.field("cost_unit", &ShaderDiff::cost_unit);
  object.optional_field("occupancy_unit", [](auto& it) {
    return only_if(it.occupancy_unit != "waves", it.occupancy_unit);
  });
  object.field("figures", [](auto& it) { return changes_table(it.figures); });
  object.field("verdicts", [](auto& it) { return changes_table(it.verdicts); });
  object.field("statistics", [](auto& it) { return changes_table(it.statistics); });
  object.field("lines", &ShaderDiff::lines);
  object.field("instructions", &ShaderDiff::instructions);
}

template <>
void describe_json(JsonObject<Diff>& object) {
  object.name("Diff");
  object.field("schema", [](auto&) { return SchemaVersion(); });
  object.field("diagnostics", &Diff::diagnostics);
  object.field("shaders", &Diff::shaders);
}

std::string to_json(const Diff& diff) {
  return print_json(json_of(diff));
}

}  // namespace shaderlens
