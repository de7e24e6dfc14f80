// A root signature as a Vulkan layout. Each table that the shaders use becomes a set, in order,
// with each descriptor at the binding of its offset. Root descriptors, static samplers and what has
// no register share one set after those. Root constants become push constants, in order.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compile/pipeline/pipeline.hpp"
#include "compile/pipeline/state_names.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

using ParameterKind = RootParameter::Kind;

/// Direct3D's own limit for a whole signature.
constexpr unsigned root_word_limit = 64;

struct RootUse {
  PipelineStage* stage = nullptr;
  const spirv::Resource* resource = nullptr;
  /// Its index in the signature; the signature's size for what has no register.
  size_t parameter = 0;
  unsigned offset = 0;
  unsigned count = 1;
  std::string register_name;
};

/// Where no compiler tells them, the set is the space and the binding the register.
Registers registers_in(const PipelineStage& stage, Pipeline& pipeline) {
  const std::vector<spirv::Resource>& resources = stage.reflection.resources;
  if (stage.find_registers && !resources.empty()) {
    if (std::optional<Registers> found = stage.find_registers(resources)) {
      return *std::move(found);
    }
    pipeline.assumptions.push_back(
        {"registers", stage.file + " compiles only for Vulkan, so its bindings stand for them"});
  }
  Registers registers;
  for (const spirv::Resource& resource : resources) {
    if (!needs_no_register(resource)) {
      registers[resource.variable] = {register_kind(resource), resource.binding, resource.set};
    }
  }
  return registers;
}

void find_parameter(const RootSignature& signature, const HlslRegister& wanted, RootUse& use) {
  const RegisterRange range{wanted.kind, wanted.number.value_or(0), wanted.space,
                            std::max(use.resource->count, 1U)};
  const RegisterHome home = find_home(signature, range, use.stage->entry.stage);
  use.register_name = register_name(range);
  if (!home.problem.empty()) {
    refuse_state("root_signature", fmt::format("{} `{}` at {}, which the {} shader of {} uses",
                                               home.problem, use.resource->name, use.register_name,
                                               name_of(use.stage->entry.stage), use.stage->file));
  }
  use.parameter = home.parameter;
  use.offset = home.offset;
  use.count =
      use.resource->count == 0 ? home.room.value_or(unbounded_array_size) : use.resource->count;
}

std::vector<RootUse> find_uses(Pipeline& pipeline, const RootSignature& signature) {
  std::vector<RootUse> uses;
  for (PipelineStage& stage : pipeline.stages) {
    const Registers registers = registers_in(stage, pipeline);
    for (const spirv::Resource& resource : stage.reflection.resources) {
      RootUse& use = uses.emplace_back(&stage, &resource, signature.size(), 0,
                                       resource.count == 0 ? unbounded_array_size : resource.count);
      if (const auto found = registers.find(resource.variable); found != registers.end()) {
        find_parameter(signature, found->second, use);
      }
    }
  }
  std::ranges::stable_sort(uses, {}, [&](const RootUse& use) {
    const bool is_table =
        use.parameter < signature.size() && signature[use.parameter].kind == ParameterKind::Table;
    return std::tuple(!is_table, use.parameter, use.offset);
  });
  return uses;
}

/// The offset of each parameter among the push constants, and then their size.
std::vector<unsigned> push_offsets(const RootSignature& signature) {
  std::vector<unsigned> offsets = {0};
  uint64_t words = 0;
  for (const RootParameter& parameter : signature) {
    words += parameter.constant_words;
    if (words > root_word_limit) {
      refuse_state("root_signature", fmt::format("it has over {} root constants", root_word_limit));
    }
    offsets.push_back(static_cast<unsigned>(words * 4));
  }
  return offsets;
}

/// Gives out sets and bindings to uses that come in order.
class RootBinder {
 public:
  explicit RootBinder(std::vector<Descriptor>& descriptors) : descriptors_(descriptors) {}

  Descriptor& bind(const RootUse& use, const RootParameter* parameter) {
    const bool is_table = parameter != nullptr && parameter->kind == ParameterKind::Table;
    const uint32_t set =
        sets_.try_emplace(is_table ? use.parameter : SIZE_MAX, sets_.size()).first->second;
    const auto [known, is_new] =
        placed_.try_emplace({use.parameter, use.offset, use.resource->type,
                             parameter == nullptr ? use.resource->name : ""},
                            descriptors_.size());
    if (is_new) {
      // Two stages may see one slot of a table as different types, which Vulkan keeps apart.
      uint32_t& next = next_binding_[set];
      descriptors_.push_back({set, std::max(next, use.offset), use.resource->type});
      next = descriptors_.back().binding + 1;
    }
    Descriptor& descriptor = descriptors_[known->second];
    descriptor.count = std::max(descriptor.count, use.count);
    descriptor.stages |= vulkan_stage(use.stage->entry.stage);
    if (parameter != nullptr && parameter->kind == ParameterKind::StaticSampler) {
      descriptor.immutable_samplers = {parameter->sampler};
    }
    return descriptor;
  }

 private:
  std::vector<Descriptor>& descriptors_;
  std::map<size_t, uint32_t> sets_;
  std::map<uint32_t, uint32_t> next_binding_;
  std::map<std::tuple<size_t, unsigned, VkDescriptorType, std::string>, size_t> placed_;
};

}  // namespace

char register_kind(const spirv::Resource& resource) {
  switch (resource.type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
      return 'b';
    case VK_DESCRIPTOR_TYPE_SAMPLER:
      return 's';
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return 'u';
    default:
      return resource.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER && !resource.read_only ? 'u' : 't';
  }
}

bool needs_no_register(const spirv::Resource& resource) {
  const std::string& name = resource.name;
  const bool is_counter = name.starts_with("counter.var.") || name.ends_with("@count") ||
                          (name.ends_with(".counter") && register_kind(resource) == 'u');
  const bool is_heap = name.starts_with("ResourceDescriptorHeap") ||
                       name.starts_with("SamplerDescriptorHeap") ||
                       name.starts_with("__slang_resource_heap");
  return is_counter || is_heap || resource.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
}

void apply_root_signature(Pipeline& pipeline, const RootSignature& signature) {
  pipeline.state.may_renumber = true;
  const std::vector<unsigned> offsets = push_offsets(signature);
  pipeline.state.push_constant_bytes = offsets.back();
  RootBinder binder(pipeline.state.descriptors);
  std::vector<std::string> mapping;
  for (const RootUse& use : find_uses(pipeline, signature)) {
    const spirv::Resource& resource = *use.resource;
    const RootParameter* parameter =
        use.parameter < signature.size() ? &signature[use.parameter] : nullptr;
    std::string place;
    if (parameter != nullptr && parameter->kind == ParameterKind::Constants) {
      // Direct3D lets a buffer be declared larger than its constants.
      pipeline.state.push_constant_bytes =
          std::max(pipeline.state.push_constant_bytes, offsets[use.parameter] + resource.bytes);
      use.stage->root_constants.push_back({resource.variable, offsets[use.parameter]});
      place = fmt::format("push constants from byte {}", offsets[use.parameter]);
    } else {
      const Descriptor& descriptor = binder.bind(use, parameter);
      spirv::Module& module = use.stage->module;
      spirv::redecorate(module, resource.variable, spv::Decoration::DescriptorSet, descriptor.set);
      spirv::redecorate(module, resource.variable, spv::Decoration::Binding, descriptor.binding);
      place = fmt::format("{}.{}{}", descriptor.set, descriptor.binding,
                          descriptor.immutable_samplers.empty() ? "" : " (immutable)");
    }
    const std::string entry =
        fmt::format("{}{}`{}` is {}", use.register_name, use.register_name.empty() ? "" : " ",
                    resource.name, place);
    if (std::ranges::count(mapping, entry) == 0) {
      mapping.push_back(entry);
    }
  }
  if (!mapping.empty()) {
    pipeline.assumptions.push_back({"root signature", fmt::to_string(fmt::join(mapping, ", "))});
  }
}

}  // namespace shaderlens
