// One submission that fills the textures, and then one a frame.
//
//   Plan: 1 workgroup       follows two buffer addresses, and writes the arguments of what follows
//   Drift: 4 workgroups     indirect, with a wave size, and 24 trips by a uniform
//   Prepass                 the left quarter into a D24S8 buffer, with no fragment shader
//   Surfaces
//     6 indices             indirect; behind the prepass; two of eight textures, with mip levels
//     6 indices             blended over the bottom half
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <iostream>

#include "context.hpp"
#include "renderdoc_frame.hpp"

namespace application {
namespace {

constexpr VkFormat packed_depth = VK_FORMAT_D24_UNORM_S8_UINT;
constexpr uint32_t texture_side = 256;
constexpr uint32_t texture_levels = 4;
constexpr VkBufferUsageFlags plain_use = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                         VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                         VK_BUFFER_USAGE_INDEX_BUFFER_BIT;

class TexturedScene {
 public:
  TexturedScene(Context& context, bool has_addresses)
      : context_(context),
        any_use_(plain_use |
                 (has_addresses ? VkFlags{VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT} : 0)) {
    VkCommandBuffer setup = context.commands();
    begin(setup);
    colour_ =
        context.texture(setup, colour_format, {side, side}, 1,
                        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    depth_ = context.texture(setup, packed_depth, {side, side}, 1,
                             VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    bind_resources(setup);
    barrier(setup);
    check(VK(vkEndCommandBuffer)(setup));
    context.run(setup);
    begin(commands_);
    if (has_addresses) {
      record_plan();
    } else {
      std::ranges::copy(std::array{4U, 1U, 1U, 0U, 6U, 1U}, arguments_.words.begin());
    }
    record_drift();
    record_draws();
    copy_picture(commands_, colour_, 1, picture_);
    check(VK(vkEndCommandBuffer)(commands_));
  }

  void run_frame() {
    context_.run(commands_);
    std::cout << "motes " << motes_.checksum() << ", arguments " << arguments_.checksum()
              << ", picture " << picture_.checksum() << '\n'
              << std::flush;
  }

 private:
  [[nodiscard]] VkDeviceAddress address_of(const Buffer& buffer) const {
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                         buffer.handle};
    return VK(vkGetBufferDeviceAddress)(context_.device, &info);
  }

  /// Each level has texels of its own.
  Image filled_texture(VkCommandBuffer setup, uint32_t seed) {
    const Image image =
        context_.texture(setup, colour_format, {texture_side, texture_side}, texture_levels,
                         VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    for (uint32_t level = 0; level < texture_levels; ++level) {
      const uint32_t own = texture_side >> level;
      const Buffer texels = context_.buffer(size_t{own} * own, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
      for (uint32_t at = 0; at < texels.words.size(); ++at) {
        texels.words[at] = 0xff000000 | ((at % own * 255 / own) << (8 * seed)) |
                           ((at / own / 8 % 2 * 60 * (level + 1)) << 16);
      }
      const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                                  .imageExtent = {own, own, 1}};
      VK(vkCmdCopyBufferToImage)(setup, texels.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                                 &all);
    }
    return image;
  }

  void bind_resources(VkCommandBuffer setup) {
    VkSampler sampler = context_.make(VK(vkCreateSampler), VK(vkDestroySampler),
                                      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                       .addressModeU = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                                       .maxLod = VK_LOD_CLAMP_NONE});
    const std::array<VkDescriptorSetLayoutBinding, 4> bindings = {
        {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL},
         {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL},
         {2, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_ALL, &sampler},
         {3, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 8, VK_SHADER_STAGE_ALL}}};
    const std::array<VkDescriptorBindingFlags, 4> flags = {
        0, 0, 0, VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT};
    const VkDescriptorSetLayoutBindingFlagsCreateInfo partly{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, flags.size(),
        flags.data()};
    VkDescriptorSetLayout layout =
        context_.make(VK(vkCreateDescriptorSetLayout), VK(vkDestroyDescriptorSetLayout),
                      {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &partly, 0,
                       bindings.size(), bindings.data()});
    const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, 32};
    layout_ = context_.make(
        VK(vkCreatePipelineLayout), VK(vkDestroyPipelineLayout),
        {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &layout, 1, &range});
    set_ = context_.descriptor_set(layout);
    const Buffer settings = context_.buffer(4, any_use_);
    std::ranges::copy(std::array{24U, 2U, 5U}, settings.words.begin());
    for (size_t at = 0; at < motes_.words.size(); ++at) {
      motes_.words[at] = std::bit_cast<uint32_t>(static_cast<float>(at) / 64);
    }
    const std::array<VkDescriptorBufferInfo, 2> buffers = {
        {{settings.handle, 0, VK_WHOLE_SIZE}, {motes_.handle, 0, VK_WHOLE_SIZE}}};
    const std::array<VkDescriptorImageInfo, 2> images = {
        {{VK_NULL_HANDLE, filled_texture(setup, 0).view, VK_IMAGE_LAYOUT_GENERAL},
         {VK_NULL_HANDLE, filled_texture(setup, 1).view, VK_IMAGE_LAYOUT_GENERAL}}};
    for (uint32_t index = 0; index < 2; ++index) {
      const std::array<VkWriteDescriptorSet, 2> writes = {
          {{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, index, 0, 1,
            bindings.at(index).descriptorType, nullptr, &buffers.at(index)},
           {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, 3, settings.words[index + 1], 1,
            VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, &images.at(index)}}};
      VK(vkUpdateDescriptorSets)(context_.device, writes.size(), writes.data(), 0, nullptr);
    }
  }

  void record_plan() {
    const Buffer order = context_.buffer(4, any_use_);
    const VkDeviceAddress arguments = address_of(arguments_);
    std::memcpy(order.words.data(), &arguments, sizeof(arguments));
    order.words[2] = 4;
    const VkDeviceAddress first = address_of(order);
    begin_marker(commands_, "Plan");
    VK(vkCmdFillBuffer)(commands_, arguments_.handle, 0, VK_WHOLE_SIZE, 0);
    barrier(commands_);
    VK(vkCmdBindPipeline)(commands_, VK_PIPELINE_BIND_POINT_COMPUTE,
                          context_.compute_pipeline("plan.comp", layout_));
    VK(vkCmdPushConstants)(commands_, layout_, VK_SHADER_STAGE_ALL, 0, sizeof(first), &first);
    VK(vkCmdDispatch)(commands_, 1, 1, 1);
    end_marker(commands_);
    barrier(commands_);
  }

  void record_drift() {
    VK(vkCmdBindDescriptorSets)(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0,
                                nullptr);
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo lanes{
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, 8};
    begin_marker(commands_, "Drift");
    VK(vkCmdBindPipeline)(commands_, VK_PIPELINE_BIND_POINT_COMPUTE,
                          context_.compute_pipeline("drift.comp", layout_, &lanes));
    VK(vkCmdDispatchIndirect)(commands_, arguments_.handle, 0);
    end_marker(commands_);
    barrier(commands_);
  }

  void begin_pass(const char* name, bool is_prepass) {
    const std::array stages = {context_.stage(VK_SHADER_STAGE_VERTEX_BIT, "panel.vert"),
                               context_.stage(VK_SHADER_STAGE_FRAGMENT_BIT, "panel.frag")};
    const uint32_t colours = is_prepass ? 0 : 1;
    const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  nullptr,
                                                  0,
                                                  colours,
                                                  &colour_format,
                                                  packed_depth};
    GraphicsState state;
    state.depth.depthCompareOp = VK_COMPARE_OP_GREATER;
    state.depth.depthWriteEnable = is_prepass ? VK_TRUE : VK_FALSE;
    state.blends.attachmentCount = colours;
    state.info.pNext = &rendering;
    state.info.stageCount = 1 + colours;
    state.info.pStages = stages.data();
    state.info.layout = layout_;
    const VkRenderingAttachmentInfo colour{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = colour_.view,
                                           .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingAttachmentInfo depth = colour;
    depth.imageView = depth_.view;
    depth.loadOp = is_prepass ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
    const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO,
                               nullptr,
                               0,
                               state.scissor,
                               1,
                               0,
                               colours,
                               &colour,
                               &depth};
    begin_marker(commands_, name);
    VK(vkCmdBeginRendering)(commands_, &info);
    VK(vkCmdBindPipeline)(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS,
                          context_.graphics_pipeline(state.info, name));
  }

  void end_pass() {
    VK(vkCmdEndRendering)(commands_);
    end_marker(commands_);
    barrier(commands_);
  }

  /// Its corners, its depth and its opacity.
  void place_panel(const std::array<float, 6>& numbers) {
    VK(vkCmdPushConstants)(commands_, layout_, VK_SHADER_STAGE_ALL, 0, sizeof(numbers),
                           numbers.data());
  }

  void record_draws() {
    const Buffer corners = context_.corners();
    corners.words[14] = corners.words[15] = std::bit_cast<uint32_t>(1.0F);
    const Buffer indices = context_.buffer(6, any_use_);
    std::ranges::copy(std::array{0U, 1U, 2U, 2U, 1U, 3U}, indices.words.begin());
    const VkDeviceSize offset = 0;
    VK(vkCmdBindDescriptorSets)(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set_, 0,
                                nullptr);
    VK(vkCmdBindVertexBuffers)(commands_, 0, 1, &corners.handle, &offset);
    VK(vkCmdBindIndexBuffer)(commands_, indices.handle, 0, VK_INDEX_TYPE_UINT32);
    begin_pass("Prepass", true);
    place_panel({-1, -1, -0.5F, 1, 0.75F, 1});
    VK(vkCmdDrawIndexed)(commands_, 6, 1, 0, 0, 0);
    end_pass();
    begin_pass("Surfaces", false);
    place_panel({-1, -1, 1, 1, 0.5F, 1});
    VK(vkCmdDrawIndexedIndirect)(commands_, arguments_.handle, 16, 1, 0);
    place_panel({-1, 0, 1, 1, 0.875F, 0.5F});
    VK(vkCmdDrawIndexed)(commands_, 6, 1, 0, 0, 0);
    end_pass();
  }

  Context& context_;
  VkBufferUsageFlags any_use_;
  Buffer motes_ = context_.buffer(256);
  Buffer arguments_ = context_.buffer(12, any_use_);
  Buffer picture_ = context_.buffer(size_t{side} * side);
  Image colour_;
  Image depth_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = context_.commands();
};

}  // namespace

void run_textured_scene(const Options& options) {
  VkPhysicalDeviceVulkan12Features second{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .shaderSampledImageArrayNonUniformIndexing = VK_TRUE,
      .descriptorBindingPartiallyBound = VK_TRUE,
      .runtimeDescriptorArray = VK_TRUE,
      .bufferDeviceAddress = options.has_addresses ? VK_TRUE : VK_FALSE};
  VkPhysicalDeviceVulkan13Features third{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
      .pNext = &second,
      .subgroupSizeControl = VK_TRUE,
      .dynamicRendering = VK_TRUE,
      .maintenance4 = VK_TRUE};
  Context context(options.loader, options.folder, {}, &third);
  TexturedScene scene(context, options.has_addresses);
  for (unsigned frame = 0; frame < options.frames; ++frame) {
    const RenderDocFrame captured(frame == 1);
    scene.run_frame();
  }
}

}  // namespace application
