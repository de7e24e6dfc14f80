// A pipeline with a scene's resources bound to it.
#pragma once

#include "programs/runner/resources.hpp"

namespace shaderlens::runner {

class Program {
 public:
  /// `job` is the scene's own, or one that has a further descriptor, which `record` is bound to.
  Program(const OpenDevice& device, const Scene& scene, Resources& resources, const Job& job,
          const Buffer* record = nullptr);

  /// For an earlier step of a replay. `pipeline` is that of the scene's job, or null.
  Program(const OpenDevice& device, const Scene& scene, Resources& resources,
          const ReplayStep& step, VkPipeline pipeline);

  /// Puts the resources back as they were, and zeros the record after its first word.
  void reset(VkCommandBuffer commands) const;

  /// The dispatch, or the render pass with its draw.
  void work(VkCommandBuffer commands) const;

  [[nodiscard]] bool is_dispatch() const { return scene_.is_dispatch(); }
  [[nodiscard]] bool is_replayed() const { return scene_.replay != nullptr; }
  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] VkPipeline pipeline() const { return pipeline_; }

  /// What the record starts with.
  uint32_t first_word = 0;

 private:
  void set_up();
  void allocate_sets(const std::vector<VkDescriptorSetLayout>& layouts);
  void bind_input(uint32_t index) const;
  void create_framebuffer();
  void bind(VkCommandBuffer commands) const;
  void draw_made_up(VkCommandBuffer commands) const;

  const Gpu& gpu_;
  const Scene& scene_;
  Resources& resources_;
  const Job& job_;
  const Buffer* record_ = nullptr;
  /// Null if the draw or dispatch is made up.
  const ReplayStep* step_;
  VkPipeline pipeline_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  std::vector<VkDescriptorSet> sets_;
  std::vector<uint32_t> dynamic_offsets_;
  VkRect2D area_{};
  VkRenderPass pass_ = VK_NULL_HANDLE;
  VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
};

/// Checks the job against the device's limits first, and throws Error if it passes one.
VkPipeline create_checked_pipeline(const Gpu& gpu, Job job);

}  // namespace shaderlens::runner
