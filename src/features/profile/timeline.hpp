// From the start and end of each wave to the number in flight over time.
#pragma once

#include "compile/spirv/instrument.hpp"

namespace shaderlens::live {

struct StageSpans {
  Stage stage = Stage::Compute;
  std::vector<spirv::WaveSpan> spans;
};

/// All stages share one axis of `slices` equal parts. Those without waves get no lane.
Timeline make_timeline(const std::vector<StageSpans>& clocked, bool has_cores, size_t slices);

}  // namespace shaderlens::live
