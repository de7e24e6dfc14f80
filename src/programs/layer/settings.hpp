// What `record` asks of the layer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace shaderlens::layer {

/// The first and the last, counted from 1.
using Range = std::pair<uint64_t, uint64_t>;

struct Settings {
  std::string file;
  /// Sorted, and never empty.
  std::vector<Range> frames;
  Range submissions;
  /// Even on a device that can present.
  bool counts_submissions = false;
  bool times = true;
  bool statistics = true;
  std::vector<std::string> counters;
  bool instruments = false;
  bool inputs = false;
  /// Where `record` listens, for those two.
  std::string socket;
};

/// Empty if the program was not started by `record`.
const std::optional<Settings>& settings();

}  // namespace shaderlens::layer
