#include "model/formats.hpp"
#include "programs/worker/steps.hpp"

namespace shaderlens {

Subpass create_render_pass(const Gpu& gpu, const PipelineState& state) {
  std::vector<VkAttachmentDescription2> attachments;
  const auto attach = [&](const std::vector<VkFormat>& formats, VkImageLayout best) {
    const VkImageLayout layout = state.draw.is_replayed ? VK_IMAGE_LAYOUT_GENERAL : best;
    std::vector<VkAttachmentReference2> references;
    for (const VkFormat format : formats) {
      references.push_back({.sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2,
                            .attachment = VK_ATTACHMENT_UNUSED,
                            .layout = layout,
                            .aspectMask = describe_format(format).is_depth()
                                              ? VK_IMAGE_ASPECT_DEPTH_BIT
                                              : VK_IMAGE_ASPECT_COLOR_BIT});
      if (format != VK_FORMAT_UNDEFINED) {
        references.back().attachment = static_cast<uint32_t>(attachments.size());
        attachments.push_back({.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                               .format = format,
                               .samples = static_cast<VkSampleCountFlagBits>(state.samples),
                               .initialLayout = layout,
                               .finalLayout = layout});
      }
    }
    return references;
  };
  const auto colours = attach(state.render_targets, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  const auto inputs = attach(state.subpass_inputs, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  const auto depth = attach({state.depth_format}, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
  const auto density =
      attach({state.fragment_density_map ? VK_FORMAT_R8G8_UNORM : VK_FORMAT_UNDEFINED},
             VK_IMAGE_LAYOUT_FRAGMENT_DENSITY_MAP_OPTIMAL_EXT);
  if (state.fragment_density_map) {
    attachments.back().samples = VK_SAMPLE_COUNT_1_BIT;
  }

  const uint32_t view_mask =
      state.draw.view_mask != 0 ? state.draw.view_mask : (1U << state.views) - 1;
  std::vector<VkSubpassDescription2> subpasses;
  std::vector<VkAttachmentReference2> written = inputs;
  for (VkAttachmentReference2& reference : written) {
    reference.layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  }
  if (!inputs.empty() && state.inputs_from_earlier_subpass) {
    subpasses.push_back({.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                         .viewMask = view_mask,
                         .colorAttachmentCount = static_cast<uint32_t>(written.size()),
                         .pColorAttachments = written.data()});
  }
  subpasses.push_back({.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                       .viewMask = view_mask,
                       .inputAttachmentCount = static_cast<uint32_t>(inputs.size()),
                       .pInputAttachments = inputs.data(),
                       .colorAttachmentCount = static_cast<uint32_t>(colours.size()),
                       .pColorAttachments = colours.data(),
                       .pDepthStencilAttachment = depth.data()});
  const VkRenderPassFragmentDensityMapCreateInfoEXT foveation{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT,
      .fragmentDensityMapAttachment = {density.front().attachment, density.front().layout}};
  const VkRenderPassCreateInfo2 info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                     .pNext = state.fragment_density_map ? &foveation : nullptr,
                                     .attachmentCount = static_cast<uint32_t>(attachments.size()),
                                     .pAttachments = attachments.data(),
                                     .subpassCount = static_cast<uint32_t>(subpasses.size()),
                                     .pSubpasses = subpasses.data()};
  VkRenderPass pass = VK_NULL_HANDLE;
  check(VULKAN(gpu, vkCreateRenderPass2)(gpu.device, &info, nullptr, &pass),
        "making a render pass");
  return {pass, info.subpassCount - 1};
}

}  // namespace shaderlens
