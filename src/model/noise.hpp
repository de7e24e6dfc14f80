// The picture that a made-up texture holds.
#pragma once

#include <array>
#include <cstdint>

#include "model/texture.hpp"

namespace shaderlens {

/// It repeats after so many texels, along both axes.
constexpr uint32_t noise_period = 256;

/// One channel of the first level, which has detail at every scale: random values at the corners of
/// a coarse grid and a fine one, blended smoothly, and a random value for the texel itself. All
/// layers hold the same, and slice z of a volume has at (x, y) the texel (x + 2z, y + z).
class NoiseChannel {
 public:
  NoiseChannel(uint64_t seed, uint32_t channel);

  [[nodiscard]] uint8_t at(uint32_t x, uint32_t y) const {
    x %= noise_period;
    y %= noise_period;
    return static_cast<uint8_t>((0.55F * coarse_.at(x, y)) + (0.3F * fine_.at(x, y)) +
                                (0.15F * corner_value(key_, x, y)));
  }

 private:
  /// From 0 to 255, by the mixing steps of SplitMix64.
  static float corner_value(uint64_t key, uint32_t x, uint32_t y) {
    uint64_t bits = key + (((uint64_t{y} * noise_period) + x) * 0x9e3779b97f4a7c15U);
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return static_cast<float>(static_cast<int32_t>(bits >> 56));
  }

  template <uint32_t Cells>
  class Octave {
   public:
    explicit Octave(uint64_t key);

    [[nodiscard]] float at(uint32_t x, uint32_t y) const {
      return blend(rows_[y / side][x], rows_[((y / side) + 1) % Cells][x], y);
    }

   private:
    static constexpr uint32_t side = noise_period / Cells;

    static float blend(float from, float to, uint32_t position) {
      const float along = static_cast<float>(position % side) / side;
      return from + ((to - from) * along * along * (3 - (2 * along)));
    }

    /// Those through the corners.
    std::array<std::array<float, noise_period>, Cells> rows_{};
  };

  uint64_t key_;
  Octave<4> coarse_;
  Octave<32> fine_;
};

/// As much of the noise as tiles an image of that size, in 8-bit RGBA.
Texture make_noise(uint64_t seed, uint32_t width, uint32_t height);

}  // namespace shaderlens
