// Compiling, and a report in each of its forms.
#include "binding.hpp"

namespace shaderlens::python {
namespace {

void bind_results(nb::module_& module) {
  bind_enum<Severity>(module, "Severity", {"ERROR", "WARNING", "NOTE"});
  bind_enum<Cause>(module, "Cause", {"OTHER", "UNSUPPORTED", "NO_ENTRY_POINT", "CHANGED_ON_DISK"});
  bind_enum<Status>(module, "Status", {"DONE", "INPUT_FAILED", "WRONG_USAGE", "TOOL_FAILED"});
  bind_enum<Tracing>(module, "Tracing", {"OFF", "FULL", "PARTIAL"});
  bind_enum<View>(module, "View", {"SPIRV",      "IR",
                                   "SOURCE",     "BLOCKS",
                                   "LIFETIME",   "DEPENDENCIES",
                                   "ISA",        "EXCERPT",
                                   "PEAK",       "COUNTS",
                                   "COST",       "COST_DIGEST",
                                   "HOT_SPOTS",  "HOT_SPOT_DIGEST",
                                   "ADVICE",     "SUMMARY",
                                   "COMPARISON", "PROFILE",
                                   "ANSWER",     "TIME",
                                   "ANNOTATED",  "RANGES"});
  bind_result<Diagnostic>(
      module, "Diagnostic", FIELD(Diagnostic, severity), FIELD(Diagnostic, message),
      FIELD(Diagnostic, file), FIELD(Diagnostic, line), FIELD(Diagnostic, column),
      FIELD(Diagnostic, cause), FIELD(Diagnostic, target), FIELD(Diagnostic, excerpt),
      FIELD(Diagnostic, excerpt_offset), FIELD(Diagnostic, unread_input));
  bind_result<Target>(module, "Target", FIELD(Target, name), FIELD(Target, vendor),
                      FIELD(Target, architecture), FIELD(Target, example), FIELD(Target, aliases),
                      FIELD(Target, wave_sizes), FIELD(Target, card));
  bind_result<Statistic>(module, "Statistic", FIELD(Statistic, name), FIELD(Statistic, value));
  bind_result<Intermediate>(module, "Intermediate", FIELD(Intermediate, name),
                            FIELD(Intermediate, text));
  bind_result<Unpinned>(module, "Unpinned", FIELD(Unpinned, cost), FIELD(Unpinned, instructions),
                        FIELD(Unpinned, peak_live), FIELD(Unpinned, waves));
  bind_result<Shader>(
      module, "Shader", FIELD(Shader, name), FIELD(Shader, stages), FIELD(Shader, file),
      FIELD(Shader, entry), FIELD(Shader, is_primary), FIELD(Shader, code_hash),
      FIELD(Shader, driver_statistics), FIELD(Shader, intermediates), FIELD(Shader, listing),
      FIELD(Shader, correlation), FIELD(Shader, control_flow), FIELD(Shader, liveness),
      FIELD(Shader, dependencies), FIELD(Shader, peak_values), FIELD(Shader, occupancy),
      FIELD(Shader, counts), FIELD(Shader, cost), FIELD(Shader, advice), FIELD(Shader, unpinned),
      FIELD(Shader, workgroup_size), FIELD(Shader, input_semantics), FIELD(Shader, estimate),
      FIELD(Shader, is_further_part), FIELD(Shader, thread_cycles));
  bind_result<TargetResult>(
      module, "TargetResult", FIELD(TargetResult, target), FIELD(TargetResult, frontend),
      FIELD(TargetResult, backend), FIELD(TargetResult, route), FIELD(TargetResult, tracing),
      FIELD(TargetResult, counts_name), FIELD(TargetResult, shaders), FIELD(TargetResult, card));
  bind_result<DeviceShader>(
      module, "DeviceShader", FIELD(DeviceShader, name), FIELD(DeviceShader, stages),
      FIELD(DeviceShader, file), FIELD(DeviceShader, entry), FIELD(DeviceShader, wave_size),
      FIELD(DeviceShader, driver_statistics), FIELD(DeviceShader, intermediates));
  bind_result<DeviceResult>(module, "DeviceResult", FIELD(DeviceResult, device),
                            FIELD(DeviceResult, frontend), FIELD(DeviceResult, route),
                            FIELD(DeviceResult, shaders));
  bind_result<MeanShare>(module, "MeanShare", FIELD(MeanShare, stage), FIELD(MeanShare, file),
                         FIELD(MeanShare, line), FIELD(MeanShare, self),
                         FIELD(MeanShare, inclusive), FIELD(MeanShare, by_target));
  bind_result<Assumption>(module, "Assumption", FIELD(Assumption, topic), FIELD(Assumption, value));
  bind_result<Report>(module, "Report", FIELD(Report, status), FIELD(Report, diagnostics),
                      FIELD(Report, assumptions), FIELD(Report, sources), FIELD(Report, results),
                      FIELD(Report, mean_shares), FIELD(Report, state), FIELD(Report, inferred),
                      FIELD(Report, device_result), FIELD(Report, profile),
                      FIELD(Report, files_read), FIELD(Report, files_missed),
                      FIELD(Report, constants), FIELD(Report, workload), FIELD(Report, inputs));
  bind_result<Explanation>(module, "Explanation", FIELD(Explanation, topic),
                           FIELD(Explanation, terms), FIELD(Explanation, text));
}

template <typename Value>
void bind_change(nb::module_& module, const char* name) {
  bind_result<Change<Value>>(module, name, FIELD(Change<Value>, name), FIELD(Change<Value>, before),
                             FIELD(Change<Value>, after));
}

Diff compare_reports(const Report& before, const Report& after) {
  return compare({"the old report", to_json(before)}, {"the new report", to_json(after)});
}

Diff compare_saved(const std::string& before, const std::string& after) {
  return compare({"the old result", before}, {"the new result", after});
}

std::string diff_text(const Diff& diff, bool colour, bool shows_costs, bool shows_isa) {
  return to_text(diff, DiffTextOptions{colour, shows_costs, shows_isa});
}

void bind_diffs(nb::module_& module) {
  bind_enum<Edit>(module, "Edit", {"SAME", "REMOVED", "ADDED", "MOVED"});
  bind_change<double>(module, "FigureChange");
  bind_change<std::string>(module, "TextChange");
  bind_result<LineChange>(module, "LineChange", FIELD(LineChange, file), FIELD(LineChange, text),
                          FIELD(LineChange, old_line), FIELD(LineChange, new_line),
                          FIELD(LineChange, before), FIELD(LineChange, after));
  bind_result<InstructionChange>(module, "InstructionChange", FIELD(InstructionChange, edit),
                                 FIELD(InstructionChange, text), FIELD(InstructionChange, place),
                                 FIELD(InstructionChange, index),
                                 FIELD(InstructionChange, old_text));
  bind_result<TimeDiff>(module, "TimeDiff", FIELD(TimeDiff, change), FIELD(TimeDiff, low),
                        FIELD(TimeDiff, high), FIELD(TimeDiff, gpu), FIELD(TimeDiff, gpu_title),
                        FIELD(TimeDiff, workload), FIELD(TimeDiff, same_workload),
                        FIELD(TimeDiff, by_limiter), FIELD(TimeDiff, lines));
  bind_result<ShaderDiff>(
      module, "ShaderDiff", FIELD(ShaderDiff, target), FIELD(ShaderDiff, title),
      FIELD(ShaderDiff, cost_unit), FIELD(ShaderDiff, same_code), FIELD(ShaderDiff, figures),
      FIELD(ShaderDiff, verdicts), FIELD(ShaderDiff, statistics), FIELD(ShaderDiff, lines),
      FIELD(ShaderDiff, instructions), FIELD(ShaderDiff, occupancy_unit), FIELD(ShaderDiff, stage),
      FIELD(ShaderDiff, is_primary), FIELD(ShaderDiff, time), FIELD(ShaderDiff, is_further_part));
  bind_result<Diff>(module, "Diff", FIELD(Diff, diagnostics), FIELD(Diff, shaders),
                    FIELD(Diff, outputs));
  module.def("compare", compare_reports, nb::arg("before"), nb::arg("after"), WithoutGil());
  module.def("compare", compare_saved, nb::arg("before"), nb::arg("after"), WithoutGil(),
             "Of two results as JSON.");
  module.def(
      "targets_of", [](const std::string& result) { return targets_of({"the result", result}); },
      nb::arg("result"), WithoutGil(), "Of a result as JSON.");
  module.def(
      "workload_of", [](const std::string& result) { return workload_of({"the result", result}); },
      nb::arg("result"), WithoutGil(), "Of a result as JSON.");
  module.def("describe_verdict", describe_verdict, nb::arg("diff"));
  module.def("to_text", diff_text, nb::arg("diff"), nb::arg("colour") = false, nb::kw_only(),
             nb::arg("shows_costs") = false, nb::arg("shows_isa") = false, WithoutGil());
  module.def("to_json", nb::overload_cast<const Diff&>(to_json), nb::arg("diff"), WithoutGil());
}

std::string report_text(const Report& report, const std::optional<std::set<View>>& views,
                        bool colour) {
  return to_text(report, {views.value_or(TextOptions().views), colour});
}

}  // namespace

void bind_reports(nb::module_& module) {
  bind_results(module);
  bind_diffs(module);
  module.def("targets", targets, "Every target, grouped by vendor, oldest first.");
  module.def("analyze", analyze, nb::arg("request"), WithoutGil(),
             "Compiles the inputs as one pipeline for each target. Failures come back as the "
             "report's status and diagnostics.");
  module.def("profile", profile, nb::arg("request"), nb::arg("options") = ProfileOptions(),
             WithoutGil(),
             "Runs the pipeline on a Vulkan device, then analyses it with the counts.");
  module.def("explain", explain, nb::arg("term"), WithoutGil(),
             "The glossary's entries for a term or an instruction.");
  module.def("to_text", report_text, nb::arg("report"), nb::arg("views") = nb::none(),
             nb::arg("colour") = false, WithoutGil());
  module.def("to_text", nb::overload_cast<const Diagnostic&, bool>(to_text), nb::arg("diagnostic"),
             nb::arg("colour") = false, WithoutGil());
  module.def("to_json", nb::overload_cast<const Report&>(to_json), nb::arg("report"), WithoutGil());
  module.def("to_csv", to_csv, nb::arg("report"), WithoutGil());
  module.def("to_html", to_html, nb::arg("report"), WithoutGil());
  module.def("to_graphviz", to_graphviz, nb::arg("report"), WithoutGil());
}

}  // namespace shaderlens::python
