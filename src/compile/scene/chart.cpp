#include "compile/scene/chart.hpp"

#include <cmath>
#include <random>

#include "compile/scene/inputs.hpp"
#include "model/texels.hpp"

namespace shaderlens::live {
namespace {

constexpr uint32_t patch_side = 32;
constexpr uint32_t patches_across = 8;
constexpr double brightest_highlight = 400;

enum class Patch : uint8_t { Black, White, Flat, Pure, Dark, Ramp, Checks, Edge, Highlight, Count };

double chart_value(Patch patch, double own, uint32_t x, uint32_t y, bool has_highlights) {
  switch (patch) {
    case Patch::Black:
      return 0;
    case Patch::White:
      return 1;
    case Patch::Pure:
      return std::round(own);
    case Patch::Dark:
      return 0.03 * own * y / patch_side;
    case Patch::Ramp:
      return std::lerp(own, 0.5, 0.5 * x / patch_side);
    case Patch::Checks:
      return ((x / 3) + (y / 2)) % 2 == 0 ? own : 1 - own;
    case Patch::Edge:
      return (3 * x) + y < 2 * patch_side ? own : own / 8;
    case Patch::Highlight:
      return has_highlights ? own * std::pow(brightest_highlight, 1.0 * x / patch_side) : own;
    default:
      return own;
  }
}

}  // namespace

Texture make_chart(uint64_t seed, bool has_highlights) {
  constexpr uint32_t side = patch_side * patches_across;
  Texture chart{VK_FORMAT_R32G32B32A32_SFLOAT, {side, side, 1}};
  const TexelCodec codec(chart.format);
  std::string& bytes = chart.levels.emplace_back(chart.bytes_at(0), '\0');
  std::mt19937_64 random(seed);
  for (uint32_t index = 0; index < patches_across * patches_across; ++index) {
    const auto patch = static_cast<Patch>(index % static_cast<uint32_t>(Patch::Count));
    const Texel colour = {next_fraction(random), next_fraction(random), next_fraction(random),
                          index % 5 == 0 ? next_fraction(random) : 1};
    for (uint32_t at = 0; at < patch_side * patch_side; ++at) {
      const uint32_t x = at % patch_side;
      const uint32_t y = at / patch_side;
      Texel texel = colour;
      for (size_t channel = 0; channel < 3; ++channel) {
        texel.at(channel) = chart_value(patch, colour.at(channel), x, y, has_highlights);
      }
      const size_t row = (index / patches_across * patch_side) + y;
      const size_t column = (index % patches_across * patch_side) + x;
      codec.write(texel, &bytes[((row * side) + column) * codec.bytes()]);
    }
  }
  return chart;
}

}  // namespace shaderlens::live
