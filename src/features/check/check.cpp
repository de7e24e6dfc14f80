#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>

#include "features/check/metrics.hpp"

namespace shaderlens {
namespace checks {
namespace {

template <auto Member>
double member_of(const ShaderSummary& shader) {
  return shader.*Member;
}

double milliseconds_of(const ShaderSummary& shader) {
  return shader.estimate ? shader.estimate->microseconds / microseconds_in_millisecond : 0;
}

/// For a run that compared nothing, which budgets must not make pass.
void report_unused_baseline(const BaselinePairs& pairs, const Coverage& coverage,
                            std::vector<Finding>& findings) {
  std::set<std::string> targets;
  const BatchItem* example = nullptr;
  const bool has_own_target = std::ranges::any_of(pairs.uncovered, [&](const BatchItem* recorded) {
    return coverage.has_target_of(*recorded);
  });
  for (const BatchItem* recorded : pairs.uncovered) {
    if (recorded->status == ItemStatus::Ok &&
        (!has_own_target || coverage.has_path_of(*recorded))) {
      targets.insert(recorded->gpu_or_target());
      example = recorded;
    }
  }
  if (example != nullptr) {
    findings.push_back(
        {.kind = Finding::Kind::Missing,
         .is_fatal = true,
         .shader = "the baseline",
         .file = example->files.front(),
         .message = fmt::format("none of it was checked, since it is for {}; name that with -t, or "
                                "record this card with --update",
                                fmt::join(targets, ", "))});
  } else if (!pairs.uncovered.empty() && pairs.gone.empty() &&
             std::ranges::all_of(pairs.records, std::logical_not())) {
    findings.push_back(
        {.kind = Finding::Kind::Missing,
         .is_fatal = true,
         .shader = "the baseline",
         .message = fmt::format("none of it was checked, since it has other shaders, such as {}; "
                                "if these have moved or are new, record them with --update",
                                pairs.uncovered.front()->name())});
  }
}

}  // namespace

std::span<const Metric> metrics() {
  using enum LineMeasure;
  static const std::array<Metric, 7> all = {
      {{"time", milliseconds_of, false, Time},
       {"occupancy", member_of<&ShaderSummary::waves>, true, LiveValues},
       {"registers", member_of<&ShaderSummary::registers>, false, LiveValues},
       {"spills", member_of<&ShaderSummary::spills>, false, LiveValues},
       {"cost", member_of<&ShaderSummary::cost>},
       {"peak_live", member_of<&ShaderSummary::peak_live>, false, LiveValues},
       {"instructions", member_of<&ShaderSummary::instructions>}}};
  return all;
}

std::string reason_of(const BatchItem& item) {
  const std::string message = item.message();
  const std::string prefix = item.target + ": ";
  return message.substr(message.starts_with(prefix) ? prefix.size() : 0);
}

Finding finding_for(Finding::Kind kind, const BatchItem& item, const ShaderSummary* shader) {
  return {.kind = kind,
          .shader = item.name() +
                    (shader != nullptr && item.shaders.size() > 1 ? " " + shader->stage : ""),
          .target = item.target,
          .file = shader != nullptr ? shader->file : item.files.front(),
          .gpu = item.gpu};
}

}  // namespace checks

std::string_view name_of(Finding::Kind kind) {
  constexpr std::array names = {"failing",     "over_budget", "hurt",    "loops_changed",
                                "helped",      "new",         "missing", "unsupported",
                                "idle_budget", "idle_trips",  "unclear", "output_changed"};
  return names.at(static_cast<size_t>(kind));
}

bool CheckReport::passes() const {
  return checked > 0 && std::ranges::none_of(findings, &Finding::is_fatal);
}

CheckReport check(const std::vector<BatchItem>& items, const CheckOptions& options) {
  CheckReport report{.has_baseline = options.baseline.has_value()};
  UnreadInputs unread;
  for (const BatchItem& item : items) {
    unread.add(item);
    const bool has_failed = item.status == ItemStatus::Failed;
    if (has_failed || item.status == ItemStatus::Unsupported) {
      Finding& finding = report.findings.emplace_back(checks::finding_for(
          has_failed ? Finding::Kind::Failing : Finding::Kind::Unsupported, item));
      finding.is_fatal = has_failed;
      finding.message = checks::reason_of(item);
      const auto error =
          std::ranges::find(item.diagnostics, Severity::Error, &Diagnostic::severity);
      if (error != item.diagnostics.end() && error->line != 0) {
        finding.file = error->file;
        finding.line = error->line;
      }
    }
  }
  report.notes = unread.warnings();
  checks::Checked checked;
  const checks::Coverage coverage(options.scope, items);
  checks::BaselinePairs pairs;
  if (options.baseline) {
    pairs = checks::pair_with_baseline(items, *options.baseline, coverage);
    checks::check_baseline(items, pairs, options, checked, report);
    if (checked.empty()) {
      checks::report_unused_baseline(pairs, coverage, report.findings);
    }
  }
  checks::check_budgets(items, options.budgets, coverage, pairs.uncovered, checked,
                        report.findings);
  checks::check_trips(items, report.findings);
  report.checked = checked.size();
  for (Finding& finding : report.findings) {
    // A budget from the command line has no place of its own, and SARIF needs one.
    if (finding.file.empty() && !items.empty()) {
      finding.file = items.front().files.front();
    }
  }
  std::ranges::stable_sort(report.findings, {}, [](const Finding& finding) {
    return std::pair(finding.kind, !finding.is_fatal);
  });
  return report;
}

}  // namespace shaderlens
