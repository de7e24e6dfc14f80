#include "features/frame/preview.hpp"

#include <algorithm>
#include <cmath>

#include "compile/pictures/picture_files.hpp"
#include "model/formats.hpp"
#include "model/texels.hpp"

namespace shaderlens::frame {
namespace {

/// Along each side of a pixel, for its mean.
constexpr uint32_t most_samples = 3;

using Colour = std::array<double, 3>;

Colour mean_of(const Texture& texture, const TexelCodec& codec, uint32_t left, uint32_t top,
               uint32_t step) {
  const uint32_t stride = (step + most_samples - 1) / most_samples;
  Colour sum{};
  double count = 0;
  for (uint32_t y = top; y < std::min(top + step, texture.extent[1]); y += stride) {
    for (uint32_t x = left; x < std::min(left + step, texture.extent[0]); x += stride) {
      const Texel texel = codec.read(
          &texture.levels.front()[((size_t{y} * texture.extent[0]) + x) * codec.bytes()]);
      for (size_t channel = 0; channel < sum.size(); ++channel) {
        const double value = texel.at(codec.channels() == 1 ? 0 : channel);
        sum.at(channel) += std::isfinite(value) ? value : 0;
      }
      ++count;
    }
  }
  return {sum[0] / count, sum[1] / count, sum[2] / count};
}

}  // namespace

Texture preview_of(const Texture& texture, uint32_t side, const std::vector<bool>& marks) {
  const Texture plain = decompressed(texture);
  const FormatInfo format = describe_format(plain.format);
  const TexelCodec codec(plain.format);
  const auto [width, height, depth] = plain.extent;
  const uint32_t step = ((std::max(width, height) - 1) / std::max(side, 1U)) + 1;
  Texture preview{VK_FORMAT_R8G8B8A8_SRGB,
                  {((width - 1) / step) + 1, ((height - 1) / step) + 1, 1}};
  std::vector<Colour> colours;
  double least = INFINITY;
  double most = -least;
  for (uint32_t y = 0; y < height; y += step) {
    for (uint32_t x = 0; x < width; x += step) {
      const auto [low, high] =
          std::ranges::minmax(colours.emplace_back(mean_of(plain, codec, x, y, step)));
      least = std::min(least, low);
      most = std::max(most, high);
    }
  }
  const bool stretches = (format.is_depth() || format.is_integer()) && most > least;
  const bool is_linear = !format.is_depth() && format.has("FLOAT");
  std::string& bytes =
      preview.levels.emplace_back(colours.size() * 4, marks.empty() ? '\xff' : '\0');
  for (size_t pixel = 0; pixel < colours.size(); ++pixel) {
    for (size_t channel = 0; channel < 3; ++channel) {
      const double own = colours[pixel].at(channel);
      const double value = std::clamp(stretches ? (own - least) / (most - least) : own, 0.0, 1.0);
      bytes[(4 * pixel) + channel] =
          static_cast<char>(std::lround(255 * (is_linear ? std::pow(value, 1 / 2.2) : value)));
    }
  }
  for (size_t texel = 0; texel < marks.size(); ++texel) {
    if (marks[texel]) {
      bytes[(4 * ((texel / width / step * preview.extent[0]) + (texel % width / step))) + 3] =
          '\xff';
    }
  }
  return preview;
}

}  // namespace shaderlens::frame
