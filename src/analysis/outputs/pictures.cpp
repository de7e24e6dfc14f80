// The errors of an image. Its stored values are taken to be what a display gets, as in its PNG,
// unless it has a high dynamic range. FLIP sees neither alpha, negative values nor very small ones,
// so each channel also has a relative error.
#include <numeric>

#include "analysis/outputs/differences.hpp"
#include "analysis/outputs/error_sums.hpp"
#include "model/formats.hpp"
#include "model/texels.hpp"

namespace shaderlens::outputs {
namespace {

using Channels = std::array<Plane, 4>;

constexpr size_t error_tile_side = 16;
constexpr size_t band_rows = 48;
constexpr size_t band_period = 4 * band_rows;
/// Fewer values than this above 1 are overshoot that a display would clamp.
constexpr double least_share_of_hdr = 0.01;

bool has_high_range(const Channels& channels) {
  double above = 0;
  for (const Plane& plane : std::span(channels).first(3)) {
    above +=
        static_cast<double>(std::ranges::count_if(plane, [](float value) { return value > 1; }));
  }
  return above > least_share_of_hdr * 3 * static_cast<double>(channels[0].size());
}

float linear_of_display(float value) {
  constexpr size_t steps = 4096;
  static const Plane table = [] {
    Plane values;
    for (size_t step = 0; step < steps + 2; ++step) {
      values.push_back(static_cast<float>(linear_of_srgb(static_cast<double>(step) / steps)));
    }
    return values;
  }();
  const float place = std::min(value, 1.0F) * steps;
  const auto below = static_cast<size_t>(place);
  return table[below] + ((place - static_cast<float>(below)) * (table[below + 1] - table[below]));
}

/// A lone channel is grey, a NaN is black, and an infinity is as bright as a half can be.
LinearPicture seen(const Channels& channels, const Texture& texture, bool is_hdr) {
  const bool is_grey = TexelCodec(texture.format).channels() == 1;
  LinearPicture picture{texture.extent[0], texture.extent[1]};
  for (size_t index = 0; index < picture.colours.size(); ++index) {
    Plane& plane = picture.colours.at(index) = channels.at(is_grey ? 0 : index);
    for (float& value : plane) {
      value = value > 0 ? std::min(value, 65504.0F) : 0;
      value = is_hdr ? value : linear_of_display(value);
    }
  }
  return picture;
}

/// One slice of both sides, with values that mean the same.
struct SlicePair {
  SlicePair(const Texture& before, const Texture& after) {
    const bool differ_in_encoding =
        describe_format(before.format).has("SRGB") != describe_format(after.format).has("SRGB");
    constexpr VkFormat wide = VK_FORMAT_R32G32B32A32_SFLOAT;
    old = channels_of(differ_in_encoding ? converted(before, wide) : before);
    now = channels_of(differ_in_encoding ? converted(after, wide) : after);
    const bool is_hdr = has_high_range(old);
    flip = (is_hdr ? hdr_flip_map : flip_map)(seen(old, before, is_hdr), seen(now, after, is_hdr));
  }

  Channels old;
  Channels now;
  Plane flip;
};

Texture part_to_compare(const Texture& texture, uint32_t slice, Coverage coverage) {
  Texture part = slice_of(texture, slice);
  if (coverage == Coverage::Whole || part.extent[1] < 2 * band_period) {
    return part;
  }
  const size_t row_bytes = part.bytes_at(0) / part.extent[1];
  std::string bands;
  for (size_t row = band_rows; row < part.extent[1]; row += band_period) {
    bands += part.levels.front().substr(row * row_bytes, band_rows * row_bytes);
  }
  part.extent[1] = static_cast<uint32_t>(bands.size() / row_bytes);
  part.levels = {std::move(bands)};
  return part;
}

/// What each channel's errors are relative to. A channel that is nearly empty is measured by the
/// others, or by the range of its format.
std::array<double, 4> scales_of(const std::array<ErrorSums, 4>& sums, bool is_normalised) {
  const double brightest =
      std::max({sums[0].mean_size(), sums[1].mean_size(), sums[2].mean_size()});
  std::array<double, 4> scales{};
  std::ranges::transform(sums, scales.begin(), [&](const ErrorSums& each) {
    return std::max(each.mean_size(), is_normalised ? 0.25 : 0.05 * brightest);
  });
  return scales;
}

double worst_tile(const SlicePair& pair, size_t width, const std::array<double, 4>& scales) {
  const size_t across = ((width - 1) / error_tile_side) + 1;
  std::vector<std::pair<double, double>> tiles(across *
                                               ((pair.flip.size() / width / error_tile_side) + 1));
  for (size_t at = 0; at < pair.flip.size(); ++at) {
    double error = pair.flip[at];
    for (size_t channel = 0; channel < scales.size(); ++channel) {
      const double old = pair.old.at(channel)[at];
      error = std::max(error, relative(std::abs(pair.now.at(channel)[at] - old),
                                       std::abs(old) + scales.at(channel)));
    }
    auto& [sum, count] =
        tiles[(at / width / error_tile_side * across) + (at % width / error_tile_side)];
    sum += error;
    ++count;
  }
  double worst = 0;
  for (const auto& [sum, count] : tiles) {
    worst = std::max(worst, sum / std::max(count, 1.0));
  }
  return worst;
}

}  // namespace

std::array<Plane, 4> channels_of(const Texture& texture) {
  const TexelCodec codec(texture.format);
  const size_t count = size_t{texture.extent[0]} * texture.extent[1];
  Channels channels;
  channels.fill(Plane(count));
  for (size_t at = 0; at < count; ++at) {
    const Texel texel = codec.read(&texture.levels.front()[at * codec.bytes()]);
    for (size_t channel = 0; channel < channels.size(); ++channel) {
      channels.at(channel)[at] = static_cast<float>(texel.at(channel));
    }
  }
  return channels;
}

Plane flip_of(const Texture& before, const Texture& after) {
  return SlicePair(before, after).flip;
}

void compare_pictures(const Texture& before, const Texture& after, Coverage coverage,
                      OutputDiff& diff) {
  const size_t channels =
      std::max(TexelCodec(before.format).channels(), TexelCodec(after.format).channels());
  const bool is_normalised = describe_format(before.format).is_normalised();
  std::vector<ErrorSums> parts;
  double flip = 0;
  double relative_error = 0;
  for (uint32_t slice = 0; slice < before.slices(); ++slice) {
    const SlicePair pair(part_to_compare(before, slice, coverage),
                         part_to_compare(after, slice, coverage));
    std::array<ErrorSums, 4> sums;
    for (size_t channel = 0; channel < channels; ++channel) {
      for (size_t at = 0; at < pair.flip.size(); ++at) {
        sums.at(channel).add(pair.old.at(channel)[at], pair.now.at(channel)[at]);
      }
    }
    const std::array<double, 4> scales = scales_of(sums, is_normalised);
    double worst_channel = 0;
    for (size_t channel = 0; channel < channels; ++channel) {
      const ErrorSums& own = parts.emplace_back(sums.at(channel));
      worst_channel = std::max(worst_channel, relative(own.errors, own.count * scales.at(channel)));
    }
    relative_error += worst_channel / before.slices();
    flip += std::accumulate(pair.flip.begin(), pair.flip.end(), 0.0) /
            static_cast<double>(pair.flip.size() * before.slices());
    diff.worst_error = std::max(diff.worst_error, worst_tile(pair, before.extent[0], scales));
  }
  take_totals(parts, 1, diff);
  diff.flip = flip;
  diff.error = std::max(flip, relative_error);
}

}  // namespace shaderlens::outputs
