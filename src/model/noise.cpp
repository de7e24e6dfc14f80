#include "model/noise.hpp"

#include <algorithm>

namespace shaderlens {

template <uint32_t Cells>
NoiseChannel::Octave<Cells>::Octave(uint64_t key) {
  for (uint32_t row = 0; row < Cells; ++row) {
    for (uint32_t cell = 0; cell < Cells; ++cell) {
      const float left = corner_value(key + Cells, cell, row);
      const float right = corner_value(key + Cells, (cell + 1) % Cells, row);
      for (uint32_t x = cell * side; x < (cell + 1) * side; ++x) {
        rows_[row][x] = blend(left, right, x);
      }
    }
  }
}

NoiseChannel::NoiseChannel(uint64_t seed, uint32_t channel)
    : key_(seed + (channel * 0xd1342543de82ef95U)), coarse_(key_), fine_(key_) {}

Texture make_noise(uint64_t seed, uint32_t width, uint32_t height) {
  constexpr uint32_t channels = 4;
  width = std::min(width, noise_period);
  height = std::min(height, noise_period);
  Texture picture{VK_FORMAT_R8G8B8A8_UNORM, {width, height, 1}};
  std::string& bytes = picture.levels.emplace_back(picture.bytes_at(0), '\0');
  for (uint32_t channel = 0; channel < channels; ++channel) {
    const NoiseChannel noise(seed, channel);
    for (uint32_t at = 0; at < width * height; ++at) {
      bytes[(size_t{at} * channels) + channel] =
          static_cast<char>(noise.at(at % width, at / width));
    }
  }
  return picture;
}

}  // namespace shaderlens
