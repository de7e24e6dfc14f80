#include "programs/runner/image_loading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/formats.hpp"
#include "model/noise.hpp"
#include "model/texels.hpp"

namespace shaderlens::runner {
namespace {

constexpr float made_up_grey = 0.5;

uint32_t all_levels(VkExtent3D extent) {
  return std::bit_width(std::max({extent.width, extent.height, extent.depth}));
}

/// Counts do not depend on how texels are stored, so a CPU may keep them uncompressed.
VkFormat fillable_format(const Gpu& gpu, VkFormat wanted, const std::string& name) {
  const FormatInfo format = describe_format(wanted);
  if (format.is_compressed() && gpu.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) {
    throw Error(Cause::Unsupported,
                fmt::format("profile cannot make up a picture in {} for `{}`, so it cannot time "
                            "that on a GPU; give a DDS or KTX2 file with --input",
                            format.name, name));
  }
  return format.is_compressed() ? byte_format_for(wanted) : wanted;
}

/// Converting a small tile and copying it is much quicker than converting a large image.
void add_noise(const Gpu& gpu, uint64_t seed, const std::string& name, LoadedImage& image) {
  const Image& own = image.own;
  const Texture noise = make_noise(seed, own.extent.width + (2 * own.extent.depth),
                                   own.extent.height + own.extent.depth);
  const bool is_flat =
      own.view_type == VK_IMAGE_VIEW_TYPE_2D || own.view_type == VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  const VkExtent3D part = {std::min(noise.extent[0], own.extent.width),
                           std::min(noise.extent[1], own.extent.height), 1};
  const bool is_tiled = is_flat && std::ranges::max(noise.extent) == noise_period &&
                        uint64_t{part.width} * part.height < own.layer_texels();
  if (is_tiled) {
    image.tile = create_image(
        gpu,
        {.format = own.format, .extent = part, .levels = std::min(own.levels, all_levels(part))},
        name);
  }
  const VkExtent3D extent = is_tiled ? part : own.extent;
  const Texture layer = tiled(own.is_depth() ? converted(noise, own.format) : noise,
                              {extent.width, extent.height, extent.depth});
  image.source = create_buffer(gpu, layer.bytes_at(0), 0);
  std::ranges::copy(layer.levels.front(), image.source->bytes.begin());
  if (!own.is_depth() && own.format != byte_format_for(own.format)) {
    image.converter = create_image(gpu, {byte_format_for(own.format), own.view_type, extent}, name);
  }
}

void add_texture(const Gpu& gpu, const Texture& texture, LoadedImage& image) {
  // A copy starts at a multiple of the size of any block.
  constexpr uint64_t alignment = 32;
  const VkImageAspectFlags aspect =
      image.own.is_depth() ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  std::string bytes;
  for (uint32_t level = 0; level < texture.levels.size(); ++level) {
    const auto [width, height, depth] = texture.extent_at(level);
    for (uint32_t layer = 0; layer < image.own.layers; layer += texture.layers) {
      image.regions.push_back({.bufferOffset = bytes.size(),
                               .imageSubresource = {aspect, level, layer, texture.layers},
                               .imageExtent = {width, height, depth}});
    }
    bytes += texture.levels[level];
    bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
  }
  image.source = create_buffer(gpu, bytes.size(), 0);
  std::ranges::copy(bytes, image.source->bytes.begin());
}

}  // namespace

LoadedImage load_image(const Gpu& gpu, Image wanted, const BoundInput& input) {
  const std::string name = "`" + input.name + "`";
  const Texture* texture = input.image.texture.get();
  wanted.format =
      texture != nullptr ? texture->format : fillable_format(gpu, wanted.format, input.name);
  const bool is_direct =
      texture != nullptr || wanted.is_depth() || wanted.format == byte_format_for(wanted.format);
  const bool takes_data =
      wanted.samples == 1 &&
      (is_direct || has_features(gpu, wanted.format, VK_FORMAT_FEATURE_BLIT_DST_BIT));
  if (texture != nullptr && !takes_data) {
    throw Error(Cause::Unsupported, "the device cannot copy a picture into " + name);
  }
  constexpr VkFormatFeatureFlags blits =
      VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;
  if (texture != nullptr && texture->levels.size() > 1) {
    wanted.levels = count_of(texture->levels);
  } else if (input.image.levels > 1 && (!takes_data || has_features(gpu, wanted.format, blits))) {
    wanted.levels = all_levels(wanted.extent);
  }
  const bool is_storage = wanted.usage == VK_IMAGE_USAGE_STORAGE_BIT;
  LoadedImage image{
      .own = create_image(gpu, wanted, name),
      .layout = is_storage ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
      .is_written = is_storage && !input.is_read_only,
      .grey = made_up_grey};
  if (texture != nullptr) {
    add_texture(gpu, *texture, image);
  } else if (takes_data) {
    add_noise(gpu, input.image.seed, name, image);
  }
  return image;
}

void fill_image(const Gpu& gpu, VkCommandBuffer commands, LoadedImage& image, bool at_first) {
  Image& filled = image.tile ? *image.tile : image.own;
  if (!image.source) {
    clear_image(gpu, commands, image.own, image.grey);
  } else if (!image.regions.empty()) {
    change_layout(gpu, commands, filled, VK_IMAGE_LAYOUT_GENERAL);
    VULKAN(gpu, vkCmdCopyBufferToImage)(commands, image.source->handle, filled.handle,
                                        filled.layout, count_of(image.regions),
                                        image.regions.data());
    if (image.regions.back().imageSubresource.mipLevel == 0) {
      fill_levels(gpu, commands, filled);
    }
  } else if (at_first || !image.tile) {
    // A tile keeps its contents.
    upload_image(gpu, commands, *image.source, image.converter ? *image.converter : filled);
    if (image.converter) {
      convert_image(gpu, commands, *image.converter, filled);
    }
    fill_levels(gpu, commands, filled);
  }
  if (image.tile) {
    repeat_image(gpu, commands, *image.tile, image.own);
  }
  change_layout(gpu, commands, image.own, image.layout);
}

}  // namespace shaderlens::runner
