#include "features/capture/segment_builder.hpp"

#include <fmt/format.h>

#include "compile/pipeline/sampler_text.hpp"
#include "features/capture/limits.hpp"
#include "features/capture/samplers.hpp"
#include "model/formats.hpp"

namespace shaderlens::capture {
namespace {

constexpr VkImageUsageFlags replayed_usage =
    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
    VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
constexpr VkImageCreateFlags replayed_flags =
    VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
    VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT |
    VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;

/// The index of what `make` gives, which is added to `items` the first time.
template <typename Key, typename Item, typename Make>
uint32_t index_for(std::map<Key, uint32_t>& indices, const Key& key, std::vector<Item>& items,
                   const Make& make) {
  if (!indices.contains(key)) {
    Item item = make();
    items.push_back(std::move(item));
    indices[key] = static_cast<uint32_t>(items.size() - 1);
  }
  return indices[key];
}

}  // namespace

uint32_t SegmentBuilder::buffer(uint64_t id) {
  return index_for(buffers_, id, segment.replay.resources, [&] {
    const Tree& info = objects_.find("buffer", id);
    return ReplayResource{.id = id,
                          .size = whole(info, "size"),
                          .is_in_host_memory = flag(info, "is_in_host_memory")};
  });
}

BufferRange SegmentBuilder::range(uint64_t buffer, uint64_t offset, uint64_t size) {
  const uint64_t whole_size = whole(objects_.find("buffer", buffer), "size");
  check_limit(whole_size, limits::file_bytes, "bytes in one buffer");
  if (offset >= whole_size || size == 0) {
    return {};
  }
  return {this->buffer(buffer), offset, std::min(size, whole_size - offset)};
}

uint32_t SegmentBuilder::image(uint64_t id) {
  return index_for(images_, id, segment.replay.resources, [&] {
    const Tree& info = objects_.find("image", id);
    const Tree& extent = member(info, "extent");
    return ReplayResource{
        .id = id,
        .format = choice<VkFormat>(info, "format"),
        .type = choice<VkImageType>(info, "imageType"),
        .flags = word(info, "flags") & replayed_flags,
        .usage = word(info, "usage") & replayed_usage,
        .extent = {word(extent, "width"), word(extent, "height"), word(extent, "depth")},
        .levels = word(info, "mipLevels"),
        .layers = word(info, "arrayLayers"),
        .samples = word(info, "samples")};
  });
}

uint32_t SegmentBuilder::view(uint64_t id) {
  const Tree& info = objects_.find("view", id);
  const Tree& owner = objects_.find("image", whole(info, "image"));
  if (owner.is_null()) {
    return no_index;
  }
  for (const Tree* each : {&info, &owner}) {
    if (describe_format(choice<VkFormat>(*each, "format")).name.empty()) {
      problem = fmt::format("it uses an image of Vulkan's format {}, which shaderlens lacks",
                            whole(*each, "format"));
      return no_index;
    }
  }
  return index_for(views_, id, segment.replay.views, [&] {
    const Tree& swizzle = member(info, "components");
    const Tree& range = member(info, "subresourceRange");
    ReplayView own{
        image(whole(info, "image")),
        choice<VkImageViewType>(info, "viewType"),
        choice<VkFormat>(info, "format"),
        {choice<VkComponentSwizzle>(swizzle, "r"), choice<VkComponentSwizzle>(swizzle, "g"),
         choice<VkComponentSwizzle>(swizzle, "b"), choice<VkComponentSwizzle>(swizzle, "a")},
        {word(range, "aspectMask"), word(range, "baseMipLevel"), word(range, "levelCount"),
         word(range, "baseArrayLayer"), word(range, "layerCount")}};
    const ReplayResource& whole_image = segment.replay.resources[own.resource];
    const bool has_slices =
        whole_image.type == VK_IMAGE_TYPE_3D && own.type != VK_IMAGE_VIEW_TYPE_3D;
    own.range.levelCount =
        std::min(own.range.levelCount, whole_image.levels - own.range.baseMipLevel);
    own.range.layerCount =
        std::min(own.range.layerCount, (has_slices ? whole_image.extent[2] : whole_image.layers) -
                                           own.range.baseArrayLayer);
    return own;
  });
}

uint32_t SegmentBuilder::sampler(const std::optional<Sampler>& own) {
  if (!own) {
    problem = "one of its samplers needs an extension";
    return no_index;
  }
  return index_for(samplers_, spell_sampler(*own), segment.replay.samplers, [&] { return *own; });
}

ReplaySlot SegmentBuilder::slot(const HeldDescriptor& held, uint64_t dynamic_offset) {
  ReplaySlot own{.view = view(held.view),
                 .range = range(held.buffer, held.offset + dynamic_offset, held.range)};
  if (const Tree& info = objects_.find("sampler", held.sampler); !info.is_null()) {
    own.sampler = sampler(sampler_of(info));
  }
  if (const Tree& info = objects_.find("buffer_view", held.buffer_view); !info.is_null()) {
    own.range = range(whole(info, "buffer"), whole(info, "offset"), whole(info, "range"));
    own.format = choice<VkFormat>(info, "format");
    own.range.size -= own.range.size % std::max(describe_format(own.format).bytes(), 1U);
  }
  return own;
}

uint32_t SegmentBuilder::table(const BoundSet& bound, uint32_t binding, uint32_t count) {
  const DescriptorSet& set = *bound.set;
  const auto found = set.layout->bindings.find(binding);
  if (found == set.layout->bindings.end()) {
    return no_index;
  }
  const BindingLayout& layout = found->second;
  const auto [entry, is_new] =
      tables_.try_emplace({bound.set, binding, count,
                           layout.is_dynamic() ? bound.dynamic_offsets : std::vector<uint32_t>()});
  auto& [index, own_problem] = entry->second;
  if (is_new) {
    std::swap(problem, own_problem);
    index = static_cast<uint32_t>(segment.replay.tables.size());
    segment.replay.tables.push_back(slots_of(bound, binding, count));
    std::swap(problem, own_problem);
  }
  problem = own_problem.empty() ? problem : own_problem;
  return index;
}

std::vector<ReplaySlot> SegmentBuilder::slots_of(const BoundSet& bound, uint32_t binding,
                                                 uint32_t count) {
  const DescriptorSet& set = *bound.set;
  const BindingLayout& layout = set.layout->bindings.at(binding);
  std::vector<ReplayResource>& resources = segment.replay.resources;
  if (const auto block = set.blocks.find(binding);
      block != set.blocks.end() && !block->second.empty()) {
    const uint64_t size = std::min<uint64_t>(layout.count, limits::descriptors);
    resources.push_back({.size = std::max(size, block->second.size()), .bytes = block->second});
    return {{.range = {static_cast<uint32_t>(resources.size() - 1), 0, resources.back().size}}};
  }
  const uint32_t end =
      std::min<uint32_t>(count == 0 ? layout.count : count, limits::table_descriptors);
  std::vector<ReplaySlot> slots(
      std::max<size_t>({1, count == 0 ? 0 : end, std::min<size_t>(layout.samplers.size(), end)}));
  for (const auto& [place, held] : std::ranges::subrange(set.held.lower_bound({binding, 0}),
                                                         set.held.lower_bound({binding, end}))) {
    const size_t at = layout.first_offset + place.second;
    slots.resize(std::max<size_t>(slots.size(), place.second + 1));
    slots[place.second] = slot(held, layout.is_dynamic() && at < bound.dynamic_offsets.size()
                                         ? bound.dynamic_offsets[at]
                                         : 0);
  }
  for (size_t at = 0; at < std::min(slots.size(), layout.samplers.size()); ++at) {
    slots[at].sampler = sampler(layout.samplers[at]);
  }
  return slots;
}

void SegmentBuilder::add_addresses() {
  if (!objects_.addressed) {
    problem = "it uses buffer addresses, and the file does not say where its buffers lay";
  } else if (!std::exchange(has_addresses_, true)) {
    for (const uint64_t id : *objects_.addressed) {
      const uint32_t index = buffer(id);
      segment.replay.resources[index].address = whole(objects_.find("buffer", id), "address");
    }
  }
}

void SegmentBuilder::add_step(ReplayStep step, StepFacts facts, const Tree& drawn) {
  facts.problem = std::exchange(problem, "");
  if (!facts.problem.empty()) {
    step = {.action = ReplayAction::Draw, .targets = step.targets};
  } else if (!drawn.is_null()) {
    facts.drawn = index_for(drawn_, drawn, segment.drawn, [&] { return drawn; });
  }
  segment.replay.earlier.push_back(std::move(step));
  segment.facts.push_back(std::move(facts));
}

}  // namespace shaderlens::capture
