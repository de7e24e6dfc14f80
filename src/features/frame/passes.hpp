// The parts of a frame.
#pragma once

#include "shaderlens/frame.hpp"

namespace shaderlens::frame {

/// The first index after the event and all that it holds. Throws Error if there is no such event.
Index end_of(const Capture& capture, Index event);

/// The draws, dispatches and traces of rays that it is or holds.
std::vector<Index> actions_in(const Capture& capture, Index event);

/// The render pass that it is or lies in, or else the event itself.
Index pass_around(const Capture& capture, Index event);

/// Of the frame's time, on the card where that is most.
double largest_share(const FrameEstimate& frame, const FrameTimes& times);

struct Pass {
  FramePass summary;
  std::vector<Index> actions;
};

std::vector<Pass> passes_in(const Capture& capture, Index event);

}  // namespace shaderlens::frame
