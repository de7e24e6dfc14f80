// An image that a step may write stays in the general layout, and any other is read-only.
#include "programs/runner/replayed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/formats.hpp"
#include "model/texels.hpp"
#include "programs/worker/steps.hpp"

namespace shaderlens::runner {
namespace {

constexpr VkImageUsageFlags attachment_usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                               VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                               VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;

VkImageUsageFlags usage_offered(const Gpu& gpu, VkFormat format) {
  VkImageUsageFlags usage = 0;
  for (const auto& [feature, own] : std::initializer_list<std::pair<VkFlags, VkFlags>>{
           {VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT},
           {VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT},
           {VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT,
            attachment_usage & ~VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT},
           {VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT,
            attachment_usage & ~VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}}) {
    usage |= has_features(gpu, format, feature) ? own : 0;
  }
  return usage;
}

VkExtent3D extent_of(const ReplayResource& image, uint32_t level) {
  const auto [width, height, depth] = image.shape().extent_at(level);
  return {width, height, depth};
}

VkBufferImageCopy region_of(const ReplayResource& image, const ReplayPart& part, uint64_t offset) {
  return {.bufferOffset = offset,
          .imageSubresource = {part.aspect, part.level, part.layer, 1},
          .imageExtent = extent_of(image, part.level)};
}

/// Between the captured depth format and the one that the device has in its place.
std::string as_format(std::string bytes, const ReplayResource& image, const ReplayPart& part,
                      std::pair<VkFormat, VkFormat> formats) {
  if (formats.first == formats.second || part.aspect != VK_IMAGE_ASPECT_DEPTH_BIT) {
    return bytes;
  }
  return converted(
             {formats.first, image.shape().extent_at(part.level), 1, false, {std::move(bytes)}},
             formats.second)
      .levels.front();
}

void copy_image(const Gpu& gpu, VkCommandBuffer commands, const ReplayResource& shape,
                const Image& from, const Image& to) {
  for (uint32_t level = 0; level < shape.levels; ++level) {
    const VkImageSubresourceLayers all{aspects_of(from.format), level, 0, shape.layers};
    const VkImageCopy region{all, {}, all, {}, extent_of(shape, level)};
    VULKAN(gpu, vkCmdCopyImage)(commands, from.handle, from.layout, to.handle, to.layout, 1,
                                &region);
  }
}

}  // namespace

Replayed::Replayed(const OpenDevice& device, const Scene& scene, const Arena& arena)
    : device_(device), replay_(*scene.replay) {
  std::map<uint32_t, bool> written;
  for (const ReplayUse& use : all_uses(replay_)) {
    written[resource_of(replay_, use)] |= use.role != ReplayUse::Role::Read;
  }
  for (const auto& [index, is_written] : written) {
    const ReplayResource& own = replay_.resources[index];
    if (own.is_image()) {
      add_image(index, is_written);
    } else {
      buffers_[index] = own.address != 0 ? arena.place_of(own)
                                         : create_buffer(device.gpu, own.size, any_buffer_usage,
                                                         own.is_in_host_memory);
    }
  }
}

void Replayed::add_image(uint32_t index, bool is_written) {
  const Gpu& gpu = device_.gpu;
  const ReplayResource& own = replay_.resources[index];
  const VkFormat format = depth_format_for(gpu, own.format);
  constexpr std::array types = {VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_2D,
                                VK_IMAGE_VIEW_TYPE_3D};
  const bool is_extended = (own.flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) != 0;
  Image& image = images_[index] =
      create_image(gpu,
                   {.format = format,
                    .view_type = types.at(own.type % types.size()),
                    .extent = extent_of(own, 0),
                    .layers = own.layers,
                    .levels = own.levels,
                    .samples = own.samples,
                    .usage = own.usage & (is_extended ? ~0U : usage_offered(gpu, format)),
                    .is_bare = true,
                    .flags = own.flags},
                   fmt::format("the event's image of {}", describe_size(own.shape())));
  const bool is_sampled = !is_written && (image.usage & VK_IMAGE_USAGE_SAMPLED_BIT) != 0 &&
                          (image.usage & VK_IMAGE_USAGE_STORAGE_BIT) == 0;
  resting_[index] = is_sampled ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_GENERAL;
}

const Buffer& Replayed::staging(uint64_t size) {
  if (staging_.size < size) {
    staging_ = create_buffer(device_.gpu, std::max(size, 2 * staging_.size), 0);
  }
  return staging_;
}

void Replayed::upload_buffer(uint32_t index) {
  const ReplayResource& own = replay_.resources[index];
  const Buffer& to = buffers_.at(index);
  std::string bytes(own.bytes.begin(), own.bytes.end());
  std::vector<VkBufferCopy> regions(bytes.empty() ? 0 : 1, {0, to.offset, bytes.size()});
  for (const ReplayPart& page : own.before) {
    regions.push_back({bytes.size(), to.offset + page.offset, page.size});
    bytes += replay_.bytes_of(page);
  }
  const Buffer& from = staging(bytes.size());
  std::ranges::copy(bytes, from.bytes.begin());
  do_now(device_, [&](VkCommandBuffer commands) {
    // The arena starts as zeros, and its buffers may overlap.
    if (own.address == 0 && bytes.size() < own.size) {
      VULKAN(device_.gpu, vkCmdFillBuffer)(commands, to.handle, 0, VK_WHOLE_SIZE, 0);
      full_barrier(device_.gpu, commands);
    }
    if (!regions.empty()) {
      VULKAN(device_.gpu, vkCmdCopyBuffer)(commands, from.handle, to.handle, count_of(regions),
                                           regions.data());
    }
  });
}

void Replayed::upload_picture(uint32_t index) {
  // A copy starts at a multiple of the size of any texel or block.
  constexpr uint64_t alignment = 96;
  const Gpu& gpu = device_.gpu;
  const ReplayResource& own = replay_.resources[index];
  Image& image = images_.at(index);
  std::string bytes;
  std::vector<VkBufferImageCopy> regions;
  for (const ReplayPart& part : own.before) {
    regions.push_back(region_of(own, part, bytes.size()));
    bytes += as_format(replay_.bytes_of(part), own, part, {own.format, image.format});
    bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
  }
  const Buffer& from = staging(bytes.size());
  std::ranges::copy(bytes, from.bytes.begin());
  do_now(device_, [&](VkCommandBuffer commands) {
    if (!describe_format(own.format).is_compressed()) {
      clear_image(gpu, commands, image, 0);
    }
    change_layout(gpu, commands, image, VK_IMAGE_LAYOUT_GENERAL);
    if (!regions.empty()) {
      VULKAN(gpu, vkCmdCopyBufferToImage)(commands, from.handle, image.handle, image.layout,
                                          count_of(regions), regions.data());
    }
    change_layout(gpu, commands, image, resting_.at(index));
  });
}

void Replayed::upload() {
  for (const auto& [index, buffer] : buffers_) {
    upload_buffer(index);
  }
  for (const auto& [index, image] : images_) {
    upload_picture(index);
  }
}

void Replayed::remember() {
  const Gpu& gpu = device_.gpu;
  SeenTables seen;
  std::set<std::tuple<uint32_t, uint64_t, uint64_t>> ranges;
  for (const ReplayUse& use : uses_of(replay_, replay_.event, seen)) {
    const uint32_t index = resource_of(replay_, use);
    if (use.role == ReplayUse::Role::Read) {
      continue;
    }
    if (use.view != no_index && !first_images_.contains(index)) {
      first_images_[index] = create_image(gpu, images_.at(index), "a copy of the event's image");
    } else if (use.view == no_index &&
               ranges.emplace(index, use.range.offset, use.range.size).second) {
      first_ranges_.emplace_back(buffer(use.range),
                                 create_buffer(gpu, use.range.size, any_buffer_usage));
    }
  }
  do_now(device_, [&](VkCommandBuffer commands) {
    for (auto& [index, copy] : first_images_) {
      change_layout(gpu, commands, copy, VK_IMAGE_LAYOUT_GENERAL);
      copy_image(gpu, commands, replay_.resources[index], images_.at(index), copy);
    }
    for (const auto& [own, copy] : first_ranges_) {
      copy_buffer(gpu, commands, own, copy);
    }
  });
}

void Replayed::restore(VkCommandBuffer commands) const {
  for (const auto& [index, copy] : first_images_) {
    copy_image(device_.gpu, commands, replay_.resources[index], copy, images_.at(index));
  }
  for (const auto& [own, copy] : first_ranges_) {
    copy_buffer(device_.gpu, commands, copy, own);
  }
}

Buffer Replayed::buffer(const BufferRange& range) const {
  if (range.resource == no_index) {
    return {};
  }
  const Buffer& whole = buffers_.at(range.resource);
  return {.handle = whole.handle, .size = range.size, .offset = whole.offset + range.offset};
}

VkImage Replayed::image_of(uint32_t view) const {
  return images_.at(replay_.views.at(view).resource).handle;
}

VkImageView Replayed::view(uint32_t index, bool is_attachment) {
  VkImageView& made = views_[{index, is_attachment}];
  if (made != VK_NULL_HANDLE) {
    return made;
  }
  const ReplayView& own = replay_.views.at(index);
  const Image& image = images_.at(own.resource);
  const VkFormat format = image.is_depth() ? image.format : own.format;
  const VkImageViewUsageCreateInfo usage{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                         .usage = image.usage & usage_offered(device_.gpu, format)};
  VkImageSubresourceRange range = own.range;
  range.aspectMask = is_attachment ? aspects_of(format) : range.aspectMask;
  return made = create_view(device_.gpu, {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, &usage, 0,
                                          image.handle, own.type, format, own.swizzle, range});
}

std::string Replayed::read(const BufferRange& range) {
  const Buffer& to = staging(range.size);
  do_now(device_,
         [&](VkCommandBuffer commands) { copy_buffer(device_.gpu, commands, buffer(range), to); });
  return {to.bytes.data(), range.size};
}

std::string Replayed::read(uint32_t resource, const ReplayPart& part) {
  const Gpu& gpu = device_.gpu;
  const ReplayResource& own = replay_.resources.at(resource);
  if (!own.is_image()) {
    return read({resource, part.offset, part.size});
  }
  Image* image = &images_.at(resource);
  if (own.samples > 1 && !resolved_.contains(resource)) {
    resolved_[resource] = create_image(
        gpu, {image->format, image->view_type, image->extent, image->layers}, "a render target");
  }
  const ReplayResource stored{.format = image->format, .extent = own.extent};
  const uint64_t size = image_part(stored, part.aspect, part.level, part.layer).size;
  const Buffer& to = staging(size);
  do_now(device_, [&](VkCommandBuffer commands) {
    if (own.samples > 1) {
      resolve_image(gpu, commands, *image, resolved_[resource]);
      image = &resolved_[resource];
      full_barrier(gpu, commands);
    }
    const VkBufferImageCopy region = region_of(own, part, 0);
    VULKAN(gpu, vkCmdCopyImageToBuffer)(commands, image->handle, image->layout, to.handle, 1,
                                        &region);
  });
  return as_format({to.bytes.data(), size}, own, part, {image->format, own.format});
}

Texture Replayed::read(uint32_t view) {
  const ReplayView& own = replay_.views.at(view);
  const ReplayResource& image = replay_.resources[own.resource];
  const bool is_depth = describe_format(image.format).is_depth();
  Texture texture{is_depth ? image.format : own.format,
                  image.shape().extent_at(own.range.baseMipLevel),
                  0,
                  false,
                  {""}};
  for (const ReplayPart& part : parts_of(replay_, {ReplayUse::Role::Attachment, view})) {
    if (part.level == own.range.baseMipLevel && part.aspect != VK_IMAGE_ASPECT_STENCIL_BIT) {
      texture.levels.front() += read(own.resource, part);
      ++texture.layers;
    }
  }
  // A view of blocks as texels.
  if (const auto [across, down] = describe_format(image.format).block(); across > 1) {
    texture.extent = {(texture.extent[0] + across - 1) / across,
                      (texture.extent[1] + down - 1) / down, texture.extent[2]};
  }
  return texture;
}

}  // namespace shaderlens::runner
