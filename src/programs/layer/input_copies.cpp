#include "programs/layer/input_copies.hpp"

#include "programs/layer/layouts.hpp"

namespace shaderlens::layer {
namespace {

constexpr uint64_t landing_bytes = uint64_t{256} << 20;

/// A copy starts at a multiple of the size of any texel or block.
uint64_t padded(uint64_t size) {
  constexpr uint64_t alignment = 96;
  return (size + alignment - 1) / alignment * alignment;
}

}  // namespace

InputCopies::InputCopies(Device& device, const Json& plan, const std::vector<Script>& scripts)
    : device_(device) {
  std::vector<const Line*> lines;
  for (const Script& script : scripts) {
    for (const Line& line : script.lines) {
      lines.push_back(&line);
    }
  }
  for (const Json& own : plan) {
    copies_.push_back({own["copy"],
                       own["id"],
                       own["size"],
                       own["offset"],
                       {.imageSubresource = {own["aspect"], own["level"], own["layer"], 1}}});
    places_[{lines.at(own["line"]), own["is_after"]}].copies.push_back(&copies_.back());
  }
  LayoutFollower follower(device.resources);
  for (const Line* line : lines) {
    look_up_layouts(*line, false);
    follower.follow(line->call);
    look_up_layouts(*line, true);
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a warning that finds no memory can throw.
InputCopies::~InputCopies() {
  try {
    for (const Copy& copy : copies_) {
      std::ignore = device_.writer.ask("lost", {{"copy", copy.number}});
    }
  } catch (const std::exception& failure) {
    device_.writer.warn_of_lost_inputs(failure);
  }
}

/// A depth and a stencil in one layout change it together, as devices without separate ones need.
void InputCopies::look_up_layouts(const Line& line, bool is_after) {
  const auto place = places_.find({&line, is_after});
  for (Copy* copy : place == places_.end() ? std::vector<Copy*>() : place->second.copies) {
    const auto [aspect, level, layer, one] = copy->region.imageSubresource;
    if (aspect == 0) {
      continue;
    }
    const uint64_t size = std::exchange(copy->size, 0);
    device_.resources.with_layouts(handle_of<VkImage>(copy->id), [&](const ImageLayouts& image) {
      const auto [depth, stencil] = image.at(level, layer);
      const VkImageLayout layout = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? stencil : depth;
      if (layout != VK_IMAGE_LAYOUT_UNDEFINED) {
        const VkExtent3D whole = image.info.extent;
        copy->size = size;
        copy->region.imageExtent = {std::max(whole.width >> level, 1U),
                                    std::max(whole.height >> level, 1U),
                                    std::max(whole.depth >> level, 1U)};
        place->second
            .transitions[{copy->id, level, layer, depth == stencil ? image.aspects() : aspect}] =
            layout;
      }
    });
  }
}

void InputCopies::allocate() {
  for (auto first = copies_.begin(); first != copies_.end();) {
    uint64_t bytes = 0;
    auto end = first;
    for (; end != copies_.end() && bytes < landing_bytes; ++end) {
      end->region.bufferOffset = std::exchange(bytes, bytes + padded(end->size));
    }
    const MappedBuffer& landing =
        landings_.emplace_back(device_, (bytes / sizeof(uint32_t)) + 1, true);
    for (; first != end; ++first) {
      first->landing = &landing;
    }
  }
}

void InputCopies::change_layouts(VkCommandBuffer commands, const Place& place, bool is_back) const {
  constexpr VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  constexpr VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  std::vector<VkImageMemoryBarrier> barriers;
  for (const auto& [part, layout] : place.transitions) {
    const auto [id, level, layer, aspects] = part;
    barriers.push_back({VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                        nullptr,
                        VK_ACCESS_MEMORY_WRITE_BIT,
                        any,
                        is_back ? source : layout,
                        is_back ? layout : source,
                        VK_QUEUE_FAMILY_IGNORED,
                        VK_QUEUE_FAMILY_IGNORED,
                        handle_of<VkImage>(id),
                        {aspects, level, 1, layer, 1}});
  }
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            any | VK_ACCESS_HOST_READ_BIT};
  device_.next.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                                    0, 1, &all, 0, nullptr, static_cast<uint32_t>(barriers.size()),
                                    barriers.data());
}

void InputCopies::record(VkCommandBuffer commands, const Line& line, bool is_after) {
  const Place& place = places_.at({&line, is_after});
  change_layouts(commands, place, false);
  for (Copy* copy : place.copies) {
    copy->is_recorded = true;
    if (copy->region.imageSubresource.aspectMask == 0) {
      const VkBufferCopy region{copy->offset, copy->region.bufferOffset, copy->size};
      device_.next.vkCmdCopyBuffer(commands, handle_of<VkBuffer>(copy->id), copy->landing->handle(),
                                   1, &region);
    } else if (copy->size != 0) {
      device_.next.vkCmdCopyImageToBuffer(commands, handle_of<VkImage>(copy->id),
                                          VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                          copy->landing->handle(), 1, &copy->region);
    }
  }
  change_layouts(commands, place, true);
}

void InputCopies::deliver() {
  try {
    for (; !copies_.empty(); copies_.pop_front()) {
      const Copy& copy = copies_.front();
      const char* bytes =
          reinterpret_cast<const char*>(copy.landing->words().data()) + copy.region.bufferOffset;
      std::ignore = device_.writer.ask(copy.is_recorded ? "copy" : "lost", {{"copy", copy.number}},
                                       {bytes, copy.is_recorded ? copy.size : 0});
    }
  } catch (const Failure& failure) {
    device_.writer.warn_of_lost_inputs(failure);
  }
}

}  // namespace shaderlens::layer
