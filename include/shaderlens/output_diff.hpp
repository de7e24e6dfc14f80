// How what two pipelines wrote differs. docs/outputs.md defines each figure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace shaderlens {

/// One render target, depth buffer, storage image or buffer.
struct OutputDiff {
  std::string name;
  /// Such as `1280x720 R8G8B8A8_UNORM` or `4096 bytes`.
  std::string description;
  bool identical = false;
  /// These three leave out the values that are not finite on either side.
  double max_error = 0;
  double mean_error = 0;
  /// In decibels. Empty if there is no error.
  std::optional<double> psnr;
  /// The mean, from 0 to 1. Empty for a buffer, and for an image of integers.
  std::optional<double> flip;
  /// The NaNs and infinities that only the new side wrote.
  uint64_t new_non_finite = 0;
  /// The first line that makes one, if there are any and it was found.
  std::string file;
  unsigned line = 0;
  std::string text;
  /// What a tolerance applies to: the larger of `flip` and the mean relative error of a channel or
  /// member. It is 1 if integers differ, or if there is a problem.
  double error = 0;
  /// The same in the worst tile of a picture, or the worst element of a buffer.
  double worst_error = 0;
  /// Why the two could not be compared, if so.
  std::string problem;

  /// Whether `error` is at most that, `worst_error` at most ten times that, and nothing is newly
  /// not finite.
  [[nodiscard]] bool is_within(double tolerance) const;
};

/// The finite floats that a line computed, read or stored.
struct LineRange {
  std::string file;
  unsigned line = 0;
  std::string text;
  double low = 0;
  double high = 0;
};

/// A mean FLIP below this cannot be seen.
constexpr double invisible_error = 0.01;

}  // namespace shaderlens
