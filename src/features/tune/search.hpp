// Tries each kind of change, and puts the best together.
#pragma once

#include "features/tune/trials/trials.hpp"

namespace shaderlens::tuning {

struct Findings {
  /// Each has one change, and was estimated and checked, unless it is a knob's value that failed.
  std::vector<Trial> singles;
  /// Nothing speaks against it, and it surely gains.
  std::optional<Trial> best;
};

Findings search_changes(const Trials& trials, const Report& report,
                        const std::vector<ProposedChange>& knobs, Schedule& schedule);

}  // namespace shaderlens::tuning
