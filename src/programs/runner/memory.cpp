#include "programs/runner/memory.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/formats.hpp"

namespace shaderlens::runner {
namespace {

constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;

struct Allocations {
  std::vector<VkImageView> views;
  std::vector<VkImage> images;
  std::vector<VkBuffer> buffers;
  std::vector<VkDeviceMemory> memory;
};

Allocations& allocations() {
  static Allocations all;
  return all;
}

/// Of the first type that has the flags of the first of the `choices` that any has.
VkDeviceMemory allocate(const Gpu& gpu, const VkMemoryRequirements& needs,
                        std::initializer_list<VkMemoryPropertyFlags> choices,
                        VkMemoryAllocateFlags flags = 0) {
  const VkMemoryAllocateFlagsInfo options{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = flags};
  VkPhysicalDeviceMemoryProperties offer{};
  VULKAN(gpu, vkGetPhysicalDeviceMemoryProperties)(gpu.physical, &offer);
  for (const VkMemoryPropertyFlags wanted : choices) {
    for (uint32_t type = 0; type < offer.memoryTypeCount; ++type) {
      const VkMemoryType& own = std::span(offer.memoryTypes)[type];
      const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      .pNext = &options,
                                      .allocationSize = needs.size,
                                      .memoryTypeIndex = type};
      VkDeviceMemory memory = VK_NULL_HANDLE;
      if ((needs.memoryTypeBits >> type & 1) != 0 && (own.propertyFlags & wanted) == wanted &&
          needs.size <= std::span(offer.memoryHeaps)[own.heapIndex].size &&
          VULKAN(gpu, vkAllocateMemory)(gpu.device, &info, nullptr, &memory) == VK_SUCCESS) {
        return allocations().memory.emplace_back(memory);
      }
    }
  }
  throw Error(Cause::Unsupported,
              fmt::format("the device has no room for {} MiB more; make the workload smaller",
                          needs.size >> 20));
}

VkImageType image_type_of(VkImageViewType view) {
  if (view == VK_IMAGE_VIEW_TYPE_1D || view == VK_IMAGE_VIEW_TYPE_1D_ARRAY) {
    return VK_IMAGE_TYPE_1D;
  }
  return view == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

void check_image(const Gpu& gpu, const VkImageCreateInfo& info, const std::string& name) {
  VkImageFormatProperties most{};
  const VkResult result = VULKAN(gpu, vkGetPhysicalDeviceImageFormatProperties)(
      gpu.physical, info.format, info.imageType, info.tiling, info.usage, info.flags, &most);
  if (result != VK_SUCCESS || (most.sampleCounts & info.samples) == 0) {
    throw Error(Cause::Unsupported, fmt::format("the device has no images like {}, of {}", name,
                                                describe_format(info.format).name));
  }
  if (info.extent.width > most.maxExtent.width || info.extent.height > most.maxExtent.height ||
      info.extent.depth > most.maxExtent.depth) {
    throw Error(Cause::Unsupported, fmt::format("{} would be {}x{}, and the device allows {}x{}",
                                                name, info.extent.width, info.extent.height,
                                                most.maxExtent.width, most.maxExtent.height));
  }
  if (info.arrayLayers > most.maxArrayLayers) {
    throw Error(Cause::Unsupported, fmt::format("{} would have {} layers, and the device allows {}",
                                                name, info.arrayLayers, most.maxArrayLayers));
  }
}

VkImageSubresourceLayers part_of(const Image& image, uint32_t level, uint32_t layer,
                                 uint32_t count) {
  return {image.is_depth() ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, level, layer,
          count};
}

VkOffset3D corner_of(const Image& image, uint32_t level) {
  const auto side = [&](uint32_t whole) {
    return static_cast<int32_t>(std::max(whole >> level, 1U));
  };
  return {side(image.extent.width), side(image.extent.height), side(image.extent.depth)};
}

}  // namespace

Buffer create_buffer(const Gpu& gpu, uint64_t size, VkBufferUsageFlags usage,
                     bool is_in_host_memory) {
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = size,
      .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  Buffer buffer{.size = size};
  check(VULKAN(gpu, vkCreateBuffer)(gpu.device, &info, nullptr, &buffer.handle), "making a buffer");
  allocations().buffers.push_back(buffer.handle);
  VkMemoryRequirements needs{};
  VULKAN(gpu, vkGetBufferMemoryRequirements)(gpu.device, buffer.handle, &needs);
  constexpr VkMemoryPropertyFlags shared =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const bool has_address = (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0;
  VkDeviceMemory memory =
      usage == 0
          ? allocate(gpu, needs, {shared | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, shared})
          : allocate(gpu, needs,
                     {is_in_host_memory ? shared : VkFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT}},
                     has_address ? VkFlags{VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT} : 0);
  check(VULKAN(gpu, vkBindBufferMemory)(gpu.device, buffer.handle, memory, 0), "making a buffer");
  if (usage == 0) {
    void* start = nullptr;
    check(VULKAN(gpu, vkMapMemory)(gpu.device, memory, 0, VK_WHOLE_SIZE, 0, &start),
          "mapping a buffer");
    buffer.bytes = {static_cast<char*>(start), size};
  }
  return buffer;
}

void free_memory(const Gpu& gpu) {
  const Allocations all = std::exchange(allocations(), {});
  const auto destroy = [&](auto command, const auto& handles) {
    for (auto* handle : handles) {
      command(gpu.device, handle, nullptr);
    }
  };
  destroy(VULKAN(gpu, vkDestroyImageView), all.views);
  destroy(VULKAN(gpu, vkDestroyImage), all.images);
  destroy(VULKAN(gpu, vkDestroyBuffer), all.buffers);
  destroy(VULKAN(gpu, vkFreeMemory), all.memory);
}

void copy_buffer(const Gpu& gpu, VkCommandBuffer commands, const Buffer& from, const Buffer& to) {
  const VkBufferCopy region{from.offset, to.offset, from.size};
  VULKAN(gpu, vkCmdCopyBuffer)(commands, from.handle, to.handle, 1, &region);
}

bool Image::is_depth() const {
  return describe_format(format).is_depth();
}

VkImageSubresourceRange Image::range() const {
  return {aspects_of(format), 0, levels, 0, layers};
}

Image create_image(const Gpu& gpu, Image image, const std::string& name) {
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = image.is_cube() && image.usage != 0 ? VkFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT}
                                                   : image.flags,
      .imageType = image_type_of(image.view_type),
      .format = image.format,
      .extent = image.extent,
      .mipLevels = image.levels,
      .arrayLayers = image.layers,
      .samples = static_cast<VkSampleCountFlagBits>(image.samples),
      .usage = image.usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  check_image(gpu, info, name);
  check(VULKAN(gpu, vkCreateImage)(gpu.device, &info, nullptr, &image.handle), "making an image");
  allocations().images.push_back(image.handle);
  VkMemoryRequirements needs{};
  VULKAN(gpu, vkGetImageMemoryRequirements)(gpu.device, image.handle, &needs);
  check(
      VULKAN(gpu, vkBindImageMemory)(
          gpu.device, image.handle, allocate(gpu, needs, {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT}), 0),
      "making an image");
  VkImageSubresourceRange range = image.range();
  if (image.usage == VK_IMAGE_USAGE_SAMPLED_BIT) {
    range.aspectMask &= ~VkFlags{VK_IMAGE_ASPECT_STENCIL_BIT};
  }
  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image.handle,
                                   .viewType = image.view_type,
                                   .format = image.format,
                                   .subresourceRange = range};
  image.view = image.usage == 0 || image.is_bare ? VK_NULL_HANDLE : create_view(gpu, view);
  image.layout = VK_IMAGE_LAYOUT_UNDEFINED;
  return image;
}

VkImageView create_view(const Gpu& gpu, const VkImageViewCreateInfo& info) {
  VkImageView view = VK_NULL_HANDLE;
  check(VULKAN(gpu, vkCreateImageView)(gpu.device, &info, nullptr, &view), "making an image");
  return allocations().views.emplace_back(view);
}

void change_layout(const Gpu& gpu, VkCommandBuffer commands, Image& image, VkImageLayout layout) {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = std::exchange(image.layout, layout),
      .newLayout = layout,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image.handle,
      .subresourceRange = image.range()};
  VULKAN(gpu, vkCmdPipelineBarrier)(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr,
                                    1, &barrier);
}

bool has_features(const Gpu& gpu, VkFormat format, VkFormatFeatureFlags features) {
  VkFormatProperties properties{};
  VULKAN(gpu, vkGetPhysicalDeviceFormatProperties)(gpu.physical, format, &properties);
  return (properties.optimalTilingFeatures & features) == features;
}

VkFormat byte_format_for(VkFormat format) {
  const std::string_view name = describe_format(format).name;
  for (const auto& [kind, own] : {std::pair("UINT", VK_FORMAT_R8G8B8A8_UINT),
                                  {"SINT", VK_FORMAT_R8G8B8A8_SINT},
                                  {"SRGB", VK_FORMAT_R8G8B8A8_SRGB}}) {
    if (name.find(kind) != std::string_view::npos) {
      return own;
    }
  }
  return VK_FORMAT_R8G8B8A8_UNORM;
}

void clear_image(const Gpu& gpu, VkCommandBuffer commands, Image& image, float grey) {
  change_layout(gpu, commands, image, general);
  const VkImageSubresourceRange range = image.range();
  if (image.is_depth()) {
    const VkClearDepthStencilValue depth{grey, 0};
    VULKAN(gpu, vkCmdClearDepthStencilImage)(commands, image.handle, general, &depth, 1, &range);
    return;
  }
  const uint32_t whole = grey > 0 ? 1 : 0;
  const VkClearColorValue colour = describe_format(image.format).is_integer()
                                       ? VkClearColorValue{.uint32 = {whole, whole, whole, whole}}
                                       : VkClearColorValue{.float32 = {grey, grey, grey, 1}};
  VULKAN(gpu, vkCmdClearColorImage)(commands, image.handle, general, &colour, 1, &range);
}

void upload_image(const Gpu& gpu, VkCommandBuffer commands, const Buffer& from, Image& to) {
  change_layout(gpu, commands, to, general);
  for (uint32_t layer = 0; layer < to.layers; ++layer) {
    const VkBufferImageCopy region{.imageSubresource = part_of(to, 0, layer, 1),
                                   .imageExtent = to.extent};
    VULKAN(gpu, vkCmdCopyBufferToImage)(commands, from.handle, to.handle, general, 1, &region);
  }
}

void download_image(const Gpu& gpu, VkCommandBuffer commands, Image& from, const Buffer& to) {
  change_layout(gpu, commands, from, general);
  const VkBufferImageCopy region{.imageSubresource = part_of(from, 0, 0, from.layers),
                                 .imageExtent = from.extent};
  VULKAN(gpu, vkCmdCopyImageToBuffer)(commands, from.handle, general, to.handle, 1, &region);
}

void convert_image(const Gpu& gpu, VkCommandBuffer commands, Image& from, Image& to) {
  change_layout(gpu, commands, from, general);
  change_layout(gpu, commands, to, general);
  for (uint32_t layer = 0; layer < to.layers; ++layer) {
    const VkImageBlit region{part_of(from, 0, 0, 1),
                             {{}, corner_of(from, 0)},
                             part_of(to, 0, layer, 1),
                             {{}, corner_of(to, 0)}};
    VULKAN(gpu, vkCmdBlitImage)(commands, from.handle, general, to.handle, general, 1, &region,
                                VK_FILTER_NEAREST);
  }
}

void repeat_image(const Gpu& gpu, VkCommandBuffer commands, Image& tile, Image& to) {
  change_layout(gpu, commands, tile, general);
  change_layout(gpu, commands, to, general);
  std::vector<VkImageCopy> regions;
  for (uint32_t part = 0; part < to.levels * to.layers; ++part) {
    const uint32_t level = part / to.layers;
    const uint32_t source = std::min(level, tile.levels - 1);
    const VkOffset3D step = corner_of(tile, source);
    const VkOffset3D end = corner_of(to, level);
    for (int32_t y = 0; y < end.y; y += step.y) {
      for (int32_t x = 0; x < end.x; x += step.x) {
        regions.push_back({part_of(tile, source, 0, 1),
                           {},
                           part_of(to, level, part % to.layers, 1),
                           {x, y, 0},
                           {static_cast<uint32_t>(std::min(step.x, end.x - x)),
                            static_cast<uint32_t>(std::min(step.y, end.y - y)), 1}});
      }
    }
  }
  VULKAN(gpu, vkCmdCopyImage)(commands, tile.handle, general, to.handle, general, count_of(regions),
                              regions.data());
}

void resolve_image(const Gpu& gpu, VkCommandBuffer commands, Image& from, Image& to) {
  change_layout(gpu, commands, from, general);
  change_layout(gpu, commands, to, general);
  const VkImageSubresourceLayers all = part_of(from, 0, 0, from.layers);
  const VkImageResolve region{all, {}, all, {}, from.extent};
  VULKAN(gpu, vkCmdResolveImage)(commands, from.handle, general, to.handle, general, 1, &region);
}

void fill_levels(const Gpu& gpu, VkCommandBuffer commands, Image& image) {
  const bool is_smooth =
      has_features(gpu, image.format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
  for (uint32_t level = 1; level < image.levels; ++level) {
    change_layout(gpu, commands, image, general);
    const VkImageBlit region{part_of(image, level - 1, 0, image.layers),
                             {{}, corner_of(image, level - 1)},
                             part_of(image, level, 0, image.layers),
                             {{}, corner_of(image, level)}};
    VULKAN(gpu, vkCmdBlitImage)(commands, image.handle, general, image.handle, general, 1, &region,
                                is_smooth ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
  }
}

}  // namespace shaderlens::runner
