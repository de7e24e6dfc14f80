// Follows the layouts of images through commands as they are submitted.
#pragma once

#include "programs/layer/device.hpp"

namespace shaderlens::layer {

class LayoutFollower {
 public:
  explicit LayoutFollower(Resources& resources) : resources_(resources) {}

  void follow(const Call& call);
  /// With its secondary buffers.
  void follow(VkCommandBuffer buffer);

 private:
  template <typename Barriers>
  void follow_barriers(const Barriers& barriers);

  Resources& resources_;
  const VkRenderPassBeginInfo* pass_ = nullptr;
};

}  // namespace shaderlens::layer
