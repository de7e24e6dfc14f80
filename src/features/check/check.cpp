#include <algorithm>
#include <array>

#include "analysis/diff/snapshot.hpp"
#include "features/check/metrics.hpp"

namespace shaderlens {
namespace checks {
namespace {

constexpr size_t lines_blamed = 5;

template <auto Member>
double member_of(const ShaderSummary& shader) {
  return shader.*Member;
}

SavedShader as_saved(const ShaderSummary& shader, bool by_pressure) {
  SavedShader saved{.file = shader.file};
  for (const LineSummary& line : shader.lines) {
    saved.lines.push_back(
        {line.file, line.line, line.text, by_pressure ? line.registers : line.cost});
  }
  return saved;
}

}  // namespace

std::span<const Metric> metrics() {
  static const std::array<Metric, 6> all = {
      {{"occupancy", member_of<&ShaderSummary::waves>, true, true},
       {"registers", member_of<&ShaderSummary::registers>, false, true},
       {"spills", member_of<&ShaderSummary::spills>, false, true},
       {"cost", member_of<&ShaderSummary::cost>},
       {"peak_live", member_of<&ShaderSummary::peak_live>, false, true},
       {"instructions", member_of<&ShaderSummary::instructions>}}};
  return all;
}

std::vector<LineBlame> largest_lines(const ShaderSummary& shader, const Metric& metric) {
  return changed_lines({.file = shader.file}, shader, metric.follows_pressure, true);
}

std::vector<LineBlame> changed_lines(const ShaderSummary& before, const ShaderSummary& after,
                                     bool by_pressure, bool is_worse) {
  std::vector<LineBlame> lines;
  for (const LineChange& change :
       compare_lines(as_saved(before, by_pressure), as_saved(after, by_pressure), {1, 1})) {
    if ((change.after > change.before) == is_worse && lines.size() < lines_blamed) {
      lines.push_back(
          {change.file, change.new_line.value_or(0), change.text, change.before, change.after});
    }
  }
  return lines;
}

Finding finding_for(Finding::Kind kind, const BatchItem& item, const ShaderSummary* shader) {
  return {.kind = kind,
          .shader = item.name() +
                    (shader != nullptr && item.shaders.size() > 1 ? " " + shader->stage : ""),
          .target = item.target,
          .file = shader != nullptr ? shader->file : item.files.front()};
}

}  // namespace checks

std::vector<std::string> check_metrics() {
  std::vector<std::string> names;
  std::ranges::transform(checks::metrics(), std::back_inserter(names), &checks::Metric::name);
  return names;
}

std::string_view name_of(Finding::Kind kind) {
  constexpr std::array names = {"failing", "over_budget", "hurt",        "loops_changed", "helped",
                                "new",     "missing",     "unsupported", "idle_budget"};
  return names.at(static_cast<size_t>(kind));
}

bool CheckReport::passes() const {
  return checked > 0 && std::ranges::none_of(findings, &Finding::is_fatal);
}

CheckReport check(const std::vector<BatchItem>& items, const CheckOptions& options) {
  CheckReport report;
  for (const BatchItem& item : items) {
    const bool has_failed = item.status == ItemStatus::Failed;
    if (has_failed || item.status == ItemStatus::Unsupported) {
      Finding& finding = report.findings.emplace_back(checks::finding_for(
          has_failed ? Finding::Kind::Failing : Finding::Kind::Unsupported, item));
      finding.is_fatal = has_failed;
      finding.message = item.message();
      const auto error =
          std::ranges::find(item.diagnostics, Severity::Error, &Diagnostic::severity);
      if (error != item.diagnostics.end() && error->line != 0) {
        finding.file = error->file;
        finding.line = error->line;
      }
    }
  }
  checks::Checked checked;
  checks::check_budgets(items, options.budgets, checked, report.findings);
  if (options.baseline) {
    checks::check_baseline(items, *options.baseline, options, checked, report.findings);
  }
  report.checked = checked.size();
  std::ranges::stable_sort(report.findings, {}, [](const Finding& finding) {
    return std::pair(finding.kind, !finding.is_fatal);
  });
  return report;
}

}  // namespace shaderlens
