// Buffers and images, and the commands that move data between them.
#pragma once

#include <span>

#include "programs/runner/device.hpp"

namespace shaderlens::runner {

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  uint64_t size = 0;
  /// Empty unless the host can reach it.
  std::span<char> bytes;
  /// Where it starts, if it is a part of a larger one.
  uint64_t offset = 0;
};

/// With `usage` 0 it is only for copies, and the host can reach it.
Buffer create_buffer(const Gpu& gpu, uint64_t size, VkBufferUsageFlags usage,
                     bool is_in_host_memory = false);

/// Destroys all buffers and images so far. The device must be done with them.
void free_memory(const Gpu& gpu);

/// All the ways in which a replay may use a buffer.
constexpr VkBufferUsageFlags any_buffer_usage =
    VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
    VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;

void copy_buffer(const Gpu& gpu, VkCommandBuffer commands, const Buffer& from, const Buffer& to);

struct Image {
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkImageViewType view_type = VK_IMAGE_VIEW_TYPE_2D;
  VkExtent3D extent{1, 1, 1};
  uint32_t layers = 1;
  uint32_t levels = 1;
  uint32_t samples = 1;
  /// Besides copies. With 0 it has no view.
  VkImageUsageFlags usage = 0;
  VkImage handle = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
  /// After the commands so far.
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
  /// One with `is_bare` has no view, and gets these flags.
  bool is_bare = false;
  VkImageCreateFlags flags = 0;

  [[nodiscard]] bool is_depth() const;
  [[nodiscard]] bool is_cube() const {
    return view_type == VK_IMAGE_VIEW_TYPE_CUBE || view_type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  }
  [[nodiscard]] VkImageSubresourceRange range() const;
  [[nodiscard]] uint64_t layer_texels() const {
    return uint64_t{extent.width} * extent.height * extent.depth;
  }
};

/// Makes what `image` describes. Throws Error, with `name`, if the device has no such image.
Image create_image(const Gpu& gpu, Image image, const std::string& name);

VkImageView create_view(const Gpu& gpu, const VkImageViewCreateInfo& info);

/// Also a full barrier for the image.
void change_layout(const Gpu& gpu, VkCommandBuffer commands, Image& image, VkImageLayout layout);

/// Whether the format has all the `features` in images.
bool has_features(const Gpu& gpu, VkFormat format, VkFormatFeatureFlags features);

/// Of 8-bit RGBA, the format that `format` can be converted to and from.
VkFormat byte_format_for(VkFormat format);

// The rest leave the images in the general layout.

/// To `grey` in all colours with full alpha, or to that depth.
void clear_image(const Gpu& gpu, VkCommandBuffer commands, Image& image, float grey);

/// Gives each layer of the first level the bytes of one.
void upload_image(const Gpu& gpu, VkCommandBuffer commands, const Buffer& from, Image& to);

/// The first level of all layers. Of depth and stencil, only the depth.
void download_image(const Gpu& gpu, VkCommandBuffer commands, Image& from, const Buffer& to);

/// Converts the first layer of `from` into each layer of `to`, which has the same extent.
void convert_image(const Gpu& gpu, VkCommandBuffer commands, Image& from, Image& to);

/// Repeats `tile`, which has the same format and one layer, over all layers and levels of `to`.
/// The levels beyond its own get its last.
void repeat_image(const Gpu& gpu, VkCommandBuffer commands, Image& tile, Image& to);

void resolve_image(const Gpu& gpu, VkCommandBuffer commands, Image& from, Image& to);

/// Makes each level from the one before. With several, the device must be able to blit the format.
void fill_levels(const Gpu& gpu, VkCommandBuffer commands, Image& image);

}  // namespace shaderlens::runner
