#include "programs/layer/graphics_state.hpp"

#include <algorithm>

namespace shaderlens::layer {
namespace {

struct StateParts {
  bool vertex_input = true;
  bool geometry = true;
  bool fragment = true;
  bool output = true;
};

StateParts parts_of(const VkGraphicsPipelineCreateInfo& info) {
  if (const auto* own = find_link<VkGraphicsPipelineLibraryCreateInfoEXT>(
          info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT)) {
    return {(own->flags & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT) != 0,
            (own->flags & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT) != 0,
            (own->flags & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT) != 0,
            (own->flags & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT) != 0};
  }
  const auto* linked = find_link<VkPipelineLibraryCreateInfoKHR>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  const auto* wide = find_link<VkPipelineCreateFlags2CreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
  const uint64_t flags = wide == nullptr ? info.flags : wide->flags;
  const bool is_whole = (flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) == 0 &&
                        (linked == nullptr || linked->libraryCount == 0);
  return {is_whole, is_whole, is_whole, is_whole};
}

Subpass rendering_of(const VkGraphicsPipelineCreateInfo& info, const StateParts& parts) {
  const auto* rendering = find_link<VkPipelineRenderingCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
  if (rendering == nullptr) {
    return {.has_depth = !parts.output};
  }
  return {rendering->viewMask, rendering->colorAttachmentCount != 0,
          !parts.output || rendering->depthAttachmentFormat != VK_FORMAT_UNDEFINED ||
              rendering->stencilAttachmentFormat != VK_FORMAT_UNDEFINED};
}

template <typename Pointer>
void keep_if(bool counts, Pointer& pointer) {
  pointer = counts ? pointer : nullptr;
}

/// The links are copied one by one, since one of them may have a pointer that does not count.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the chain is long.
const void* without_ignored_formats(Arena& arena, const void* chain, bool has_formats) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  if (link == nullptr || has_formats || size_of_structure(link->sType) == 0) {
    return chain;
  }
  auto* copy = static_cast<VkBaseInStructure*>(arena.copy(chain, size_of_structure(link->sType)));
  if (link->sType == VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO) {
    reinterpret_cast<VkPipelineRenderingCreateInfo*>(copy)->colorAttachmentCount = 0;
  }
  copy->pNext =
      static_cast<const VkBaseInStructure*>(without_ignored_formats(arena, link->pNext, false));
  return copy;
}

void drop_dynamic_arrays(Arena& arena, VkGraphicsPipelineCreateInfo& info) {
  const auto is_fixed = [&](VkDynamicState state) { return !is_dynamic(info, state); };
  if (auto* viewport = arena.copy(info.pViewportState, 1)) {
    keep_if(is_fixed(VK_DYNAMIC_STATE_VIEWPORT) && is_fixed(VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT),
            viewport->pViewports);
    keep_if(is_fixed(VK_DYNAMIC_STATE_SCISSOR) && is_fixed(VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT),
            viewport->pScissors);
    info.pViewportState = viewport;
  }
  if (auto* blend = arena.copy(info.pColorBlendState, 1)) {
    keep_if(is_fixed(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) ||
                is_fixed(VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) ||
                is_fixed(VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT),
            blend->pAttachments);
    info.pColorBlendState = blend;
  }
}

}  // namespace

bool is_dynamic(const VkGraphicsPipelineCreateInfo& info, VkDynamicState state) {
  const VkPipelineDynamicStateCreateInfo* dynamic = info.pDynamicState;
  return dynamic != nullptr &&
         std::ranges::count(std::span(dynamic->pDynamicStates, dynamic->dynamicStateCount),
                            state) != 0;
}

VkGraphicsPipelineCreateInfo* own_graphics_state(Arena& arena, VkGraphicsPipelineCreateInfo info,
                                                 Subpass subpass) {
  StateParts parts = parts_of(info);
  info.stageCount = parts.geometry || parts.fragment ? info.stageCount : 0;
  VkShaderStageFlags stages = 0;
  for (const VkPipelineShaderStageCreateInfo& stage : std::span(info.pStages, info.stageCount)) {
    stages |= stage.stage;
  }
  const bool discards = parts.geometry && info.pRasterizationState != nullptr &&
                        info.pRasterizationState->rasterizerDiscardEnable != 0 &&
                        !is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
  parts.vertex_input = parts.vertex_input && (stages & VK_SHADER_STAGE_MESH_BIT_EXT) == 0;
  parts.fragment = parts.fragment && !discards;
  parts.output = parts.output && !discards;
  const bool has_pass = info.renderPass != VK_NULL_HANDLE;
  subpass = has_pass ? subpass : rendering_of(info, parts);

  keep_if(parts.vertex_input && !is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT),
          info.pVertexInputState);
  keep_if(parts.vertex_input, info.pInputAssemblyState);
  keep_if((stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) != 0, info.pTessellationState);
  keep_if(parts.geometry, info.pRasterizationState);
  keep_if(parts.geometry && !discards, info.pViewportState);
  keep_if(parts.fragment || parts.output, info.pMultisampleState);
  keep_if(parts.fragment && subpass.has_depth, info.pDepthStencilState);
  keep_if(parts.output && subpass.has_colour, info.pColorBlendState);
  drop_dynamic_arrays(arena, info);
  info.pNext = without_ignored_formats(arena, info.pNext, parts.output && !has_pass);
  return own_array(arena, &info, 1);
}

}  // namespace shaderlens::layer
