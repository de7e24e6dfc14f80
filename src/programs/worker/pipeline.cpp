#include <deque>

#include "programs/worker/steps.hpp"

namespace shaderlens {
namespace {

VkShaderModule create_module(const Gpu& gpu, const StageCode& stage) {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = stage.spirv.size() * sizeof(uint32_t),
                                      .pCode = stage.spirv.data()};
  VkShaderModule module = VK_NULL_HANDLE;
  check(VULKAN(gpu, vkCreateShaderModule)(gpu.device, &info, nullptr, &module),
        "making a shader module");
  return module;
}

VkResult create_compute(const Gpu& gpu, const PipelineParts& parts, VkPipeline& pipeline) {
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .pNext = parts.options,
                                         .stage = parts.stages.front(),
                                         .layout = parts.layout};
  return VULKAN(gpu, vkCreateComputePipelines)(gpu.device, {}, 1, &info, nullptr, &pipeline);
}

}  // namespace

VkPipeline create_pipeline(const Gpu& gpu, const Job& job) {
  const PipelineState& state = job.state;
  const VkPipelineRobustnessCreateInfo robustness{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO,
      .storageBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2,
      .uniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2,
      .vertexInputs = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2,
      .images = VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_ROBUST_IMAGE_ACCESS_2};
  const VkPipelineCreateFlags2CreateInfo flags{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO,
      .pNext = state.robust_access ? &robustness : nullptr,
      .flags = VK_PIPELINE_CREATE_2_CAPTURE_STATISTICS_BIT_KHR |
               VK_PIPELINE_CREATE_2_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR |
               (state.descriptor_heap ? VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT : 0)};
  std::deque<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo> wave_sizes;
  PipelineParts parts{
      .options = gpu.reports_executables ? &flags : flags.pNext,
      .flags = &flags,
      .layout = state.descriptor_heap ? VK_NULL_HANDLE : create_layout(gpu, job).handle};
  for (const StageCode& stage : job.stages) {
    const auto& waves = wave_sizes.emplace_back(
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr,
        state.wave_size_of(stage.stage));
    parts.stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                            .pNext = waves.requiredSubgroupSize == 0 ? nullptr : &waves,
                            .stage = stage.stage,
                            .module = create_module(gpu, stage),
                            .pName = stage.entry.c_str()});
  }
  VkPipeline pipeline = VK_NULL_HANDLE;
  VkResult result = VK_SUCCESS;
  if (job.device_kind() == DeviceKind::Rays) {
    result = create_ray_tracing(gpu, parts, pipeline);
  } else if (job.stages.front().stage == VK_SHADER_STAGE_COMPUTE_BIT) {
    result = create_compute(gpu, parts, pipeline);
  } else {
    result = create_graphics(gpu, state, parts, pipeline);
  }
  check(result, "compiling the pipeline");
  return pipeline;
}

}  // namespace shaderlens
