// An image with its first contents, which are a texture of the scene's or noise.
#pragma once

#include "programs/runner/memory.hpp"

namespace shaderlens::runner {

struct LoadedImage {
  Image own;
  /// The layout that runs need.
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  bool is_written = false;
  /// Its first contents. Without them it is cleared to `grey`.
  std::optional<Buffer> source;
  /// Where their levels and layers go, if they are a texture's. Else they are one layer.
  std::vector<VkBufferImageCopy> regions;
  float grey = 0;
  /// They pass through this if their format is not its own.
  std::optional<Image> converter;
  /// If it repeats them, they are made once in this, with their levels.
  std::optional<Image> tile;
};

/// Makes the image that `wanted` describes. Throws Error if the device cannot hold or fill it.
LoadedImage load_image(const Gpu& gpu, Image wanted, const BoundInput& input);

/// Gives it its first contents and its layout. Before the first run, `at_first` must be set once.
void fill_image(const Gpu& gpu, VkCommandBuffer commands, LoadedImage& image, bool at_first);

}  // namespace shaderlens::runner
