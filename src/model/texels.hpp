// The values of texels and vertex attributes in any format that is not compressed.
#pragma once

#include "model/texture.hpp"

namespace shaderlens {

/// Red, green, blue and alpha. A depth is red.
using Texel = std::array<double, 4>;

/// It knows a format from its name. The values of an sRGB format stay encoded.
class TexelCodec {
 public:
  explicit TexelCodec(VkFormat format);

  /// Channels that the format lacks are 0, and alpha is 1.
  [[nodiscard]] Texel read(const char* bytes) const;
  /// Each value becomes the nearest that the format has.
  void write(const Texel& texel, char* bytes) const;

  [[nodiscard]] size_t bytes() const { return bytes_; }
  [[nodiscard]] size_t channels() const { return channels_.size(); }

 private:
  enum class Kind : uint8_t { Unsigned, Signed, Float, SmallFloat, SharedExponent };

  struct Channel {
    size_t component = 0;
    unsigned bits = 0;
    unsigned position = 0;
    /// What 1 is stored as.
    double one = 1;
  };

  [[nodiscard]] double decode(uint64_t stored, const Channel& channel) const;
  [[nodiscard]] uint64_t encode(double value, const Channel& channel) const;

  Kind kind_ = Kind::Unsigned;
  size_t bytes_ = 0;
  std::vector<Channel> channels_;
};

double linear_of_srgb(double encoded);

/// As a shader would see it, with two exceptions that suit pictures: values of UNORM are taken to
/// be encoded already where they go to sRGB and the other way, and an integer format takes and
/// gives the stored numbers of a UNORM one.
Texture converted(const Texture& texture, VkFormat format);

}  // namespace shaderlens
