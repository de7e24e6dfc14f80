#include "model/texture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "model/formats.hpp"

namespace shaderlens {

std::array<uint32_t, 3> Texture::extent_at(size_t level) const {
  std::array<uint32_t, 3> sides = extent;
  for (uint32_t& side : sides) {
    side = std::max(side >> level, 1U);
  }
  return sides;
}

uint64_t Texture::bytes_at(size_t level) const {
  const FormatInfo info = describe_format(format);
  const auto [across, down] = info.block();
  const auto [width, height, depth] = extent_at(level);
  const uint64_t blocks = uint64_t{(width + across - 1) / across} * ((height + down - 1) / down);
  return blocks * depth * layers * std::lround(info.texel_bytes() * across * down);
}

std::string describe_size(const Texture& texture) {
  const auto [width, height, depth] = texture.extent;
  return fmt::format("{}x{}{}{}", width, height, depth > 1 ? fmt::format("x{}", depth) : "",
                     texture.layers > 1 ? fmt::format(" in {} layers", texture.layers) : "");
}

Texture slice_of(const Texture& texture, uint32_t slice) {
  Texture one{texture.format, {texture.extent[0], texture.extent[1], 1}};
  one.levels = {texture.levels.front().substr(slice * one.bytes_at(0), one.bytes_at(0))};
  return one;
}

void turn_upside_down(Texture& texture) {
  for (size_t level = 0; level < texture.levels.size(); ++level) {
    const std::span bytes(texture.levels[level]);
    const auto [width, height, depth] = texture.extent_at(level);
    const size_t length = bytes.size() / height / depth / texture.layers;
    for (size_t first = 0; first < size_t{height} * depth * texture.layers; first += height) {
      for (size_t row = 0; row < height / 2; ++row) {
        std::ranges::swap_ranges(bytes.subspan((first + row) * length, length),
                                 bytes.subspan((first + height - 1 - row) * length, length));
      }
    }
  }
}

Texture tiled(const Texture& tile, std::array<uint32_t, 3> extent) {
  const auto texel = static_cast<size_t>(describe_format(tile.format).texel_bytes());
  const size_t line_bytes = texel * tile.extent[0];
  Texture whole{tile.format, extent};
  std::string& bytes = whole.levels.emplace_back();
  for (uint64_t row = 0; row < uint64_t{extent[1]} * extent[2]; ++row) {
    const uint64_t slice = row / extent[1];
    const std::string_view line =
        std::string_view(tile.levels.front())
            .substr(((row % extent[1]) + slice) % tile.extent[1] * line_bytes, line_bytes);
    const size_t end = bytes.size() + (extent[0] * texel);
    for (size_t start = 2 * slice % tile.extent[0] * texel; bytes.size() < end; start = 0) {
      bytes += line.substr(start, end - bytes.size());
    }
  }
  return whole;
}

}  // namespace shaderlens
