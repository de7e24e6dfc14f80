// Lays the waves of an instrumented frame over the events of the timed one. Instrumented shaders
// are slower, so time is bent piece by piece until each event starts and ends where it does in that
// frame. That keeps the order of all waves, and so how many were in flight together.
#pragma once

#include "features/capture/events.hpp"
#include "features/profile/timeline.hpp"

namespace shaderlens::capture {

/// How a device's timestamps became times.
struct TimestampClock {
  uint64_t origin = 0;
  double period = 0;
};

/// `clocked` is the frame that recorded the waves. Empty if it has no times, or there are no waves.
std::optional<FrameOccupancy> place_waves(std::vector<live::StageSpans> stages,
                                          TimestampClock clock, const FrameTree& clocked,
                                          const FrameTree& timed);

}  // namespace shaderlens::capture
