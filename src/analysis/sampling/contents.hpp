// What a scene's buffers and images hold.
#pragma once

#include <cmath>
#include <map>
#include <utility>

#include "analysis/sampling/lanes.hpp"
#include "model/noise.hpp"
#include "model/scene.hpp"
#include "model/texels.hpp"

namespace shaderlens::sampling {

/// A scene's inputs, then its push constants, then a texture that stands for any that is not known.
class Contents {
 public:
  explicit Contents(const Scene& scene);

  [[nodiscard]] Index size() const { return unknown() + 1; }
  [[nodiscard]] Index push_constants() const { return static_cast<Index>(scene_.inputs.size()); }
  [[nodiscard]] Index unknown() const { return push_constants() + 1; }
  [[nodiscard]] Index find(uint32_t set, uint32_t binding) const;
  [[nodiscard]] const BoundInput& operator[](Index resource) const;

  [[nodiscard]] static Bits address_of(Index resource) {
    return Bits{resource + 1} << address_shift;
  }
  [[nodiscard]] Index resource_at(Bits address) const;

  [[nodiscard]] WordSource source_at(Bits address) const;
  [[nodiscard]] Bits read(Bits address, unsigned width, bool is_float) const;

  /// For each active lane, from the first level. Coordinates wrap around.
  void read(TexelRead what, const std::array<LaneValues, 3>& place, const Lanes& lanes,
            std::span<Bits> result) const;

  [[nodiscard]] double texel_bytes(Index resource) const { return texel_bytes_[resource]; }

  /// As BufferData::member_names; empty if it has none.
  [[nodiscard]] std::string member_name(Bits address) const;

 private:
  /// Within the bytes that the buffer's data has, which the rest repeats.
  [[nodiscard]] std::pair<const BufferData*, uint64_t> locate(Bits address) const;

  const Scene& scene_;
  BoundInput push_constants_;
  BoundInput unknown_;
  std::vector<double> texel_bytes_;
  /// They go by names, so that a new binding leaves the noise in the others as it was.
  std::vector<Bits> seeds_;
  /// By resource and channel. Each is made when it is first read.
  mutable std::map<std::pair<Index, Index>, NoiseChannel> noises_;
  mutable std::map<Index, TexelCodec> codecs_;
};

/// As made-up data is: a float from 0 to 1, or a whole number from 0 to 63.
Bits noise_of(Bits key, bool is_float);

inline uint32_t wrapped(int64_t coordinate, uint32_t size) {
  if (coordinate >= 0 && std::cmp_less(coordinate, size)) {
    return static_cast<uint32_t>(coordinate);
  }
  const int32_t rest = static_cast<int32_t>(coordinate) % static_cast<int32_t>(size);
  return static_cast<uint32_t>(rest) + (rest < 0 ? size : 0);
}

/// The texel that a coordinate lies in.
inline int64_t texel_at(float coordinate) {
  if (!(std::abs(coordinate) < 0x1p31F)) {
    return 0;
  }
  const auto whole = static_cast<int64_t>(coordinate);
  return static_cast<float>(whole) > coordinate ? whole - 1 : whole;
}

}  // namespace shaderlens::sampling
