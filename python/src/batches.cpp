// Many shaders at once, and checks of them.
#include "binding.hpp"

namespace shaderlens::python {
namespace {

std::vector<BatchItem> items_of(const BatchOptions& options) {
  std::vector<BatchItem> items;
  run_batch(options, [&](const BatchItem& item) { items.push_back(item); });
  return items;
}

std::vector<BatchItem> ranked(std::vector<BatchItem> items, Ranking ranking) {
  rank_items(items, ranking);
  return items;
}

std::vector<std::string> unread_inputs(const std::vector<BatchItem>& items) {
  UnreadInputs unread;
  for (const BatchItem& item : items) {
    unread.add(item);
  }
  return unread.warnings();
}

CheckReport with_outputs_checked(const BatchOptions& batch, const ReferenceOptions& options,
                                 CheckReport report) {
  check_outputs(batch, options, report);
  return report;
}

}  // namespace

void bind_batches(nb::module_& module) {
  bind_enum<ItemStatus>(module, "ItemStatus", {"OK", "FAILED", "UNSUPPORTED", "SKIPPED"});
  bind_result<LineSummary>(module, "LineSummary", FIELD(LineSummary, file),
                           FIELD(LineSummary, line), FIELD(LineSummary, text),
                           FIELD(LineSummary, cost), FIELD(LineSummary, registers),
                           FIELD(LineSummary, microseconds));
  bind_result<LoopSummary>(module, "LoopSummary", FIELD(LoopSummary, file),
                           FIELD(LoopSummary, line), FIELD(LoopSummary, depth),
                           FIELD(LoopSummary, trips), FIELD(LoopSummary, basis));
  bind_result<SourceHash>(module, "SourceHash", FIELD(SourceHash, file), FIELD(SourceHash, hash));
  bind_result<TripUse>(module, "TripUse", FIELD(TripUse, file), FIELD(TripUse, line),
                       FIELD(TripUse, is_used));
  bind_result<ShaderSummary>(
      module, "ShaderSummary", FIELD(ShaderSummary, name), FIELD(ShaderSummary, stage),
      FIELD(ShaderSummary, file), FIELD(ShaderSummary, entry), FIELD(ShaderSummary, code_hash),
      FIELD(ShaderSummary, wave_size), FIELD(ShaderSummary, instructions),
      FIELD(ShaderSummary, code_bytes), FIELD(ShaderSummary, registers),
      FIELD(ShaderSummary, peak_live), FIELD(ShaderSummary, spills), FIELD(ShaderSummary, scratch),
      FIELD(ShaderSummary, waves), FIELD(ShaderSummary, max_waves), FIELD(ShaderSummary, limiter),
      FIELD(ShaderSummary, cost), FIELD(ShaderSummary, cost_per_64_invocations),
      FIELD(ShaderSummary, bound), FIELD(ShaderSummary, loops), FIELD(ShaderSummary, lines),
      FIELD(ShaderSummary, estimate), FIELD(ShaderSummary, loop_details),
      FIELD(ShaderSummary, fixed_microseconds));
  bind_result<ItemOrigin>(module, "ItemOrigin", FIELD(ItemOrigin, manifest),
                          FIELD(ItemOrigin, has_named_target));
  bind_result<BatchItem>(
      module, "BatchItem", FIELD(BatchItem, files), FIELD(BatchItem, label),
      FIELD(BatchItem, entry), FIELD(BatchItem, permutation), FIELD(BatchItem, target),
      FIELD(BatchItem, order), FIELD(BatchItem, status), FIELD(BatchItem, diagnostics),
      FIELD(BatchItem, frontend), FIELD(BatchItem, backend), FIELD(BatchItem, costs),
      FIELD(BatchItem, is_cached), FIELD(BatchItem, shaders), FIELD(BatchItem, time),
      FIELD(BatchItem, origin), FIELD(BatchItem, gpu), FIELD(BatchItem, model),
      FIELD(BatchItem, workload), FIELD(BatchItem, sources), FIELD(BatchItem, trips),
      FIELD(BatchItem, constants), FIELD(BatchItem, inputs_read), FIELD(BatchItem, route))
      .def_prop_ro("name", &BatchItem::name)
      .def_prop_ro("message", &BatchItem::message)
      .def_prop_ro("gpu_or_target", &BatchItem::gpu_or_target);
  bind_value<Shard>(module, "Shard", FIELD(Shard, index), FIELD(Shard, count));
  bind_value<BatchOptions>(module, "BatchOptions", FIELD(BatchOptions, paths),
                           FIELD(BatchOptions, excluded), FIELD(BatchOptions, request),
                           FIELD(BatchOptions, workers), FIELD(BatchOptions, shard),
                           FIELD(BatchOptions, with_lines), FIELD(BatchOptions, uses_cache),
                           FIELD(BatchOptions, cache_folder), FIELD(BatchOptions, cache_bytes));
  module.def("run_batch", items_of, nb::arg("options"), WithoutGil(),
             "A shader's failure is only its item's.");
  bind_enum<Ranking>(module, "Ranking", {"BY_TIME", "BY_COST"});
  module.def("rank_items", ranked, nb::arg("items"), nb::arg("ranking") = Ranking::ByTime,
             "Each card's items, the slowest or costliest first.");
  module.def("unread_inputs", unread_inputs, nb::arg("items"),
             "A warning for each value or texture of the workload that no item reads.");
  bind_enum<Finding::Kind>(
      module, "FindingKind",
      {"FAILING", "OVER_BUDGET", "HURT", "LOOPS_CHANGED", "HELPED", "NEW", "MISSING", "UNSUPPORTED",
       "IDLE_BUDGET", "IDLE_TRIPS", "UNCLEAR", "OUTPUT_CHANGED"});
  bind_value<Budget>(module, "Budget", FIELD(Budget, match), FIELD(Budget, target),
                     FIELD(Budget, stage), FIELD(Budget, limits), FIELD(Budget, file),
                     FIELD(Budget, line), FIELD(Budget, gpu));
  bind_enum<BatchSource::Kind>(module, "BatchSourceKind", {"FILE", "FOLDER", "MANIFEST"});
  bind_result<BatchSource>(module, "BatchSource", FIELD(BatchSource, path),
                           FIELD(BatchSource, kind), FIELD(BatchSource, begin),
                           FIELD(BatchSource, end), FIELD(BatchSource, targets));
  bind_result<BatchScope>(module, "BatchScope", FIELD(BatchScope, sources),
                          FIELD(BatchScope, excluded), FIELD(BatchScope, targets),
                          FIELD(BatchScope, entry), FIELD(BatchScope, budgets),
                          FIELD(BatchScope, plan_hash));
  module.def("scope_of", scope_of, nb::arg("options"), WithoutGil());
  bind_value<CheckOptions>(module, "CheckOptions", FIELD(CheckOptions, budgets),
                           FIELD(CheckOptions, baseline), FIELD(CheckOptions, scope),
                           FIELD(CheckOptions, tolerances),
                           FIELD(CheckOptions, tolerances_without_time));
  bind_result<LineBlame>(module, "LineBlame", FIELD(LineBlame, file), FIELD(LineBlame, line),
                         FIELD(LineBlame, text), FIELD(LineBlame, before), FIELD(LineBlame, after));
  bind_result<Finding>(module, "Finding", FIELD(Finding, kind), FIELD(Finding, is_fatal),
                       FIELD(Finding, shader), FIELD(Finding, target), FIELD(Finding, file),
                       FIELD(Finding, line), FIELD(Finding, metric), FIELD(Finding, line_unit),
                       FIELD(Finding, before), FIELD(Finding, after), FIELD(Finding, message),
                       FIELD(Finding, lines), FIELD(Finding, gpu), FIELD(Finding, changed_files),
                       FIELD(Finding, is_harmless));
  bind_result<CheckReport>(module, "CheckReport", FIELD(CheckReport, checked),
                           FIELD(CheckReport, findings), FIELD(CheckReport, has_baseline),
                           FIELD(CheckReport, notes))
      .def_prop_ro("passes", &CheckReport::passes);
  bind_result<FindingGroup>(module, "FindingGroup", FIELD(FindingGroup, kind),
                            FIELD(FindingGroup, is_fatal), FIELD(FindingGroup, is_harmless),
                            FIELD(FindingGroup, changed_files), FIELD(FindingGroup, message),
                            FIELD(FindingGroup, lines), FIELD(FindingGroup, line_unit),
                            FIELD(FindingGroup, shaders));
  module.def("group_by_cause", group_by_cause, nb::arg("report"), WithoutGil());
  module.def("check", check, nb::arg("items"), nb::arg("options"), WithoutGil());
  bind_value<ReferenceOptions>(module, "ReferenceOptions", FIELD(ReferenceOptions, folder),
                               FIELD(ReferenceOptions, max_error), FIELD(ReferenceOptions, inputs),
                               FIELD(ReferenceOptions, device), FIELD(ReferenceOptions, updates));
  module.def("check_outputs", with_outputs_checked, nb::arg("batch"), nb::arg("options"),
             nb::arg("report") = CheckReport(), WithoutGil(),
             "The report with the findings on the shaders' outputs added.");
  module.def(
      "read_budgets", [](const Path& path) { return read_budgets(path); }, nb::arg("path"),
      WithoutGil());
  module.def(
      "read_baseline", [](const Path& path) { return read_baseline(path); }, nb::arg("path"),
      WithoutGil());
  module.def(
      "write_baseline",
      [](const Path& path, const std::vector<BatchItem>& items) { write_baseline(path, items); },
      nb::arg("path"), nb::arg("items"), WithoutGil());
  module.def(
      "update_baseline",
      [](const Path& path, const std::vector<BatchItem>& items, const BatchScope& scope) {
        return update_baseline(path, items, scope);
      },
      nb::arg("path"), nb::arg("items"), nb::arg("scope"), WithoutGil());
  module.def("to_text", nb::overload_cast<const CheckReport&>(to_text), nb::arg("report"),
             WithoutGil());
  module.def("to_json", nb::overload_cast<const CheckReport&>(to_json), nb::arg("report"),
             WithoutGil());
  module.def("to_markdown", to_markdown, nb::arg("report"), WithoutGil());
  module.def("to_sarif", to_sarif, nb::arg("report"), WithoutGil());
}

}  // namespace shaderlens::python
