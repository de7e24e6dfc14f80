// Statistics of repeated timings.
#pragma once

#include "shaderlens/measurement.hpp"

namespace shaderlens::live {

/// With fewer turns, not even the fastest and the slowest make a 99% interval.
constexpr unsigned fewest_turns = 8;

/// Needs a sample.
Timing summarise(std::vector<double> samples);

/// The samples are paired by turn. Needs `fewest_turns` of each.
TimeComparison compare_times(const std::vector<double>& own, const std::vector<double>& baseline);

}  // namespace shaderlens::live
