// Which parts of a graphics pipeline's description count. Pointers to the others may hold anything.
#pragma once

#include <optional>

#include "programs/layer/objects.hpp"

namespace shaderlens::layer {

/// A deep copy without what Vulkan ignores. `subpass` is that of its render pass, if it has one.
VkGraphicsPipelineCreateInfo* own_graphics_state(Arena& arena, VkGraphicsPipelineCreateInfo info,
                                                 Subpass subpass);

bool is_dynamic(const VkGraphicsPipelineCreateInfo& info, VkDynamicState state);

}  // namespace shaderlens::layer
