// The commands of a replay's steps.
#pragma once

#include "programs/runner/replayed.hpp"

namespace shaderlens::runner {

/// A draw, with its viewports and buffers. Its pipeline must be bound.
void issue_draw(const Gpu& gpu, VkCommandBuffer commands, const Replayed& replayed,
                const ReplayStep& step);

/// A clear or a resolve.
void issue_plain_step(const Gpu& gpu, VkCommandBuffer commands, Replayed& replayed,
                      const ReplayStep& step);

}  // namespace shaderlens::runner
