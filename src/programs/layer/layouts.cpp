#include "programs/layer/layouts.hpp"

#include "programs/layer/command_log.hpp"
#include "programs/layer/script.hpp"

namespace shaderlens::layer {

/// A barrier whose two layouts are equal may name any.
template <typename Barriers>
void LayoutFollower::follow_barriers(const Barriers& barriers) {
  for (const auto& barrier :
       std::span(barriers.pImageMemoryBarriers, barriers.imageMemoryBarrierCount)) {
    if (barrier.oldLayout != barrier.newLayout) {
      resources_.set_layouts(barrier.image, barrier.subresourceRange, barrier.newLayout);
    }
  }
}

void LayoutFollower::follow(const Call& call) {
  switch (call.command) {
    case Command::CmdPipelineBarrier:
      follow_barriers(call.as<CmdPipelineBarrier>());
      break;
    case Command::CmdPipelineBarrier2:
      follow_barriers(*call.as<CmdPipelineBarrier2>().pDependencyInfo);
      break;
    case Command::CmdWaitEvents:
      follow_barriers(call.as<CmdWaitEvents>());
      break;
    case Command::CmdWaitEvents2:
      for (const VkDependencyInfo& info : std::span(call.as<CmdWaitEvents2>().pDependencyInfos,
                                                    call.as<CmdWaitEvents2>().eventCount)) {
        follow_barriers(info);
      }
      break;
    case Command::CmdBeginRenderPass:
    case Command::CmdBeginRenderPass2:
      pass_ = pass_begun_by(call);
      break;
    case Command::CmdEndRenderPass:
    case Command::CmdEndRenderPass2:
      if (pass_ != nullptr) {
        resources_.end_pass(*std::exchange(pass_, nullptr));
      }
      break;
    default:
      break;
  }
}

void LayoutFollower::follow(VkCommandBuffer buffer) {
  visit_calls(buffer, [&](const Call& call) { follow(call); });
}

}  // namespace shaderlens::layer
