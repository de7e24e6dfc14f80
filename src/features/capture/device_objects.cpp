#include "features/capture/device_objects.hpp"

#include "compile/spirv/declarations.hpp"
#include "compile/spirv/guards.hpp"
#include "compile/spirv/reflection.hpp"
#include "features/capture/format.hpp"
#include "features/capture/limits.hpp"
#include "features/capture/loaded.hpp"
#include "features/capture/samplers.hpp"

namespace shaderlens::capture {
namespace {

using DescriptorPlace = std::pair<uint32_t, uint32_t>;

DescriptorPlace rolled_over(const SetLayout& layout, DescriptorPlace place) {
  return recording::rolled_over(place, layout.bindings, &BindingLayout::count);
}

void add_stage_uses(const spirv::Module& module, const CapturedStage& stage, PipelineUses& uses) {
  const spirv::Declarations declared(module);
  const spirv::EntryPoint entry = entry_point_of(module, {vulkan_stage(stage.stage), stage.entry});
  for (const spirv::Resource& resource : reflect(module, entry).resources) {
    PipelineUses::Binding& own = uses.bindings[{resource.set, resource.binding}];
    own.count = own.count == 0 || resource.count == 0 ? 0 : std::max(own.count, resource.count);
    own.is_written |= is_storage_type(resource.type) && !resource.read_only &&
                      !declared.decoration(resource.variable, spv::Decoration::NonWritable);
  }
  const spirv::AddressUse addresses = use_of_addresses(module);
  uses.reads_addresses |= addresses.reads;
  uses.writes_addresses |= addresses.writes;
  for (const spv::Capability capability : capabilities_of(module)) {
    if (capability == spv::Capability::RayQueryKHR) {
      uses.problem = "it queries an acceleration structure, which is not kept";
    } else if (capability == spv::Capability::DescriptorHeapEXT) {
      uses.problem = "it takes its resources from a descriptor heap, which is not kept";
    }
  }
}

}  // namespace

void write_bytes(std::vector<uint8_t>& block, size_t at, std::span<const uint8_t> bytes) {
  check_limit(at + bytes.size(), limits::descriptors, "bytes of push constants or inline uniforms");
  block.resize(std::max(block.size(), at + bytes.size()));
  std::ranges::copy(bytes, block.begin() + static_cast<ptrdiff_t>(at));
}

void DescriptorSet::write(const Tree& described) {
  DescriptorPlace place = {word(described, "dstBinding"), word(described, "dstArrayElement")};
  const uint32_t type = word(described, "descriptorType");
  if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
    write_bytes(
        blocks[place.first], place.second,
        bytes_in(chained(described, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK),
                 "pData"));
    return;
  }
  const auto add = [&](const HeldDescriptor& descriptor) {
    place = rolled_over(*layout, place);
    held[place] = descriptor;
    ++place.second;
  };
  for (const Tree& image : elements(described, "pImageInfo")) {
    add({.view = type == VK_DESCRIPTOR_TYPE_SAMPLER ? 0 : whole(image, "imageView"),
         .sampler =
             type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER ? whole(image, "sampler") : 0});
  }
  for (const Tree& buffer : elements(described, "pBufferInfo")) {
    add({.buffer = whole(buffer, "buffer"),
         .offset = whole(buffer, "offset"),
         .range = whole(buffer, "range")});
  }
  for (const Tree& view : elements(described, "pTexelBufferView")) {
    add({.buffer_view = whole(view)});
  }
}

void DescriptorSet::copy(const DescriptorSet& from, const Tree& described) {
  DescriptorPlace source = {word(described, "srcBinding"), word(described, "srcArrayElement")};
  DescriptorPlace place = {word(described, "dstBinding"), word(described, "dstArrayElement")};
  const uint32_t count = word(described, "descriptorCount");
  check_limit(count, limits::table_descriptors, "descriptors in one update");
  if (const auto block = from.blocks.find(source.first); block != from.blocks.end()) {
    std::vector<uint8_t> bytes = block->second;
    check_limit(source.second, limits::descriptors, "bytes in an inline uniform block");
    bytes.resize(size_t{source.second} + count);
    write_bytes(blocks[place.first], place.second, std::span(bytes).last(count));
    return;
  }
  for (uint32_t index = 0; index < count; ++index, ++source.second, ++place.second) {
    source = rolled_over(*from.layout, source);
    place = rolled_over(*layout, place);
    const auto found = from.held.find(source);
    held[place] = found == from.held.end() ? HeldDescriptor() : found->second;
  }
}

const Tree& DeviceObjects::find(const std::string& kind, uint64_t id) const {
  static const Tree none;
  const auto all = described_.find(kind);
  if (all == described_.end()) {
    return none;
  }
  const auto found = all->second.find(id);
  return found == all->second.end() ? none : found->second;
}

const Tree& DeviceObjects::lasting(ObjectKind kind, uint64_t id) {
  Tree& tree = lasting_[{kind, id}];
  return tree.is_null() ? tree = ObjectReader(contents_).read(kind, id) : tree;
}

std::shared_ptr<DescriptorSet> DeviceObjects::make_set(uint64_t layout) {
  std::shared_ptr<const SetLayout>& known = layouts_[layout];
  if (!known) {
    ObjectReader reader(contents_);
    SetLayout own;
    for (const Tree& binding : elements(lasting(ObjectKind::SetLayout, layout), "pBindings")) {
      own.bindings[word(binding, "binding")] = {choice<VkDescriptorType>(binding, "descriptorType"),
                                                word(binding, "descriptorCount"),
                                                immutable_samplers_in(binding, reader)};
    }
    for (auto& [number, binding] : own.bindings) {
      binding.first_offset = own.dynamic_offsets;
      own.dynamic_offsets += binding.is_dynamic() ? binding.count : 0;
    }
    known = std::make_shared<const SetLayout>(std::move(own));
  }
  return std::make_shared<DescriptorSet>(known);
}

const PipelineUses& DeviceObjects::uses_of(uint64_t pipeline) {
  const auto [entry, is_new] = uses_.try_emplace(pipeline);
  PipelineUses& uses = entry->second;
  if (!is_new) {
    return uses;
  }
  try {
    const std::vector<CapturedStage> stages =
        list_stages(ObjectReader(contents_).parts_of(pipeline));
    uses.problem = stages.empty() ? "the capture lacks its pipeline" : "";
    for (const CapturedStage& stage : stages) {
      add_stage_uses(read_valid_module(module_bytes(contents_, stage), stage.stage, stage.entry),
                     stage, uses);
    }
  } catch (const Error& error) {
    uses.problem = error.what();
  }
  return uses;
}

}  // namespace shaderlens::capture
