// What the worker does with a job, in order. Each step throws Error if it fails.
#pragma once

#include <vector>

#include "model/job.hpp"
#include "programs/worker/gpu.hpp"

namespace shaderlens {

/// The depth format that an application would use on this device if it wanted that one.
VkFormat depth_format_for(const Gpu& gpu, VkFormat wanted);

void check_limits(const Gpu& gpu, const Job& job);

struct Subpass {
  VkRenderPass pass = VK_NULL_HANDLE;
  uint32_t index = 0;
};

/// A subpass with the state's attachments, after one that writes its inputs if that is asked for.
Subpass create_render_pass(const Gpu& gpu, const PipelineState& state);

VkSampler create_sampler(const Gpu& gpu, const Sampler& sampler);

struct Layout {
  VkPipelineLayout handle = VK_NULL_HANDLE;
  std::vector<VkDescriptorSetLayout> sets;
};

Layout create_layout(const Gpu& gpu, const Job& job);

/// What every kind of pipeline is made of.
struct PipelineParts {
  /// The chain of structures that extends its description.
  const void* options = nullptr;
  /// The head of that chain, on a device that reports its executables.
  const VkPipelineCreateFlags2CreateInfo* flags = nullptr;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
};

VkResult create_graphics(const Gpu& gpu, const PipelineState& state, const PipelineParts& parts,
                         VkPipeline& pipeline);
VkResult create_ray_tracing(const Gpu& gpu, const PipelineParts& parts, VkPipeline& pipeline);

VkPipeline create_pipeline(const Gpu& gpu, const Job& job);

std::vector<Executable> read_executables(const Gpu& gpu, VkPipeline pipeline,
                                         bool keep_intermediates);

}  // namespace shaderlens
