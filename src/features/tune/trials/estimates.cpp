#include "features/tune/trials/estimates.hpp"

#include <fmt/format.h>

#include <cmath>

#include "features/tune/changes/subject.hpp"
#include "shaderlens/analyze.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::tuning {
namespace {

/// Empty unless it is slower, or would be if something that the estimates assume were otherwise.
std::string find_slowing(const Estimate& before, const Estimate& after) {
  constexpr double real_slowing = 1.1;
  if (after.microseconds > before.microseconds * tolerated_slowing) {
    return fmt::format("{:.0f}% slower on {}",
                       100 * ((after.microseconds / before.microseconds) - 1), after.gpu);
  }
  for (const Alternative& each : after.alternatives) {
    const auto old = std::ranges::find(before.alternatives, each.name, &Alternative::name);
    if (each.microseconds > real_slowing * (old == before.alternatives.end() ? before.microseconds
                                                                             : old->microseconds)) {
      return fmt::format("may be slower on {}: {}", after.gpu, each.settled_by);
    }
  }
  return "";
}

}  // namespace

double EstimatedChange::mean_ratio() const {
  double sum = 0;
  for (const CardTimes& card : times) {
    sum += std::log(card.after / card.before);
  }
  return times.empty() ? 1 : std::exp(sum / static_cast<double>(times.size()));
}

double EstimatedChange::best_gain() const {
  double best = 0;
  for (const CardTimes& card : times) {
    best = std::max(best, 1 - (card.after / card.before));
  }
  return best;
}

Report estimate_all(const Request& request) {
  Report report = analyze(request);
  if (report.status != Status::Done) {
    throw Error(report.status, std::move(report.diagnostics));
  }
  return report;
}

EstimatedChange compare_estimates(const Report& before, const Report& after, Stage stage) {
  EstimatedChange change;
  for (const TargetResult& result : after.results) {
    const auto old = std::ranges::find(before.results, result.card.name,
                                       [](const TargetResult& each) { return each.card.name; });
    for (const Input& input : before.inputs) {
      const Stage own = input.stage.value_or(stage);
      const Shader* was = old == before.results.end() ? nullptr : primary_shader(*old, own);
      const Shader* is = primary_shader(result, own);
      if (was == nullptr || is == nullptr || !(was->estimate.microseconds > 0)) {
        continue;
      }
      if (change.objection.empty()) {
        change.objection = find_slowing(was->estimate, is->estimate);
      }
      if (own == stage) {
        change.times.push_back(
            {result.card.name, was->estimate.microseconds, is->estimate.microseconds});
      }
      if (own == stage &&
          judge_change(was->estimate, is->estimate).verdict == TimeVerdict::Faster) {
        change.surely_faster.push_back(result.card.name);
      }
    }
  }
  return change;
}

}  // namespace shaderlens::tuning
