// The application's pipelines and what they were made of, kept until a chosen frame uses them.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "programs/layer/writer.hpp"

namespace shaderlens::layer {

struct ShaderModule {
  /// A hash of the code.
  uint64_t id = 0;
  std::string code;
};

/// In the copy of its description, modules and libraries have their ids in place of handles.
struct Pipeline {
  uint64_t id = 0;
  std::string name;
  Arena arena;
  /// At most one is set. None is for a shader object, or for a set of them.
  VkGraphicsPipelineCreateInfo* graphics = nullptr;
  VkComputePipelineCreateInfo* compute = nullptr;
  VkRayTracingPipelineCreateInfoKHR* rays = nullptr;
  std::span<VkPipelineShaderStageCreateInfo> stages;
  /// One for each stage; null where the application gave no SPIR-V.
  std::vector<std::shared_ptr<const ShaderModule>> modules;
  std::vector<std::shared_ptr<const Pipeline>> libraries;
  /// At its first recorded draw, as JSON. Only the recorder touches it.
  mutable std::string dynamic_state;
};

struct Subpass {
  uint32_t view_mask = 0;
  bool has_colour = false;
  bool has_depth = false;
};

struct UpdateTemplate {
  std::vector<VkDescriptorUpdateTemplateEntry> entries;
  VkPipelineBindPoint point{};
};

/// For each attachment of a render pass: that of its colour or depth, and that of its stencil.
using FinalLayouts = std::vector<std::array<VkImageLayout, 2>>;

/// Where descriptions of objects go, each once.
struct ObjectSink {
  std::function<void(Json, std::string_view)> write;
  std::set<std::pair<std::string_view, uint64_t>> written;
};

/// Any thread may call it.
class Objects {
 public:
  void add(VkSampler handle, const VkSamplerCreateInfo& info);
  void add(VkShaderModule handle, const VkShaderModuleCreateInfo& info);
  void add_pipeline(VkPipeline handle, const VkGraphicsPipelineCreateInfo& info);
  void add_pipeline(VkPipeline handle, const VkComputePipelineCreateInfo& info);
  void add_pipeline(VkPipeline handle, const VkRayTracingPipelineCreateInfoKHR& info);
  void add_shader(VkShaderEXT handle, const VkShaderCreateInfoEXT& info);
  void add(VkDescriptorSetLayout handle, const VkDescriptorSetLayoutCreateInfo& info);
  void add(VkPipelineLayout handle, const VkPipelineLayoutCreateInfo& info);
  void add(VkRenderPass handle, const VkRenderPassCreateInfo& info);
  void add(VkRenderPass handle, const VkRenderPassCreateInfo2& info);
  void add(VkDescriptorUpdateTemplate handle, const VkDescriptorUpdateTemplateCreateInfo& info);
  void add(VkQueryPool handle, const VkQueryPoolCreateInfo& info);

  void remove(VkSampler handle);
  void remove(VkShaderModule handle);
  void remove(VkPipeline handle);
  void remove(VkShaderEXT handle);
  void name_pipeline(VkPipeline handle, const char* name);

  /// Layouts, templates and render passes may go before what was made with them, but to make that
  /// again we need them. So they are destroyed only by release(), or at once if that is past.
  void destroy_later(std::function<void()> destroy);
  void release();

  /// These give null or the default for a handle that is not known.
  std::shared_ptr<const Pipeline> pipeline_of(VkPipeline handle);
  std::shared_ptr<const Pipeline> pipeline_of(
      const std::map<VkShaderStageFlagBits, VkShaderEXT>& bound);
  Subpass subpass_of(VkRenderPass handle, uint32_t index);
  UpdateTemplate template_of(VkDescriptorUpdateTemplate handle);
  Json sampler_of(VkSampler handle);
  FinalLayouts final_layouts_of(VkRenderPass handle);
  /// The length of each binding.
  std::shared_ptr<const std::map<uint32_t, uint32_t>> bindings_of(VkDescriptorSetLayout handle);
  bool holds_statistics(VkQueryPool handle);

  /// Writes the pipeline and all that it refers to, as far as that has not been done.
  void write(const Pipeline& pipeline, ObjectSink& sink);

  /// The same for a `layout`, a `set_layout` or a `render_pass`.
  using Key = std::pair<std::string_view, uint64_t>;
  void write_described(Key key, ObjectSink& sink);

 private:
  struct Described {
    std::string text;
    std::vector<Key> parts;
  };

  struct Tables {
    std::map<VkShaderModule, std::shared_ptr<const ShaderModule>> modules;
    std::map<uint64_t, std::weak_ptr<const ShaderModule>> modules_by_id;
    std::map<VkPipeline, std::shared_ptr<Pipeline>> pipelines;
    std::map<VkShaderEXT, std::shared_ptr<Pipeline>> shaders;
    std::map<std::vector<uint64_t>, std::shared_ptr<Pipeline>> shader_sets;
    std::map<Key, Described> described;
    std::map<VkRenderPass, std::vector<Subpass>> subpasses;
    std::map<VkDescriptorUpdateTemplate, UpdateTemplate> templates;
    std::map<VkSampler, Json> samplers;
    std::map<VkRenderPass, FinalLayouts> final_layouts;
    std::map<VkDescriptorSetLayout, std::shared_ptr<const std::map<uint32_t, uint32_t>>> bindings;
    std::map<VkQueryPool, VkQueryType> query_types;
    std::vector<std::function<void()>> destructions;
  };

  template <typename Info>
  void add_pass(VkRenderPass handle, const Info& info, std::vector<Subpass> subpasses);
  void add_described(Key key, const Json& info, std::vector<Key> parts = {});
  std::shared_ptr<const ShaderModule> share_module(const void* code, size_t bytes);
  void take_stages(Pipeline& pipeline, const VkPipelineShaderStageCreateInfo* stages, size_t count);
  void take_libraries(Pipeline& pipeline, const VkPipelineLibraryCreateInfoKHR* libraries);
  std::shared_ptr<Pipeline> new_pipeline();

  std::recursive_mutex mutex_;
  Tables tables_;
  uint64_t pipelines_made_ = 0;
  bool is_released_ = false;
};

/// A handle, or one of our ids in its place, as a number and back.
template <typename Handle>
uint64_t number_of(Handle handle) {
  return std::bit_cast<uint64_t>(handle);
}

template <typename Handle>
Handle handle_of(uint64_t number) {
  return std::bit_cast<Handle>(number);
}

}  // namespace shaderlens::layer
