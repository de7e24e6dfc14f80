// The figures that a check holds a shader to.
#pragma once

#include <set>
#include <span>

#include "features/check/coverage.hpp"
#include "shaderlens/check.hpp"

namespace shaderlens::checks {

struct Metric {
  std::string name;
  double (*of)(const ShaderSummary&) = nullptr;
  bool more_is_better = false;
  /// Lines answer for it by the values that they keep live, not by their cycles.
  bool follows_pressure = false;
};

/// In the order of check_metrics().
std::span<const Metric> metrics();

/// The lines that have most of it.
std::vector<LineBlame> largest_lines(const ShaderSummary& shader, const Metric& metric);

/// The lines that changed most in the way that the metric did.
std::vector<LineBlame> changed_lines(const ShaderSummary& before, const ShaderSummary& after,
                                     bool by_pressure, bool is_worse);

/// Why it did not compile, without the target, which a finding names anyway.
std::string reason_of(const BatchItem& item);

/// Adds a finding for each setting of trips that names a shader's file and fits no loop.
void check_trips(const std::vector<BatchItem>& items, std::vector<Finding>& findings);

/// With the shader's name, target and file.
Finding finding_for(Finding::Kind kind, const BatchItem& item,
                    const ShaderSummary* shader = nullptr);

/// Both add to the findings, and to `checked` the shaders that they could hold to anything.
using Checked = std::set<const ShaderSummary*>;
void check_budgets(const std::vector<BatchItem>& items, const std::vector<Budget>& budgets,
                   const Coverage& coverage, const std::vector<const BatchItem*>& uncovered,
                   Checked& checked, std::vector<Finding>& findings);
void check_baseline(const std::vector<BatchItem>& items, const BaselinePairs& pairs,
                    const CheckOptions& options, Checked& checked, std::vector<Finding>& findings);

}  // namespace shaderlens::checks
