#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/fields.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "features/batch/plan.hpp"
#include "features/check/metrics.hpp"
#include "shaderlens/batch.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/targets.hpp"

namespace shaderlens {
namespace {

Budget read_budget(Fields& fields) {
  Budget budget{fields.text("match").value_or("*"), fields.text("target").value_or("")};
  if (const std::optional<Stage> stage = fields.choice("stage", stage_named)) {
    budget.stage = name_of(*stage);
  }
  try {
    budget.target = budget.target.empty() || budget.target == "all"
                        ? ""
                        : canonical_targets({budget.target}).front();
  } catch (const Error& error) {
    fields.refuse("target", error.what());
  }
  for (const std::string& metric : check_metrics()) {
    if (const std::optional<double> limit = fields.number(metric)) {
      budget.limits[metric] = *limit;
    }
  }
  if (fields.flag("no_spills")) {
    budget.limits["spills"] = 0;
  }
  fields.finish();
  if (budget.limits.empty()) {
    fields.refuse(
        "", fmt::format("it limits nothing; give any of {}", fmt::join(check_metrics(), ", ")));
  }
  return budget;
}

bool applies(const Budget& budget, const BatchItem& item, const ShaderSummary& shader) {
  return (budget.target.empty() || budget.target == item.target) &&
         (budget.stage.empty() || budget.stage == shader.stage) &&
         (batch::fits_part_of(budget.match, shader.file) ||
          batch::fits_part_of(budget.match, item.label));
}

void hold_to(const std::map<std::string, double>& limits, const BatchItem& item,
             const ShaderSummary& shader, std::vector<Finding>& findings) {
  for (const checks::Metric& metric : checks::metrics()) {
    const auto limit = limits.find(metric.name);
    const double value = metric.of(shader);
    if (limit == limits.end() ||
        (metric.more_is_better ? value >= limit->second : value <= limit->second)) {
      continue;
    }
    Finding& finding =
        findings.emplace_back(checks::finding_for(Finding::Kind::OverBudget, item, &shader));
    finding.is_fatal = true;
    finding.metric = metric.name;
    finding.before = limit->second;
    finding.after = value;
    finding.message =
        fmt::format("{} is {}, and the budget is at {} {}", metric.name, figure(value),
                    metric.more_is_better ? "least" : "most", figure(limit->second));
    finding.line_unit = metric.follows_pressure ? "registers" : "cycles";
    if (metric.name != "occupancy" || shader.limiter == "registers") {
      finding.lines = checks::largest_lines(shader, metric);
    }
    if (metric.name == "occupancy" && shader.limiter != "none") {
      finding.message += "; the limiter is " + shader.limiter;
    }
  }
}

}  // namespace

std::vector<Budget> read_budgets(const std::string& path) {
  const Document document = parse_document(read_file(path), path);
  Fields fields(document);
  fields.check_format(1);
  std::vector<Budget> budgets;
  for (Fields& own : fields.tables("budgets").value_or(std::vector<Fields>())) {
    budgets.push_back(read_budget(own));
  }
  // The other fields of a manifest are the batch's to check.
  if (!fields.has("shaders")) {
    fields.finish();
  }
  return budgets;
}

void checks::check_budgets(const std::vector<BatchItem>& items, const std::vector<Budget>& budgets,
                           Checked& checked, std::vector<Finding>& findings) {
  std::set<const Budget*> used;
  for (const BatchItem& item : items) {
    for (const ShaderSummary& shader : item.shaders) {
      std::map<std::string, double> limits;
      for (const Budget& budget : budgets) {
        if (applies(budget, item, shader)) {
          used.insert(&budget);
          checked.insert(&shader);
          for (const auto& [metric, limit] : budget.limits) {
            limits[metric] = limit;
          }
        }
      }
      hold_to(limits, item, shader, findings);
    }
  }
  for (const Budget& budget : budgets) {
    if (!used.contains(&budget)) {
      findings.push_back({.kind = Finding::Kind::IdleBudget,
                          .shader = budget.match,
                          .target = budget.target,
                          .message = "no shader fits this budget"});
    }
  }
}

}  // namespace shaderlens
