// vkd3d-proton has a set for the heap of samplers, and two over the heap of views: one for images
// and typed buffers, and one for raw and constant buffers. A fourth has what is bound directly.
// DXVK has a set for the fragment shader, and one for the other stages.
#include <algorithm>

#include "compile/direct3d/jobs.hpp"
#include "compile/direct3d/root_buffers.hpp"
#include "compile/pipeline/state_names.hpp"

namespace shaderlens::direct3d {
namespace {

enum class ProtonSet : uint8_t { Samplers, TypedViews, RawViews, Direct };

ProtonSet heap_for(VkDescriptorType type) {
  if (type == VK_DESCRIPTOR_TYPE_SAMPLER) {
    return ProtonSet::Samplers;
  }
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
             ? ProtonSet::RawViews
             : ProtonSet::TypedViews;
}

void move_to(spirv::Module& module, spirv::Id variable, uint32_t set, uint32_t binding) {
  redecorate(module, variable, spv::Decoration::DescriptorSet, set);
  redecorate(module, variable, spv::Decoration::Binding, binding);
}

}  // namespace

std::vector<Tagged> tagged_variables(const spirv::Module& module, const PlacedStage& stage) {
  const spirv::Declarations declared(module);
  std::set<spirv::Id> all;
  for (const spirv::Operation* variable : declared.variables()) {
    all.insert(variable->at(1));
  }
  std::vector<Tagged> found;
  for (const spirv::Resource& resource :
       reflect(module, entry_points(module).front(), declared, all).resources) {
    Tagged& own = found.emplace_back(resource, static_cast<Tag>(resource.set));
    own.placement.kind = Placement::Kind::Table;
    if (own.tag == Tag::Root) {
      own.placement.kind = Placement::Kind::Constants;
    } else if (own.tag != Tag::Heap) {
      own.binding = &stage.bytecode.description.bindings.at(resource.binding);
      own.placement = stage.placements[resource.binding];
      const auto sampler = stage.static_samplers.find(resource.binding);
      own.static_sampler = sampler == stage.static_samplers.end() ? nullptr : &sampler->second;
    }
  }
  return found;
}

void OwnBindings::bind(const Tagged& variable, Stage stage, spirv::Module& module) {
  const spirv::Resource& resource = variable.resource;
  const auto [known, is_new] = known_.try_emplace(
      {stage, variable.binding, variable.tag, resource.type}, descriptors_.size());
  if (is_new) {
    const unsigned count =
        variable.binding == nullptr ? unsigned{variable.tag == Tag::Root} : variable.binding->count;
    descriptors_.push_back(
        {set_, static_cast<uint32_t>(known_.size() - 1), resource.type,
         count == 0 ? unbounded_array_size : std::min(count, unbounded_array_size),
         VkShaderStageFlags{vulkan_stage(stage)}});
    if (variable.static_sampler != nullptr) {
      descriptors_.back().immutable_samplers.assign(descriptors_.back().count,
                                                    *variable.static_sampler);
    }
  }
  move_to(module, resource.variable, set_, descriptors_[known->second].binding);
}

Job proton_job(Job job, const Layout& layout, const CodeIndices& codes, bool binds_root_buffers) {
  std::vector<Descriptor>& descriptors = job.state.descriptors;
  OwnBindings direct(layout.is_direct3d12 ? static_cast<uint32_t>(ProtonSet::Direct) : 0,
                     descriptors);
  OwnBindings before_fragments(1, descriptors);
  if (layout.is_direct3d12) {
    for (const ProtonSet set : {ProtonSet::Samplers, ProtonSet::TypedViews, ProtonSet::RawViews}) {
      descriptors.push_back(
          {static_cast<uint32_t>(set), 0,
           set == ProtonSet::Samplers ? VK_DESCRIPTOR_TYPE_SAMPLER : VK_DESCRIPTOR_TYPE_MUTABLE_EXT,
           unbounded_array_size, VK_SHADER_STAGE_ALL});
    }
  }
  for (size_t index = 0; index < codes.size(); ++index) {
    const PlacedStage& stage = layout.stages[index];
    spirv::Module module = spirv::from_words(job.stages[codes[index]].spirv);
    module = binds_root_buffers ? with_root_buffers_bound(module, stage) : module;
    for (const Tagged& variable : tagged_variables(module, stage)) {
      if (variable.placement.kind == Placement::Kind::Table) {
        move_to(module, variable.resource.variable,
                static_cast<uint32_t>(heap_for(variable.resource.type)), 0);
      } else {
        (layout.is_direct3d12 || stage.stage >= Stage::Fragment ? direct : before_fragments)
            .bind(variable, stage.stage, module);
      }
    }
    job.stages[codes[index]].spirv = to_words(module);
  }
  job.state.push_constant_bytes = layout.push_bytes();
  return job;
}

}  // namespace shaderlens::direct3d
