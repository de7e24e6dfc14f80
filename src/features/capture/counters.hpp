// What the counters of a recording are.
#pragma once

#include "features/capture/tree.hpp"
#include "shaderlens/capture.hpp"

namespace shaderlens::capture {

/// In the order of Vulkan's bits.
std::vector<CaptureCounter> pipeline_statistics();

/// From its description in a recording.
CaptureCounter read_counter(const Tree& description);

}  // namespace shaderlens::capture
