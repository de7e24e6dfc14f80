// The texels of an image, as a device stores them.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <string>
#include <vector>

namespace shaderlens {

struct Texture {
  VkFormat format = VK_FORMAT_UNDEFINED;
  std::array<uint32_t, 3> extent{1, 1, 1};
  /// Each face of a cube is one.
  uint32_t layers = 1;
  bool is_cube = false;
  /// The largest first. Each has all its layers or slices, one after another, by rows. Of depth and
  /// stencil there is only the depth.
  std::vector<std::string> levels;

  [[nodiscard]] std::array<uint32_t, 3> extent_at(size_t level) const;
  /// What that level must have.
  [[nodiscard]] uint64_t bytes_at(size_t level) const;
  /// The two-dimensional pictures in its first level.
  [[nodiscard]] uint32_t slices() const { return extent[2] * layers; }
};

/// `1280x720`, `64x64x64`, `256x256 in 6 layers`.
std::string describe_size(const Texture& texture);

/// That slice of the first level, alone. It must not be compressed.
Texture slice_of(const Texture& texture, uint32_t slice);

/// Reverses the rows of each slice of each level. It must not be compressed.
void turn_upside_down(Texture& texture);

/// Repeats the first slice over one of that extent. The slices of a volume are shifted against each
/// other, as NoiseChannel says. It must not be compressed.
Texture tiled(const Texture& tile, std::array<uint32_t, 3> extent);

}  // namespace shaderlens
