// The formats of render targets, depth buffers, textures and vertex attributes.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace shaderlens {

struct FormatInfo {
  /// Vulkan's, without its prefix.
  std::string_view name;
  VkFormat format = VK_FORMAT_UNDEFINED;

  [[nodiscard]] bool is_depth() const;
  [[nodiscard]] bool is_integer() const;
  /// It is stored in blocks of texels.
  [[nodiscard]] bool is_compressed() const;
  /// Its values lie between 0 or -1 and 1, so it cannot hold a NaN.
  [[nodiscard]] bool is_normalised() const;
  [[nodiscard]] bool has(std::string_view part) const {
    return name.find(part) != std::string_view::npos;
  }
  /// The width and height of a block; 1 and 1 unless it is compressed.
  [[nodiscard]] std::array<unsigned, 2> block() const;
  /// Of one element, unless it is compressed.
  [[nodiscard]] unsigned bytes() const;
  /// What sampling a texel reads from memory: a share of a block, or a depth without its stencil.
  [[nodiscard]] double texel_bytes() const;
};

/// Without the compressed ones.
std::span<const FormatInfo> known_formats();

/// Takes Vulkan's and DXGI's names, with or without their prefix, in any letter case.
std::optional<FormatInfo> format_named(std::string_view name);

/// Also takes GLSL's names, and compressed formats, as in `rgba16f`, `bc7` and `astc_6x6`.
std::optional<FormatInfo> texture_format_named(std::string_view name);

/// Its name is empty if it is none of the known ones.
FormatInfo describe_format(VkFormat format);

}  // namespace shaderlens
