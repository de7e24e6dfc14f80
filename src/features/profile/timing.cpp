// Timings are skewed and drift with clocks and heat, so nothing here assumes a distribution. Each
// turn gives one ratio, and the sign test bounds their median: it lies below the k-th smallest of n
// only if fewer than k of n fair coins come up heads.
#include "features/profile/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace shaderlens::live {
namespace {

constexpr double risk_on_each_side = 0.005;

/// Where a pipeline and its buffers lie in memory can move its time this much, in every turn.
constexpr double least_difference = 0.01;

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - static_cast<double>(below));
}

/// How many of `count` sorted values may be left out at each end.
size_t values_outside(size_t count) {
  const auto n = static_cast<double>(count);
  double risk = 0;
  for (size_t heads = 0;; ++heads) {
    const auto k = static_cast<double>(heads);
    risk += std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) -
                     (n * std::numbers::ln2));
    if (risk > risk_on_each_side) {
      return std::max<size_t>(heads, 1) - 1;
    }
  }
}

}  // namespace

Timing summarise(std::vector<double> samples) {
  std::vector<double> sorted = samples;
  std::ranges::sort(sorted);
  return {quantile(sorted, 0.5), quantile(sorted, 0.25), quantile(sorted, 0.75),
          std::move(samples)};
}

TimeComparison compare_times(const std::vector<double>& own, const std::vector<double>& baseline) {
  std::vector<double> ratios;
  // A run can be shorter than one tick of the timer.
  std::ranges::transform(own, baseline, std::back_inserter(ratios), [](double one, double other) {
    return std::max(one, 1.0) / std::max(other, 1.0);
  });
  std::ranges::sort(ratios);
  const size_t outside = values_outside(ratios.size());
  TimeComparison comparison{summarise(baseline), quantile(ratios, 0.5), ratios[outside],
                            ratios[ratios.size() - 1 - outside]};
  if (comparison.highest < 1 - least_difference) {
    comparison.verdict = Verdict::Faster;
  } else if (comparison.lowest > 1 + least_difference) {
    comparison.verdict = Verdict::Slower;
  }
  return comparison;
}

}  // namespace shaderlens::live
