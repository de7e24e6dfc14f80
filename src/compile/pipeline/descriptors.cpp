// An inferred descriptor layout is what the stages use and no more. HLSL's b0, t0 and u0 all become
// binding 0, which Vulkan cannot have, so resources that clash move to free bindings. A given
// layout is held against the bindings as they are after that. Its spaces and registers keep their
// numbers here, and each device fits them to its own limits.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "compile/pipeline/pipeline.hpp"
#include "compile/pipeline/sampler_text.hpp"
#include "compile/pipeline/state_names.hpp"

namespace shaderlens {
namespace {

/// Drivers size tables by the highest number, so an absurd one costs them all their memory.
/// It does not bind numbers that the device may change.
constexpr uint32_t binding_limit = 1 << 16;

bool is_part_of_texture(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
         type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

std::string describe(VkDescriptorType type) {
  std::string name = descriptor_types.name_of(type);
  std::ranges::replace(name, '_', ' ');
  return name;
}

struct Binding {
  Descriptor descriptor;
  /// The binding number that its resources asked for.
  uint32_t asked = 0;
  std::string name;
  /// In HLSL, a buffer that is only read is in a register of another kind.
  bool is_read_only_hlsl = false;
};

/// By set.
using TakenBindings = std::map<uint32_t, std::set<uint32_t>>;

TakenBindings bindings_asked_for(const Pipeline& pipeline) {
  TakenBindings asked;
  for (const PipelineStage& stage : pipeline.stages) {
    for (const spirv::Resource& resource : stage.reflection.resources) {
      if (resource.binding >= binding_limit && !pipeline.state.may_renumber) {
        throw Error(Status::InputFailed,
                    fmt::format("`{}` has binding {}; the limit is {}", resource.name,
                                resource.binding, binding_limit - 1),
                    stage.file);
      }
      asked[resource.set].insert(resource.binding);
    }
  }
  return asked;
}

/// The one after the highest, unless that is the highest there is.
uint32_t take_free_binding(std::set<uint32_t>& taken) {
  uint32_t number = *taken.rbegin() + 1;
  while (!taken.insert(number).second) {
    ++number;
  }
  return number;
}

/// Where glslang cannot map bindings, it leaves every resource without a register at the first.
bool may_lack_binding(const spirv::Resource& resource, const PipelineStage& stage) {
  constexpr uint32_t glslang_generator = 8;
  return stage.find_registers && stage.module.generator >> 16 == glslang_generator &&
         resource.set == 0 && resource.binding == 0;
}

/// The binding that `resource` can share, or a new one.
Binding& place(const spirv::Resource& resource, const PipelineStage& stage,
               std::vector<Binding>& bindings, TakenBindings& numbers) {
  const bool is_read_only_hlsl = stage.find_registers && resource.read_only &&
                                 resource.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  bool taken = false;
  for (Binding& binding : bindings) {
    Descriptor& descriptor = binding.descriptor;
    if (descriptor.set != resource.set || binding.asked != resource.binding) {
      continue;
    }
    taken = true;
    const bool is_same_kind = descriptor.type == resource.type ||
                              descriptor.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    if (may_lack_binding(resource, stage) && is_same_kind &&
        (descriptor.stages & vulkan_stage(stage.entry.stage)) != 0) {
      continue;
    }
    if (descriptor.type == resource.type && binding.is_read_only_hlsl == is_read_only_hlsl) {
      return binding;
    }
    if (is_part_of_texture(descriptor.type) && is_part_of_texture(resource.type)) {
      descriptor.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
      return binding;
    }
  }
  const uint32_t number = taken ? take_free_binding(numbers[resource.set]) : resource.binding;
  return bindings.emplace_back(Descriptor{resource.set, number, resource.type}, resource.binding,
                               resource.name, is_read_only_hlsl);
}

std::string describe(const Binding& binding) {
  const Descriptor& descriptor = binding.descriptor;
  return fmt::format(
      "{}.{} {}{}{}{}", descriptor.set, descriptor.binding, describe(descriptor.type),
      descriptor.count > 1 ? fmt::format(" x{}", descriptor.count) : "",
      binding.name.empty() ? "" : fmt::format(" `{}`", binding.name),
      binding.asked == descriptor.binding ? "" : fmt::format(" (moved from {})", binding.asked));
}

/// Sorted by set and binding.
std::vector<Binding> place_all(Pipeline& pipeline) {
  TakenBindings numbers = bindings_asked_for(pipeline);
  std::vector<Binding> bindings;
  for (PipelineStage& stage : pipeline.stages) {
    for (const spirv::Resource& resource : stage.reflection.resources) {
      Descriptor& descriptor = place(resource, stage, bindings, numbers).descriptor;
      descriptor.count =
          std::max(descriptor.count, resource.count == 0 ? unbounded_array_size : resource.count);
      descriptor.stages |= vulkan_stage(stage.entry.stage);
      if (descriptor.binding != resource.binding) {
        spirv::redecorate(stage.module, resource.variable, spv::Decoration::Binding,
                          descriptor.binding);
      }
    }
  }
  std::ranges::sort(bindings, {}, [](const Binding& binding) {
    return std::pair(binding.descriptor.set, binding.descriptor.binding);
  });
  return bindings;
}

void take_as_inferred(const std::vector<Binding>& bindings, Pipeline& pipeline) {
  std::vector<std::string> descriptions;
  std::vector<DescriptorSlot>& slots = pipeline.settled.descriptors.emplace();
  for (const Binding& binding : bindings) {
    const Descriptor& descriptor = pipeline.state.descriptors.emplace_back(binding.descriptor);
    slots.push_back({descriptor.set, descriptor.binding, descriptor_types.name_of(descriptor.type),
                     descriptor.count, binding.name});
    descriptions.push_back(describe(binding));
  }
  pipeline.inferred.emplace_back("descriptors");
  if (!descriptions.empty()) {
    pipeline.assumptions.push_back({"descriptors", fmt::to_string(fmt::join(descriptions, ", "))});
  }
}

bool can_serve(VkDescriptorType given, VkDescriptorType needed) {
  return given == needed ||
         (given == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER && is_part_of_texture(needed)) ||
         (given == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC &&
          needed == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) ||
         (given == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC &&
          needed == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
}

std::vector<Sampler> immutable_samplers_of(const DescriptorSlot& slot, const std::string& field) {
  std::vector<Sampler> samplers;
  if (slot.samplers.empty()) {
    return samplers;
  }
  if (descriptor_types.value_of(slot.type, field) > VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
    refuse_state(field, "a descriptor of its type has no sampler");
  }
  if (slot.count > binding_limit ||
      (slot.samplers.size() != 1 && slot.samplers.size() != slot.count)) {
    refuse_state(field,
                 fmt::format("it needs one sampler for all its descriptors, or one for each, "
                             "and there may be {} of them",
                             binding_limit));
  }
  for (const std::string& text : slot.samplers) {
    samplers.push_back(read_sampler(text, field));
  }
  samplers.resize(slot.count, Sampler(samplers.front()));
  return samplers;
}

void take_as_given(const std::vector<DescriptorSlot>& slots, const std::vector<Binding>& bindings,
                   Pipeline& pipeline) {
  std::map<std::pair<unsigned, unsigned>, Descriptor> given;
  for (const DescriptorSlot& slot : slots) {
    const std::string field = fmt::format("descriptors, set {} binding {}", slot.set, slot.binding);
    if (slot.binding >= binding_limit && !pipeline.state.may_renumber) {
      refuse_state(field, fmt::format("the highest binding allowed is {}", binding_limit - 1));
    }
    const Descriptor descriptor{slot.set,
                                slot.binding,
                                descriptor_types.value_of(slot.type, field),
                                slot.count,
                                0,
                                immutable_samplers_of(slot, field)};
    if (!given.try_emplace({slot.set, slot.binding}, descriptor).second) {
      refuse_state(field, "it is given twice");
    }
  }
  for (const Binding& binding : bindings) {
    const Descriptor& needed = binding.descriptor;
    const std::string field =
        fmt::format("descriptors, set {} binding {}", needed.set, needed.binding);
    const std::string need = "the shaders need " + describe(binding);
    if (pipeline.may_grow) {
      given.try_emplace({needed.set, needed.binding}, needed);
    }
    const auto found = given.find({needed.set, needed.binding});
    if (found == given.end()) {
      refuse_state(field, "it is missing, and " + need);
    }
    Descriptor& own = found->second;
    if (!can_serve(own.type, needed.type)) {
      refuse_state(field, fmt::format("its type is {}, but {}", describe(own.type), need));
    }
    if (own.count < (needed.count == unbounded_array_size ? 1 : needed.count)) {
      refuse_state(field, fmt::format("its count is {}, but {}", own.count, need));
    }
    own.stages = needed.stages;
  }
  for (const auto& [key, descriptor] : given) {
    pipeline.state.descriptors.push_back(descriptor);
  }
}

void settle_push_constants(Pipeline& pipeline, std::optional<unsigned> given) {
  uint32_t& bytes = pipeline.state.push_constant_bytes;
  for (const PipelineStage& stage : pipeline.stages) {
    bytes = std::max(bytes, (stage.reflection.push_constant_bytes + 3) / 4 * 4);
  }
  if (given && pipeline.may_grow) {
    given = std::max(*given, bytes);
  }
  if (given && (*given < bytes || *given % 4 != 0)) {
    refuse_state("push_constant_bytes",
                 fmt::format("it is {}, but {}the shaders need {}", *given,
                             *given % 4 == 0 ? "" : "must be a multiple of 4, and ", bytes));
  }
  if (!given) {
    pipeline.inferred.emplace_back("push_constant_bytes");
  }
  if (!given && bytes != 0) {
    pipeline.assumptions.push_back({"push constants", fmt::format("{} bytes", bytes)});
  }
  bytes = given.value_or(bytes);
  pipeline.settled.push_constant_bytes = bytes;
}

/// Empty if there is none to apply. Whatever the user gives comes before the shaders' own.
std::string choose_root_signature(Pipeline& pipeline, const PipelineOptions& options) {
  const bool is_given = options.root_signature && options.root_signature != "none";
  if (is_given && options.descriptors) {
    refuse_state("root_signature", "it cannot be given together with descriptors");
  }
  if (options.root_signature || options.descriptors) {
    return is_given ? *options.root_signature : "";
  }
  const PipelineStage* owner = nullptr;
  for (const PipelineStage& stage : pipeline.stages) {
    if (stage.root_signature.empty()) {
      continue;
    }
    if (owner != nullptr && owner->root_signature != stage.root_signature) {
      refuse_state("root_signature",
                   fmt::format("{} and {} have different ones", owner->file, stage.file));
    }
    owner = &stage;
  }
  if (owner == nullptr) {
    return "";
  }
  pipeline.inferred.emplace_back("root_signature");
  pipeline.settled.root_signature = owner->root_signature;
  return owner->root_signature;
}

}  // namespace

void settle_layout(Pipeline& pipeline, const PipelineOptions& options) {
  for (const PipelineStage& stage : pipeline.stages) {
    pipeline.state.descriptor_heap |=
        stage.reflection.capabilities.contains(spv::Capability::DescriptorHeapEXT);
    pipeline.state.may_renumber |= stage.find_registers != nullptr;
  }
  if (const std::string text = choose_root_signature(pipeline, options); !text.empty()) {
    apply_root_signature(pipeline, parse_root_signature(text));
  } else if (options.descriptors) {
    take_as_given(*options.descriptors, place_all(pipeline), pipeline);
  } else {
    take_as_inferred(place_all(pipeline), pipeline);
  }
  for (const PipelineStage& stage : pipeline.stages) {
    if (pipeline.state.descriptor_heap && !stage.reflection.resources.empty()) {
      throw Error(
          Status::InputFailed,
          "a pipeline that uses a descriptor heap cannot also have bindings, such as that of `" +
              stage.reflection.resources.front().name + "`");
    }
  }
  settle_push_constants(pipeline, options.push_constant_bytes);
}

}  // namespace shaderlens
