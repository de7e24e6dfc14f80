// What a variant does to the time on each card.
#pragma once

#include "shaderlens/result.hpp"
#include "shaderlens/tuning.hpp"

namespace shaderlens::tuning {

/// A time may grow by this factor, and count as unchanged.
constexpr double tolerated_slowing = 1.01;

struct EstimatedChange {
  std::vector<CardTimes> times;
  /// The cards on which `diff` would call it faster.
  std::vector<std::string> surely_faster;
  /// As in TuneCandidate.
  std::string objection;

  /// The geometric mean of the new times over the old ones.
  [[nodiscard]] double mean_ratio() const;
  /// The share of the time that it saves on the card where it saves most.
  [[nodiscard]] double best_gain() const;
};

/// Throws Error unless it works for every card.
Report estimate_all(const Request& request);

/// The times are those of `stage`. The cards of `after` are among those of `before`.
EstimatedChange compare_estimates(const Report& before, const Report& after, Stage stage);

}  // namespace shaderlens::tuning
