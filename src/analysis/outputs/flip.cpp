// After Andersson and others, "FLIP: A Difference Evaluator for Alternating Images" (2020) and
// "Visualizing Errors in Rendered High Dynamic Range Images" (2021), with their constants. Each
// picture is blurred as the eye blurs it, and the difference of the two colours is raised by that
// of their edges and points. Every filter is a sum of products of two one-dimensional ones.
#include "analysis/outputs/flip.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace shaderlens::outputs {
namespace {

using Kernel = std::vector<float>;
using Colour = std::array<float, 3>;

/// A 4K monitor of 0.7 m, seen from 0.7 m.
constexpr double pixels_per_degree = 67.0206;
constexpr float colour_exponent = 0.7F;
/// Differences up to this share of the largest take up that much of the scale.
constexpr float colour_knee = 0.4F;
constexpr float scale_at_knee = 0.95F;
constexpr int most_exposures = 12;

/// From linear RGB to XYZ over the white point, and back.
// NOLINTNEXTLINE(modernize-use-std-numbers): the first is near log10(e) by chance.
constexpr std::array<Colour, 3> to_xyz = {{{0.433891F, 0.376235F, 0.189874F},
                                           {0.212639F, 0.715169F, 0.072192F},
                                           {0.017753F, 0.109466F, 0.872781F}}};
constexpr std::array<Colour, 3> from_xyz = {{{3.080346F, -1.537399F, -0.542947F},
                                             {-0.921178F, 1.875930F, 0.045248F},
                                             {0.052881F, -0.204011F, 1.151130F}}};

Colour times(const std::array<Colour, 3>& matrix, const Colour& colour) {
  const auto row = [&](const Colour& own) {
    return (own[0] * colour[0]) + (own[1] * colour[1]) + (own[2] * colour[2]);
  };
  return {row(matrix[0]), row(matrix[1]), row(matrix[2])};
}

template <typename Shape>
Kernel kernel_of(int radius, Shape shape) {
  Kernel kernel;
  for (int at = -radius; at <= radius; ++at) {
    kernel.push_back(static_cast<float>(shape(at)));
  }
  return kernel;
}

/// Its positive weights then add up to 1, and its negative ones to -1.
Kernel normalised(Kernel kernel) {
  std::array<float, 2> sums{};
  for (const float weight : kernel) {
    sums.at(weight < 0 ? 1 : 0) += std::abs(weight);
  }
  for (float& weight : kernel) {
    weight /= sums.at(weight < 0 ? 1 : 0);
  }
  return kernel;
}

/// One term of the eye's contrast sensitivity, as a blur.
Kernel sensitivity(double spread, int radius) {
  return kernel_of(radius, [&](int at) {
    return std::exp(-std::pow(std::numbers::pi * at / pixels_per_degree, 2) / spread);
  });
}

/// The edges of the picture go on for ever.
Plane along_rows(const Plane& plane, size_t width, const Kernel& kernel) {
  const size_t radius = kernel.size() / 2;
  Plane result(plane.size());
  Plane padded(width + (2 * radius));
  for (size_t start = 0; start < plane.size(); start += width) {
    std::fill_n(padded.begin(), radius, plane[start]);
    std::copy_n(&plane[start], width, &padded[radius]);
    std::fill_n(&padded[radius + width], radius, plane[start + width - 1]);
    for (size_t tap = 0; tap < kernel.size(); ++tap) {
      std::transform(
          &padded[tap], &padded[tap] + width, &result[start], &result[start],
          [weight = kernel[tap]](float value, float sum) { return sum + (weight * value); });
    }
  }
  return result;
}

Plane along_columns(const Plane& plane, size_t width, const Kernel& kernel) {
  const size_t radius = kernel.size() / 2;
  const size_t height = plane.size() / width;
  Plane result(plane.size());
  for (size_t row = 0; row < height; ++row) {
    for (size_t tap = 0; tap < kernel.size(); ++tap) {
      const float* source =
          &plane[(std::clamp(row + tap, radius, height + radius - 1) - radius) * width];
      std::transform(
          source, source + width, &result[row * width], &result[row * width],
          [weight = kernel[tap]](float value, float sum) { return sum + (weight * value); });
    }
  }
  return result;
}

/// CIELAB with Hunt's adjustment, by which dark colours have less chroma.
Colour perceived_colour(const Colour& linear) {
  const auto curve = [](float value) {
    constexpr float knee = 6.0F / 29;
    return value > knee * knee * knee ? std::cbrt(value)
                                      : (value / (3 * knee * knee)) + (4.0F / 29);
  };
  const Colour xyz = times(to_xyz, linear);
  const float y = curve(xyz[1]);
  const float lightness = (116 * y) - 16;
  return {lightness, 5 * lightness * (curve(xyz[0]) - y), 2 * lightness * (y - curve(xyz[2]))};
}

float colour_distance(const Colour& one, const Colour& other) {
  const float along_a = one[1] - other[1];
  const float along_b = one[2] - other[2];
  return std::pow(
      std::abs(one[0] - other[0]) + std::sqrt((along_a * along_a) + (along_b * along_b)),
      colour_exponent);
}

struct Percept {
  /// Luminance, red against green, and yellow against blue.
  std::array<Plane, 3> opponents;
  Plane edges;
  Plane points;

  [[nodiscard]] Colour colour_at(size_t at) const {
    const float y = opponents[0][at];
    Colour linear = times(from_xyz, {y + opponents[1][at], y, y - opponents[2][at]});
    for (float& value : linear) {
      value = std::clamp(value, 0.0F, 1.0F);
    }
    return perceived_colour(linear);
  }
};

void find_features(const Plane& luminance, size_t width, Percept& percept) {
  constexpr double deviation = 0.5 * 0.082 * pixels_per_degree;
  constexpr int radius = 9;
  const auto bell = [](int at) { return std::exp(-at * at / (2 * deviation * deviation)); };
  const Kernel blur = normalised(kernel_of(radius, bell));
  const Plane blurred = along_rows(luminance, width, blur);
  const auto strength = [&](const Kernel& kernel) {
    Plane across = along_columns(along_rows(luminance, width, kernel), width, blur);
    std::ranges::transform(across, along_columns(blurred, width, kernel), across.begin(),
                           [](float x, float y) { return std::sqrt((x * x) + (y * y)); });
    return across;
  };
  percept.edges = strength(normalised(kernel_of(radius, [&](int at) { return -at * bell(at); })));
  percept.points = strength(normalised(kernel_of(
      radius, [&](int at) { return ((at * at / (deviation * deviation)) - 1) * bell(at); })));
}

Percept perceive(const LinearPicture& picture) {
  Percept percept{picture.colours};
  auto& [luminance, red_green, yellow_blue] = percept.opponents;
  for (size_t at = 0; at < luminance.size(); ++at) {
    const auto [x, y, z] = times(to_xyz, {luminance[at], red_green[at], yellow_blue[at]});
    luminance[at] = y;
    red_green[at] = x - y;
    yellow_blue[at] = y - z;
  }
  find_features(luminance, picture.width, percept);
  const auto blurred = [&](const Plane& plane, const Kernel& kernel) {
    const Kernel unit = normalised(kernel);
    return along_columns(along_rows(plane, picture.width, unit), picture.width, unit);
  };
  luminance = blurred(luminance, sensitivity(0.0047, 5));
  red_green = blurred(red_green, sensitivity(0.0053, 5));
  const auto term = [](double height, double spread) {
    const Kernel kernel = sensitivity(spread, 10);
    const double sum = std::accumulate(kernel.begin(), kernel.end(), 0.0);
    return std::pair(kernel, height / std::sqrt(spread) * sum * sum);
  };
  const auto [wide, wide_weight] = term(34.1, 0.04);
  const auto [narrow, narrow_weight] = term(13.5, 0.025);
  std::ranges::transform(
      blurred(yellow_blue, wide), blurred(yellow_blue, narrow), yellow_blue.begin(),
      [share = static_cast<float>(narrow_weight / (wide_weight + narrow_weight))](
          float one, float other) { return one + (share * (other - one)); });
  return percept;
}

/// Narkowicz's fit to the ACES curve.
LinearPicture exposed(LinearPicture picture, float factor) {
  for (Plane& plane : picture.colours) {
    for (float& value : plane) {
      const float x = std::min(0.6F * factor * value, 1e6F);
      value = std::min(x * ((2.51F * x) + 0.03F) / ((x * ((2.43F * x) + 0.59F)) + 0.14F), 1.0F);
    }
  }
  return picture;
}

}  // namespace

Plane flip_map(const LinearPicture& reference, const LinearPicture& test) {
  const Percept one = perceive(reference);
  const Percept other = perceive(test);
  const float largest = colour_distance(perceived_colour({0, 1, 0}), perceived_colour({0, 0, 1}));
  const float knee = colour_knee * largest;
  Plane errors(one.edges.size());
  for (size_t at = 0; at < errors.size(); ++at) {
    const auto is_same = [at](const Plane& left, const Plane& right) {
      return left[at] == right[at];
    };
    if (std::ranges::equal(one.opponents, other.opponents, is_same)) {
      continue;
    }
    const float distance = colour_distance(one.colour_at(at), other.colour_at(at));
    const float colour =
        distance < knee
            ? distance * scale_at_knee / knee
            : scale_at_knee + ((distance - knee) / (largest - knee) * (1 - scale_at_knee));
    const float feature = std::sqrt(std::max(std::abs(one.edges[at] - other.edges[at]),
                                             std::abs(one.points[at] - other.points[at])) /
                                    std::numbers::sqrt2_v<float>);
    errors[at] = std::pow(colour, 1 - feature);
  }
  return errors;
}

Plane hdr_flip_map(const LinearPicture& reference, const LinearPicture& test) {
  // What the curve takes to 0.85. The exposures take the brightest pixel there, and then the
  // median.
  constexpr double bright = 2.11887;
  const auto& [red, green, blue] = reference.colours;
  Plane luminances(red.size());
  for (size_t at = 0; at < red.size(); ++at) {
    luminances[at] = std::max(times(to_xyz, {red[at], green[at], blue[at]})[1], 1e-7F);
  }
  const auto median = luminances.begin() + (std::ssize(luminances) / 2);
  std::ranges::nth_element(luminances, median);
  const double first = std::log2(bright / std::ranges::max(luminances));
  const double last = std::log2(bright / *median);
  const int count = std::clamp(static_cast<int>(std::ceil(last - first)), 2, most_exposures);
  Plane worst(red.size());
  for (int step = 0; step < count; ++step) {
    const auto factor = static_cast<float>(std::exp2(std::lerp(first, last, step / (count - 1.0))));
    std::ranges::transform(worst, flip_map(exposed(reference, factor), exposed(test, factor)),
                           worst.begin(),
                           [](float one, float other) { return std::max(one, other); });
  }
  return worst;
}

}  // namespace shaderlens::outputs
