// A frame of compute work alone: each `*.comp.spv` of the folder in the order of their names, under
// a marker, with a workgroup for every 8x8 pixels. Each reads the picture that the one before
// wrote. The first submission prepares, and each later one is a frame.
#include <array>
#include <filesystem>
#include <set>

#include "context.hpp"
#include "renderdoc_frame.hpp"

namespace application {
namespace {

/// One for each direction between the two pictures.
std::array<VkDescriptorSet, 2> bind_chain(Context& context, VkDescriptorSetLayout layout,
                                          VkExtent2D extent) {
  VkCommandBuffer setup = context.commands();
  begin(setup);
  const auto picture = [&] {
    return context
        .texture(setup, VK_FORMAT_R16G16B16A16_SFLOAT, extent, 1,
                 VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT)
        .view;
  };
  const std::array views = {picture(), picture()};
  const VkDescriptorBufferInfo values{
      context.buffer(size_t{4} * extent.width * extent.height, 0, false).handle, 0, VK_WHOLE_SIZE};
  VK(vkCmdFillBuffer)(setup, values.buffer, 0, VK_WHOLE_SIZE, 0);
  barrier(setup);
  check(VK(vkEndCommandBuffer)(setup));
  context.run(setup);
  VkSampler sampler = context.make(VK(vkCreateSampler), VK(vkDestroySampler),
                                   {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                    .magFilter = VK_FILTER_LINEAR,
                                    .minFilter = VK_FILTER_LINEAR,
                                    .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                    .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE});
  const std::array sets = {context.descriptor_set(layout), context.descriptor_set(layout)};
  for (size_t index = 0; index < sets.size(); ++index) {
    const VkDescriptorImageInfo source{sampler, views.at(index), VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorImageInfo result{VK_NULL_HANDLE, views.at(1 - index),
                                       VK_IMAGE_LAYOUT_GENERAL};
    const auto type = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    const std::array<VkWriteDescriptorSet, 3> writes = {
        {{type, nullptr, sets.at(index), 0, 0, 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
          &source},
         {type, nullptr, sets.at(index), 1, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, &result},
         {type, nullptr, sets.at(index), 2, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, nullptr,
          &values}}};
    VK(vkUpdateDescriptorSets)(context.device, writes.size(), writes.data(), 0, nullptr);
  }
  return sets;
}

}  // namespace

void run_chain_scene(const Options& options) {
  Context context(options.loader, options.folder, {}, nullptr);
  const VkExtent2D extent = options.is_large ? VkExtent2D{1920, 1080} : VkExtent2D{side, side};
  const std::array<VkDescriptorSetLayoutBinding, 3> bindings = {
      {{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
       {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT},
       {2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};
  VkDescriptorSetLayout set =
      context.make(VK(vkCreateDescriptorSetLayout), VK(vkDestroyDescriptorSetLayout),
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                    bindings.size(), bindings.data()});
  VkPipelineLayout layout = context.layout_with({&set, 1});
  const std::array sets = bind_chain(context, set, extent);
  std::set<std::filesystem::path> names;
  for (const auto& file : std::filesystem::directory_iterator(options.folder)) {
    if (file.path().string().ends_with(".comp.spv")) {
      names.insert(file.path().stem());
    }
  }
  VkCommandBuffer commands = context.commands();
  begin(commands);
  size_t step = 0;
  for (const std::filesystem::path& name : names) {
    begin_marker(commands, name.stem().c_str());
    VK(vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                          context.compute_pipeline(name, layout));
    VK(vkCmdBindDescriptorSets)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
                                &sets.at(step++ % 2), 0, nullptr);
    VK(vkCmdDispatch)(commands, extent.width / 8, extent.height / 8, 1);
    end_marker(commands);
    barrier(commands);
  }
  check(VK(vkEndCommandBuffer)(commands));
  for (unsigned frame = 0; frame < options.frames; ++frame) {
    const RenderDocFrame captured(frame == 1);
    context.run(commands);
  }
}

}  // namespace application
