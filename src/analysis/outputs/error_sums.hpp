// The sums over pairs of values that the errors of an output follow from.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "shaderlens/output_diff.hpp"

namespace shaderlens::outputs {

/// Of one channel or member.
struct ErrorSums {
  double count = 0;
  double errors = 0;
  double squares = 0;
  double largest = 0;
  /// Of the old values' magnitudes.
  double sizes = 0;
  double peak = 0;
  uint64_t new_non_finite = 0;

  void add(double before, double after) {
    if (!std::isfinite(before) || !std::isfinite(after)) {
      const bool is_new = std::isnan(after) ? !std::isnan(before) : std::isfinite(before);
      new_non_finite += is_new ? 1 : 0;
      return;
    }
    const double error = std::abs(after - before);
    ++count;
    errors += error;
    squares += error * error;
    largest = std::max(largest, error);
    sizes += std::abs(before);
    peak = std::max(peak, std::abs(before));
  }

  [[nodiscard]] double mean_size() const { return sizes / std::max(count, 1.0); }
};

/// `error` over `size`, and at most 1. It is 0 unless the error is finite and above 0.
inline double relative(double error, double size) {
  return std::isfinite(error) && error > 0 ? error / std::max(size, error) : 0;
}

/// The largest and the mean error, the PSNR and the count. The signal's peak is the old side's
/// largest magnitude, or `least_peak`.
inline void take_totals(std::span<const ErrorSums> parts, double least_peak, OutputDiff& diff) {
  ErrorSums all{.peak = least_peak};
  for (const ErrorSums& part : parts) {
    all.count += part.count;
    all.errors += part.errors;
    all.squares += part.squares;
    all.peak = std::max(all.peak, part.peak);
    diff.max_error = std::max(diff.max_error, part.largest);
    diff.new_non_finite += part.new_non_finite;
  }
  if (all.squares > 0) {
    diff.mean_error = all.errors / all.count;
    diff.psnr =
        20 * std::log10(std::max(all.peak, diff.max_error) / std::sqrt(all.squares / all.count));
  }
}

}  // namespace shaderlens::outputs
