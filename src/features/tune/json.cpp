// A search's result as JSON; docs/json.md describes it.
#include "features/tune/json.hpp"

#include "model/measurement_json.hpp"
#include "model/result_json.hpp"

namespace shaderlens {
namespace {

struct CandidateView {
  bool is_for_page = false;
  const TuneCandidate& candidate;
};

struct MeasuredChange {
  const TimeComparison& comparison;
};

JsonTable<CardTimes> times_table(const std::vector<CardTimes>& times) {
  JsonTable<CardTimes> table;
  for (const CardTimes& card : times) {
    table.emplace_back(card.gpu, card);
  }
  return table;
}

JsonTable<std::string> constants_table(const std::vector<Setting>& constants) {
  JsonTable<std::string> table;
  for (const Setting& each : constants) {
    table.emplace_back(each.name, each.value);
  }
  return table;
}

}  // namespace

template <>
void describe_json(JsonObject<CardTimes>& object) {
  object.name("CardTimes");
  object.field("old", &CardTimes::before);
  object.field("new", &CardTimes::after);
}

template <>
void describe_json(JsonObject<EditedFile>& object) {
  object.name("EditedFile");
  object.field("name", &EditedFile::name);
  object.field("before", &EditedFile::before);
  object.field("after", &EditedFile::after);
}

template <>
void describe_json(JsonObject<MeasuredChange>& object) {
  object.name("MeasuredChange");
  object.field("verdict", [](auto& it) { return it.comparison.verdict; });
  object.field("ratio", [](auto& it) { return it.comparison.ratio; });
  object.field("lowest", [](auto& it) { return it.comparison.lowest; });
  object.field("highest", [](auto& it) { return it.comparison.highest; });
}

template <>
void describe_json(JsonObject<CandidateView>& object) {
  object.name("TuneCandidate");
  object.field("change", [](auto& it) { return it.candidate.change; });
  object.field("kind", [](auto& it) { return it.candidate.kind; });
  object.field("times", [](auto& it) { return times_table(it.candidate.times); });
  object.field("error", [](auto& it) { return it.candidate.error; });
  object.field("outputs", [](auto& it) { return it.candidate.outputs; });
  object.field("measured", [](auto& it) { return view_if<MeasuredChange>(it.candidate.measured); });
  object.field("host", [](auto& it) { return it.candidate.host; });
  object.field("defines", [](auto& it) { return it.candidate.defines; });
  object.field("constants", [](auto& it) { return constants_table(it.candidate.constants); });
  object.field("dispatch", [](auto& it) { return it.candidate.dispatch; });
  object.field("objection", [](auto& it) { return it.candidate.objection; });
  object.field("chosen", [](auto& it) { return it.candidate.is_chosen; });
  object.optional_field("knob",
                        [](auto& it) { return it.candidate.setting.value_or(Setting()).name; });
  object.optional_field("value",
                        [](auto& it) { return it.candidate.setting.value_or(Setting()).value; });
  object.optional_field("patch",
                        [](auto& it) { return only_if(!it.is_for_page, it.candidate.patch); });
  object.optional_field("files",
                        [](auto& it) { return only_if(it.is_for_page, it.candidate.files); });
}

template <>
void describe_json(JsonObject<TuningView>& object) {
  object.name("Tuning");
  object.field("schema", [](auto&) { return SchemaVersion(); });
  object.field("candidates", [](auto& it) {
    return views_of<CandidateView>(it.tuning.candidates, it.is_for_page);
  });
  object.field("best",
               [](auto& it) { return view_if<CandidateView>(it.tuning.best, it.is_for_page); });
  object.field("patch", [](auto& it) { return it.tuning.best ? it.tuning.best->patch : ""; });
  object.field("folder", [](auto& it) { return it.tuning.folder; });
  object.field("times", [](auto& it) { return times_table(it.tuning.times); });
  object.field("max_error", [](auto& it) { return it.tuning.max_error; });
  object.field("complete", [](auto& it) { return it.tuning.is_complete; });
  object.field("device", [](auto& it) { return it.tuning.device; });
  object.field("timed_on", [](auto& it) { return it.tuning.timed_on; });
  object.field("workload", [](auto& it) { return it.tuning.workload; });
  object.field("inputs", [](auto& it) { return it.tuning.inputs; });
  object.field("input_sets", [](auto& it) { return it.tuning.input_sets; });
  object.field("diagnostics", [](auto& it) { return it.tuning.diagnostics; });
}

std::string to_json(const Tuning& tuning) {
  return print_json(json_of(TuningView{tuning}));
}

}  // namespace shaderlens
