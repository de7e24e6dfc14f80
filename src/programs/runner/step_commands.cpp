#include "programs/runner/step_commands.hpp"

#include <bit>

namespace shaderlens::runner {
namespace {

void bind_geometry(const Gpu& gpu, VkCommandBuffer commands, const Replayed& replayed,
                   const ReplayStep& step) {
  // A draw that discards its primitives has none.
  const VkViewport unused{.width = 1, .height = 1};
  const bool has_own = !step.viewports.empty();
  const uint32_t count = has_own ? count_of(step.viewports) : 1;
  VULKAN(gpu, vkCmdSetViewport)(commands, 0, count, has_own ? step.viewports.data() : &unused);
  VULKAN(gpu, vkCmdSetScissor)(commands, 0, count,
                               has_own ? step.scissors.data() : &step.targets.area);
  for (uint32_t binding = 0; binding < step.vertex_buffers.size(); ++binding) {
    if (const Buffer own = replayed.buffer(step.vertex_buffers[binding]); own.size != 0) {
      VULKAN(gpu, vkCmdBindVertexBuffers)(commands, binding, 1, &own.handle, &own.offset);
    }
  }
  if (const Buffer indices = replayed.buffer(step.indices); indices.size != 0) {
    VULKAN(gpu, vkCmdBindIndexBuffer)(commands, indices.handle, indices.offset, step.index_type);
  }
}

void draw_indirectly(const Gpu& gpu, VkCommandBuffer commands, const Replayed& replayed,
                     const ReplayStep& step) {
  const Buffer arguments = replayed.buffer(step.arguments);
  const Buffer count = replayed.buffer(step.count);
  const auto pick = [&](auto plain, auto indexed, auto meshes) {
    if (step.action == ReplayAction::Draw) {
      return plain;
    }
    return step.action == ReplayAction::DrawIndexed ? indexed : meshes;
  };
  if (count.size != 0) {
    pick(VULKAN(gpu, vkCmdDrawIndirectCount), VULKAN(gpu, vkCmdDrawIndexedIndirectCount),
         VULKAN(gpu, vkCmdDrawMeshTasksIndirectCountEXT))(commands, arguments.handle,
                                                          arguments.offset, count.handle,
                                                          count.offset, step.draws, step.stride);
  } else {
    pick(VULKAN(gpu, vkCmdDrawIndirect), VULKAN(gpu, vkCmdDrawIndexedIndirect),
         VULKAN(gpu, vkCmdDrawMeshTasksIndirectEXT))(commands, arguments.handle, arguments.offset,
                                                     step.draws, step.stride);
  }
}

void clear_area(const Gpu& gpu, VkCommandBuffer commands, Replayed& replayed,
                const ReplayStep& step) {
  const ReplayTargets& targets = step.targets;
  const auto [first, second, third, fourth, aspects] = step.numbers;
  const bool is_colour = targets.depth == no_index;
  const VkRenderingAttachmentInfo cleared{
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
      .imageView = replayed.view(is_colour ? targets.colours.front() : targets.depth, true),
      .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
      .clearValue = std::bit_cast<VkClearValue>(std::array{first, second, third, fourth})};
  const VkRenderingInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
      .renderArea = targets.area,
      .layerCount = targets.layers,
      .viewMask = targets.view_mask,
      .colorAttachmentCount = is_colour ? 1U : 0U,
      .pColorAttachments = &cleared,
      .pDepthAttachment = (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) != 0 ? &cleared : nullptr,
      .pStencilAttachment = (aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0 ? &cleared : nullptr};
  VULKAN(gpu, vkCmdBeginRendering)(commands, &info);
  VULKAN(gpu, vkCmdEndRendering)(commands);
}

}  // namespace

void issue_draw(const Gpu& gpu, VkCommandBuffer commands, const Replayed& replayed,
                const ReplayStep& step) {
  const auto [first, second, third, fourth, fifth] = step.numbers;
  bind_geometry(gpu, commands, replayed, step);
  if (step.arguments.resource != no_index) {
    draw_indirectly(gpu, commands, replayed, step);
  } else if (step.action == ReplayAction::DrawMeshes) {
    VULKAN(gpu, vkCmdDrawMeshTasksEXT)(commands, first, second, third);
  } else if (step.action == ReplayAction::Draw) {
    VULKAN(gpu, vkCmdDraw)(commands, first, second, third, fourth);
  } else if (step.indices.resource != no_index) {
    VULKAN(gpu, vkCmdDrawIndexed)(commands, first, second, third, static_cast<int32_t>(fourth),
                                  fifth);
  }
}

void issue_plain_step(const Gpu& gpu, VkCommandBuffer commands, Replayed& replayed,
                      const ReplayStep& step) {
  const ReplayTargets& targets = step.targets;
  if (step.action == ReplayAction::Clear) {
    clear_area(gpu, commands, replayed, step);
    return;
  }
  const auto side = [&](uint32_t view) {
    const VkImageSubresourceRange& range = replayed.replay().views[view].range;
    return VkImageSubresourceLayers{
        VK_IMAGE_ASPECT_COLOR_BIT, range.baseMipLevel, range.baseArrayLayer,
        std::max(targets.layers, static_cast<uint32_t>(std::bit_width(targets.view_mask)))};
  };
  const VkOffset3D corner{targets.area.offset.x, targets.area.offset.y, 0};
  const VkImageResolve region{side(targets.inputs.front()),
                              corner,
                              side(targets.colours.front()),
                              corner,
                              {targets.area.extent.width, targets.area.extent.height, 1}};
  VULKAN(gpu, vkCmdResolveImage)(
      commands, replayed.image_of(targets.inputs.front()), VK_IMAGE_LAYOUT_GENERAL,
      replayed.image_of(targets.colours.front()), VK_IMAGE_LAYOUT_GENERAL, 1, &region);
}

}  // namespace shaderlens::runner
