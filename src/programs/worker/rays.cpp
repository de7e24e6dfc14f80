// Every shader gets a group of its own, except that the first intersection, any-hit and closest-hit
// shaders share one, as do the second ones, and so on.
//
// A driver may inline all shaders of a whole pipeline into one, and fold away what a missing shader
// would have done. So a pipeline that lacks a ray generation shader, or has nothing else, is
// compiled as a library, whose shaders must work with any others.
#include <algorithm>
#include <map>

#include "programs/worker/steps.hpp"

namespace shaderlens {

VkResult create_ray_tracing(const Gpu& gpu, const PipelineParts& parts, VkPipeline& pipeline) {
  using Group = VkRayTracingShaderGroupCreateInfoKHR;
  constexpr Group empty{.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                        .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
                        .generalShader = VK_SHADER_UNUSED_KHR,
                        .closestHitShader = VK_SHADER_UNUSED_KHR,
                        .anyHitShader = VK_SHADER_UNUSED_KHR,
                        .intersectionShader = VK_SHADER_UNUSED_KHR};
  std::vector<Group> groups;
  std::vector<Group> hit_groups;
  std::map<VkShaderStageFlagBits, size_t> placed;
  for (uint32_t index = 0; index < parts.stages.size(); ++index) {
    const VkShaderStageFlagBits stage = parts.stages[index].stage;
    const auto next_hit_group = [&]() -> Group& {
      hit_groups.resize(std::max(hit_groups.size(), ++placed[stage]), empty);
      return hit_groups[placed[stage] - 1];
    };
    if (stage == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR) {
      next_hit_group().closestHitShader = index;
    } else if (stage == VK_SHADER_STAGE_ANY_HIT_BIT_KHR) {
      next_hit_group().anyHitShader = index;
    } else if (stage == VK_SHADER_STAGE_INTERSECTION_BIT_KHR) {
      Group& group = next_hit_group();
      group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
      group.intersectionShader = index;
    } else {
      Group& group = groups.emplace_back(empty);
      group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR;
      group.generalShader = index;
    }
  }
  groups.insert(groups.end(), hit_groups.begin(), hit_groups.end());
  const auto generators = std::ranges::count(parts.stages, VK_SHADER_STAGE_RAYGEN_BIT_KHR,
                                             &VkPipelineShaderStageCreateInfo::stage);
  const bool is_library = generators == 0 || generators == std::ssize(parts.stages);
  VkPipelineCreateFlags2CreateInfo flags = *parts.flags;
  flags.flags |= is_library ? VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR : 0;
  // The drivers raise these to what the shaders have.
  const VkRayTracingPipelineInterfaceCreateInfoKHR interface{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR};
  const VkRayTracingPipelineCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .pNext = &flags,
      .stageCount = count_of(parts.stages),
      .pStages = parts.stages.data(),
      .groupCount = count_of(groups),
      .pGroups = groups.data(),
      .maxPipelineRayRecursionDepth = 2,
      .pLibraryInterface = is_library ? &interface : nullptr,
      .layout = parts.layout};
  return VULKAN(gpu, vkCreateRayTracingPipelinesKHR)(gpu.device, {}, {}, 1, &info, nullptr,
                                                     &pipeline);
}

}  // namespace shaderlens
