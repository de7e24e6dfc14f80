// The fixed functions that a replay needs beyond a project's pipeline state.
#pragma once

#include "features/capture/contents.hpp"
#include "model/job.hpp"

namespace shaderlens::capture {

struct EventState {
  DrawState state;
  std::vector<VkViewport> viewports;
  /// One for each viewport.
  std::vector<VkRect2D> scissors;
};

/// `parts` have their dynamic state fixed. What a replay does not carry over gets a note.
EventState read_draw_state(const std::vector<Tree>& parts, std::vector<std::string>& notes);

VkRect2D rectangle_of(const Tree& rectangle);

}  // namespace shaderlens::capture
