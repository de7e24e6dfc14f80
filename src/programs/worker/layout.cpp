#include <algorithm>
#include <deque>

#include "programs/worker/steps.hpp"

namespace shaderlens {

VkSampler create_sampler(const Gpu& gpu, const Sampler& sampler) {
  const VkSamplerReductionModeCreateInfo reduction{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
      .reductionMode = sampler.reduction};
  const VkSamplerCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .pNext = &reduction,
      .magFilter = sampler.magnify,
      .minFilter = sampler.minify,
      .mipmapMode = sampler.between_levels,
      .addressModeU = sampler.address[0],
      .addressModeV = sampler.address[1],
      .addressModeW = sampler.address[2],
      .mipLodBias = sampler.level_bias,
      .anisotropyEnable = sampler.anisotropy > 0 ? VK_TRUE : VK_FALSE,
      .maxAnisotropy = sampler.anisotropy,
      .compareEnable = sampler.compares ? VK_TRUE : VK_FALSE,
      .compareOp = sampler.comparison,
      .minLod = sampler.first_level,
      .maxLod = sampler.last_level,
      .borderColor = sampler.border,
      .unnormalizedCoordinates = sampler.is_unnormalised ? VK_TRUE : VK_FALSE};
  VkSampler handle = VK_NULL_HANDLE;
  check(VULKAN(gpu, vkCreateSampler)(gpu.device, &info, nullptr, &handle), "making a sampler");
  return handle;
}

Layout create_layout(const Gpu& gpu, const Job& job) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  std::deque<std::vector<VkSampler>> samplers;
  for (const Descriptor& descriptor : job.state.descriptors) {
    std::vector<VkSampler>& own = samplers.emplace_back();
    for (const Sampler& sampler : descriptor.immutable_samplers) {
      own.push_back(create_sampler(gpu, sampler));
    }
    sets.resize(std::max<size_t>(sets.size(), descriptor.set + 1));
    sets[descriptor.set].push_back({descriptor.binding, descriptor.type, descriptor.count,
                                    descriptor.stages, own.empty() ? nullptr : own.data()});
  }
  std::vector<VkDescriptorSetLayout> set_layouts;
  // A mutable descriptor is a place in Direct3D's heap of views.
  static constexpr std::array view_types = {
      VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,        VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
      VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
      VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,       VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
  const VkMutableDescriptorTypeListEXT views{view_types.size(), view_types.data()};
  const VkMutableDescriptorTypeCreateInfoEXT heap{
      .sType = VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT,
      .mutableDescriptorTypeListCount = 1,
      .pMutableDescriptorTypeLists = &views};
  for (const auto& bindings : sets) {
    const bool is_heap =
        bindings.size() == 1 && bindings.front().descriptorType == VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
    const VkDescriptorSetLayoutCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .pNext = is_heap ? &heap : nullptr,
        .bindingCount = count_of(bindings),
        .pBindings = bindings.data()};
    check(VULKAN(gpu, vkCreateDescriptorSetLayout)(gpu.device, &info, nullptr,
                                                   &set_layouts.emplace_back()),
          "making a descriptor set layout");
  }
  VkPushConstantRange push{.size = job.state.push_constant_bytes};
  for (const StageCode& stage : job.stages) {
    push.stageFlags |= stage.stage;
  }
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = count_of(set_layouts),
                                        .pSetLayouts = set_layouts.data(),
                                        .pushConstantRangeCount = push.size == 0 ? 0U : 1U,
                                        .pPushConstantRanges = &push};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  check(VULKAN(gpu, vkCreatePipelineLayout)(gpu.device, &info, nullptr, &layout),
        "making the pipeline layout");
  return {layout, set_layouts};
}

}  // namespace shaderlens
