#include "programs/layer/objects.hpp"

#include <algorithm>

#include "features/capture/format.hpp"
#include "programs/layer/graphics_state.hpp"

namespace shaderlens::layer {
namespace {

template <typename Map>
Map::mapped_type value_or_default(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? typename Map::mapped_type() : found->second;
}

template <typename Description>
Subpass use_of(const Description& subpass, uint32_t view_mask) {
  const auto is_used = [](const auto& each) { return each.attachment != VK_ATTACHMENT_UNUSED; };
  return {view_mask,
          std::ranges::any_of(std::span(subpass.pColorAttachments, subpass.colorAttachmentCount),
                              is_used),
          subpass.pDepthStencilAttachment != nullptr && is_used(*subpass.pDepthStencilAttachment)};
}

/// The copy has no pointers that Vulkan ignores.
template <typename Info>
Json describe_whole(const Info& info) {
  Arena arena;
  return describe(*own_array(arena, &info, 1));
}

Json describe_pipeline(const Pipeline& pipeline) {
  if (pipeline.graphics != nullptr) {
    return describe(*pipeline.graphics);
  }
  if (pipeline.compute != nullptr) {
    return describe(*pipeline.compute);
  }
  if (pipeline.rays != nullptr) {
    return describe(*pipeline.rays);
  }
  Json stages = Json::array();
  for (const auto& shader : pipeline.libraries) {
    stages.push_back(describe(shader->stages.front()));
  }
  return {{"pStages", stages}};
}

}  // namespace

std::shared_ptr<const ShaderModule> Objects::share_module(const void* code, size_t bytes) {
  const std::string_view text(static_cast<const char*>(code), bytes);
  const uint64_t id = recording::hash_bytes(text);
  std::shared_ptr<const ShaderModule> module = tables_.modules_by_id[id].lock();
  if (!module) {
    module = std::make_shared<ShaderModule>(id, std::string(text));
    tables_.modules_by_id[id] = module;
  }
  return module;
}

void Objects::add(VkShaderModule handle, const VkShaderModuleCreateInfo& info) {
  const std::scoped_lock lock(mutex_);
  tables_.modules[handle] = share_module(info.pCode, info.codeSize);
}

std::shared_ptr<Pipeline> Objects::new_pipeline() {
  auto pipeline = std::make_shared<Pipeline>();
  pipeline->id = ++pipelines_made_;
  return pipeline;
}

void Objects::take_stages(Pipeline& pipeline, const VkPipelineShaderStageCreateInfo* stages,
                          size_t count) {
  pipeline.stages = {const_cast<VkPipelineShaderStageCreateInfo*>(stages), count};
  for (VkPipelineShaderStageCreateInfo& stage : pipeline.stages) {
    const auto* inside = find_link<VkShaderModuleCreateInfo>(
        stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const auto& module =
        pipeline.modules.emplace_back(stage.module == VK_NULL_HANDLE && inside != nullptr
                                          ? share_module(inside->pCode, inside->codeSize)
                                          : value_or_default(tables_.modules, stage.module));
    remove_links(&stage, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    stage.module = handle_of<VkShaderModule>(module ? module->id : 0);
  }
}

void Objects::take_libraries(Pipeline& pipeline, const VkPipelineLibraryCreateInfoKHR* libraries) {
  if (libraries == nullptr) {
    return;
  }
  for (VkPipeline& handle :
       std::span(const_cast<VkPipeline*>(libraries->pLibraries), libraries->libraryCount)) {
    const std::shared_ptr<const Pipeline> library = value_or_default(tables_.pipelines, handle);
    handle = handle_of<VkPipeline>(library ? library->id : 0);
    if (library) {
      pipeline.libraries.push_back(library);
    } else {
      pipeline.arena.is_whole = false;
    }
  }
}

void Objects::add_pipeline(VkPipeline handle, const VkGraphicsPipelineCreateInfo& info) {
  const std::scoped_lock lock(mutex_);
  Pipeline& pipeline = *(tables_.pipelines[handle] = new_pipeline());
  pipeline.graphics =
      own_graphics_state(pipeline.arena, info, subpass_of(info.renderPass, info.subpass));
  take_stages(pipeline, pipeline.graphics->pStages, pipeline.graphics->stageCount);
  take_libraries(pipeline,
                 find_link<VkPipelineLibraryCreateInfoKHR>(
                     pipeline.graphics->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR));
}

void Objects::add_pipeline(VkPipeline handle, const VkComputePipelineCreateInfo& info) {
  const std::scoped_lock lock(mutex_);
  Pipeline& pipeline = *(tables_.pipelines[handle] = new_pipeline());
  pipeline.compute = own_array(pipeline.arena, &info, 1);
  take_stages(pipeline, &pipeline.compute->stage, 1);
}

void Objects::add_pipeline(VkPipeline handle, const VkRayTracingPipelineCreateInfoKHR& info) {
  const std::scoped_lock lock(mutex_);
  Pipeline& pipeline = *(tables_.pipelines[handle] = new_pipeline());
  pipeline.rays = own_array(pipeline.arena, &info, 1);
  take_stages(pipeline, pipeline.rays->pStages, pipeline.rays->stageCount);
  take_libraries(pipeline, pipeline.rays->pLibraryInfo);
}

void Objects::add_shader(VkShaderEXT handle, const VkShaderCreateInfoEXT& info) {
  const std::scoped_lock lock(mutex_);
  Pipeline& shader = *(tables_.shaders[handle] = new_pipeline());
  const bool is_spirv = info.codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT;
  shader.modules.push_back(is_spirv ? share_module(info.pCode, info.codeSize) : nullptr);
  const VkPipelineShaderStageCreateInfo stage{
      .pNext = info.pNext,
      .stage = info.stage,
      .module = handle_of<VkShaderModule>(is_spirv ? shader.modules.front()->id : 0),
      .pName = is_spirv ? info.pName : "",
      .pSpecializationInfo = info.pSpecializationInfo};
  shader.stages = {own_array(shader.arena, &stage, 1), 1};
}

void Objects::add_described(Key key, const Json& info, std::vector<Key> parts) {
  const std::scoped_lock lock(mutex_);
  tables_.described[key] = {to_text(info), std::move(parts)};
}

void Objects::add(VkSampler handle, const VkSamplerCreateInfo& info) {
  const std::scoped_lock lock(mutex_);
  tables_.samplers[handle] = describe(info);
}

/// An immutable sampler may be destroyed before the layout is used, so its description goes along.
void Objects::add(VkDescriptorSetLayout handle, const VkDescriptorSetLayoutCreateInfo& info) {
  Json described = describe_whole(info);
  std::map<uint32_t, uint32_t> lengths;
  for (uint32_t index = 0; index < info.bindingCount; ++index) {
    lengths[info.pBindings[index].binding] = info.pBindings[index].descriptorCount;
    Json& binding = described["pBindings"][index];
    for (const Json& sampler : binding.value("pImmutableSamplers", Json::array())) {
      binding["samplers"].push_back(sampler_of(handle_of<VkSampler>(sampler)));
    }
  }
  add_described({"set_layout", number_of(handle)}, described);
  const std::scoped_lock lock(mutex_);
  tables_.bindings[handle] =
      std::make_shared<const std::map<uint32_t, uint32_t>>(std::move(lengths));
}

template <typename Info>
void Objects::add_pass(VkRenderPass handle, const Info& info, std::vector<Subpass> subpasses) {
  add_described({"render_pass", number_of(handle)}, describe_whole(info));
  FinalLayouts layouts;
  for (const auto& attachment : std::span(info.pAttachments, info.attachmentCount)) {
    layouts.push_back({attachment.finalLayout, attachment.finalLayout});
    if constexpr (requires { attachment.pNext; }) {
      if (const auto* stencil = find_link<VkAttachmentDescriptionStencilLayout>(
              attachment.pNext, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT)) {
        layouts.back().back() = stencil->stencilFinalLayout;
      }
    }
  }
  const std::scoped_lock lock(mutex_);
  tables_.subpasses[handle] = std::move(subpasses);
  tables_.final_layouts[handle] = std::move(layouts);
}

void Objects::add(VkPipelineLayout handle, const VkPipelineLayoutCreateInfo& info) {
  std::vector<Key> sets;
  for (VkDescriptorSetLayout set : std::span(info.pSetLayouts, info.setLayoutCount)) {
    sets.emplace_back("set_layout", number_of(set));
  }
  add_described({"layout", number_of(handle)}, describe_whole(info), std::move(sets));
}

void Objects::add(VkRenderPass handle, const VkRenderPassCreateInfo& info) {
  const auto* views = find_link<VkRenderPassMultiviewCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  std::vector<Subpass> subpasses;
  for (uint32_t index = 0; index < info.subpassCount; ++index) {
    const bool has_views = views != nullptr && index < views->subpassCount;
    subpasses.push_back(use_of(info.pSubpasses[index], has_views ? views->pViewMasks[index] : 0));
  }
  add_pass(handle, info, std::move(subpasses));
}

void Objects::add(VkRenderPass handle, const VkRenderPassCreateInfo2& info) {
  std::vector<Subpass> subpasses;
  for (const VkSubpassDescription2& subpass : std::span(info.pSubpasses, info.subpassCount)) {
    subpasses.push_back(use_of(subpass, subpass.viewMask));
  }
  add_pass(handle, info, std::move(subpasses));
}

void Objects::add(VkDescriptorUpdateTemplate handle,
                  const VkDescriptorUpdateTemplateCreateInfo& info) {
  const std::scoped_lock lock(mutex_);
  tables_.templates[handle] = {{info.pDescriptorUpdateEntries,
                                info.pDescriptorUpdateEntries + info.descriptorUpdateEntryCount},
                               info.pipelineBindPoint};
}

void Objects::add(VkQueryPool handle, const VkQueryPoolCreateInfo& info) {
  const std::scoped_lock lock(mutex_);
  tables_.query_types[handle] = info.queryType;
}

void Objects::remove(VkSampler handle) {
  const std::scoped_lock lock(mutex_);
  tables_.samplers.erase(handle);
}

void Objects::remove(VkShaderModule handle) {
  const std::scoped_lock lock(mutex_);
  tables_.modules.erase(handle);
}

void Objects::remove(VkPipeline handle) {
  const std::scoped_lock lock(mutex_);
  tables_.pipelines.erase(handle);
}

void Objects::remove(VkShaderEXT handle) {
  const std::scoped_lock lock(mutex_);
  tables_.shaders.erase(handle);
}

void Objects::name_pipeline(VkPipeline handle, const char* name) {
  const std::scoped_lock lock(mutex_);
  if (const std::shared_ptr<Pipeline> pipeline = value_or_default(tables_.pipelines, handle)) {
    pipeline->name = name == nullptr ? "" : name;
  }
}

void Objects::destroy_later(std::function<void()> destroy) {
  const std::scoped_lock lock(mutex_);
  if (is_released_) {
    destroy();
  } else {
    tables_.destructions.push_back(std::move(destroy));
  }
}

void Objects::release() {
  const std::scoped_lock lock(mutex_);
  for (const std::function<void()>& destroy : tables_.destructions) {
    destroy();
  }
  tables_ = {};
  is_released_ = true;
}

std::shared_ptr<const Pipeline> Objects::pipeline_of(VkPipeline handle) {
  const std::scoped_lock lock(mutex_);
  return value_or_default(tables_.pipelines, handle);
}

std::shared_ptr<const Pipeline> Objects::pipeline_of(
    const std::map<VkShaderStageFlagBits, VkShaderEXT>& bound) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<const Pipeline>> shaders;
  std::vector<uint64_t> ids;
  for (const auto& [stage, handle] : bound) {
    if (const std::shared_ptr<Pipeline> shader = value_or_default(tables_.shaders, handle)) {
      shaders.push_back(shader);
      ids.push_back(shader->id);
    }
  }
  if (ids.empty()) {
    return nullptr;
  }
  std::shared_ptr<Pipeline>& set = tables_.shader_sets[ids];
  if (!set) {
    set = new_pipeline();
    set->libraries = std::move(shaders);
  }
  return set;
}

Subpass Objects::subpass_of(VkRenderPass handle, uint32_t index) {
  const std::scoped_lock lock(mutex_);
  const std::vector<Subpass> subpasses = value_or_default(tables_.subpasses, handle);
  return index < subpasses.size() ? subpasses[index] : Subpass();
}

Json Objects::sampler_of(VkSampler handle) {
  const std::scoped_lock lock(mutex_);
  return value_or_default(tables_.samplers, handle);
}

FinalLayouts Objects::final_layouts_of(VkRenderPass handle) {
  const std::scoped_lock lock(mutex_);
  return value_or_default(tables_.final_layouts, handle);
}

std::shared_ptr<const std::map<uint32_t, uint32_t>> Objects::bindings_of(
    VkDescriptorSetLayout handle) {
  const std::scoped_lock lock(mutex_);
  return value_or_default(tables_.bindings, handle);
}

UpdateTemplate Objects::template_of(VkDescriptorUpdateTemplate handle) {
  const std::scoped_lock lock(mutex_);
  return value_or_default(tables_.templates, handle);
}

bool Objects::holds_statistics(VkQueryPool handle) {
  const std::scoped_lock lock(mutex_);
  return value_or_default(tables_.query_types, handle) == VK_QUERY_TYPE_PIPELINE_STATISTICS;
}

// NOLINTNEXTLINE(misc-no-recursion): two deep at most.
void Objects::write_described(Key key, ObjectSink& sink) {
  const std::scoped_lock lock(mutex_);
  const auto found = tables_.described.find(key);
  if (found == tables_.described.end() || !sink.written.insert(key).second) {
    return;
  }
  for (const Key& part : found->second.parts) {
    write_described(part, sink);
  }
  sink.write({{"kind", key.first}, {"id", key.second}}, found->second.text);
}

// NOLINTNEXTLINE(misc-no-recursion): a library is older than what links it.
void Objects::write(const Pipeline& pipeline, ObjectSink& sink) {
  const std::scoped_lock lock(mutex_);
  if (!sink.written.emplace("pipeline", pipeline.id).second) {
    return;
  }
  for (const auto& module : pipeline.modules) {
    if (module && sink.written.emplace("module", module->id).second) {
      sink.write({{"kind", "module"}, {"id", module->id}}, module->code);
    }
  }
  for (const auto& library : pipeline.libraries) {
    write(*library, sink);
  }
  const Json info = describe_pipeline(pipeline);
  write_described({"layout", info.value("layout", uint64_t{0})}, sink);
  write_described({"render_pass", info.value("renderPass", uint64_t{0})}, sink);
  if (!pipeline.dynamic_state.empty()) {
    sink.write({{"kind", "dynamic_state"}, {"id", pipeline.id}}, pipeline.dynamic_state);
  }
  sink.write({{"kind", "pipeline"}, {"id", pipeline.id}, {"name", pipeline.name}}, to_text(info));
}

}  // namespace shaderlens::layer
