#include "model/texels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "model/formats.hpp"

namespace shaderlens {
namespace {

/// Of a half without its sign, which a float of 10 or 11 bits is the top of.
constexpr unsigned unsigned_half_bits = 15;
constexpr unsigned shared_exponent_position = 27;
/// The exponent's bias and the bits of a mantissa together.
constexpr int shared_exponent_offset = 24;

double value_of_half(uint64_t bits) {
  static const std::vector<float> all = [] {
    std::vector<float> values(1 << 16);
    for (size_t each = 0; each < values.size(); ++each) {
      values[each] = static_cast<float>(std::bit_cast<_Float16>(static_cast<uint16_t>(each)));
    }
    return values;
  }();
  return all[bits];
}

uint64_t half_of_value(double value) {
  return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
}

double clamped_or_zero(double value, double least, double most) {
  return std::isnan(value) ? 0 : std::clamp(value, least, most);
}

double srgb_of_linear(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : (1.055 * std::pow(linear, 1 / 2.4)) - 0.055;
}

}  // namespace

TexelCodec::TexelCodec(VkFormat format) {
  // The two store their depths alike.
  const FormatInfo info = describe_format(
      format == VK_FORMAT_X8_D24_UNORM_PACK32 ? VK_FORMAT_D24_UNORM_S8_UINT : format);
  const std::string name(info.name);
  bytes_ = static_cast<size_t>(info.texel_bytes());
  for (size_t at = 0; name[at] != '_'; at = name.find_first_not_of("0123456789", at + 1)) {
    channels_.push_back({std::string_view("RGBAE").find(name[at] == 'D' ? 'R' : name[at]),
                         static_cast<unsigned>(std::stoi(name.substr(at + 1)))});
  }
  // The name of a packed format starts at its highest bits.
  if (info.has("PACK")) {
    std::ranges::reverse(channels_);
  }
  if (name.starts_with('E')) {
    kind_ = Kind::SharedExponent;
    channels_.pop_back();
  } else if (info.has("FLOAT")) {
    kind_ = info.has("UFLOAT") ? Kind::SmallFloat : Kind::Float;
  } else if (info.has("SNORM") || info.has("SINT") || info.has("SSCALED")) {
    kind_ = Kind::Signed;
  }
  unsigned position = 0;
  for (Channel& channel : channels_) {
    channel.position = position;
    position += channel.bits;
    if (info.is_normalised()) {
      channel.one = std::exp2(channel.bits - (kind_ == Kind::Signed ? 1 : 0)) - 1;
    }
  }
}

double TexelCodec::decode(uint64_t stored, const Channel& channel) const {
  switch (kind_) {
    case Kind::Float:
      if (channel.bits == 16) {
        return value_of_half(stored);
      }
      return channel.bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(stored))
                                : std::bit_cast<double>(stored);
    case Kind::SmallFloat:
      return value_of_half(stored << (unsigned_half_bits - channel.bits));
    case Kind::Signed: {
      const unsigned unused = 64 - channel.bits;
      const auto value = static_cast<double>(static_cast<int64_t>(stored << unused) >> unused);
      return channel.one == 1 ? value : std::max(value / channel.one, -1.0);
    }
    default:
      return static_cast<double>(stored) / channel.one;
  }
}

uint64_t TexelCodec::encode(double value, const Channel& channel) const {
  if (kind_ == Kind::Float) {
    if (channel.bits == 16) {
      return half_of_value(value);
    }
    return channel.bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                              : std::bit_cast<uint64_t>(value);
  }
  if (kind_ == Kind::SmallFloat) {
    constexpr double largest = 64512;
    const unsigned dropped = unsigned_half_bits - channel.bits;
    return (half_of_value(std::abs(clamped_or_zero(value, 0, largest))) + (1U << (dropped - 1))) >>
           dropped;
  }
  const bool is_signed = kind_ == Kind::Signed;
  const auto most =
      static_cast<double>((uint64_t{1} << std::min(channel.bits - (is_signed ? 1 : 0), 62U)) - 1);
  return std::llround(clamped_or_zero(value * channel.one, is_signed ? -most - 1 : 0, most));
}

Texel TexelCodec::read(const char* bytes) const {
  // No channel crosses from one word to the next.
  std::array<uint64_t, 4> words{};
  std::memcpy(words.data(), bytes, bytes_);
  Texel texel = {0, 0, 0, 1};
  for (const Channel& channel : channels_) {
    double& value = texel.at(channel.component);
    value = decode((words.at(channel.position / 64) >> (channel.position % 64)) &
                       (~uint64_t{0} >> (64 - channel.bits)),
                   channel);
    if (kind_ == Kind::SharedExponent) {
      value = std::ldexp(
          value, static_cast<int>(words[0] >> shared_exponent_position) - shared_exponent_offset);
    }
  }
  return texel;
}

void TexelCodec::write(const Texel& texel, char* bytes) const {
  std::array<uint64_t, 4> words{};
  double scale = 1;
  if (kind_ == Kind::SharedExponent) {
    const double largest =
        clamped_or_zero(std::max({texel[0], texel[1], texel[2]}), 0x1p-16, 0x1p15);
    const int exponent = std::ilogb(std::max(largest, 0x1p-16)) + 16;
    words[0] = static_cast<uint64_t>(exponent) << shared_exponent_position;
    scale = std::ldexp(1, shared_exponent_offset - exponent);
  }
  for (const Channel& channel : channels_) {
    const uint64_t stored = encode(texel.at(channel.component) * scale, channel);
    words.at(channel.position / 64) |= (stored & (~uint64_t{0} >> (64 - channel.bits)))
                                       << (channel.position % 64);
  }
  std::memcpy(bytes, words.data(), bytes_);
}

double linear_of_srgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

Texture converted(const Texture& texture, VkFormat format) {
  if (texture.format == format) {
    return texture;
  }
  const FormatInfo from = describe_format(texture.format);
  const FormatInfo to = describe_format(format);
  const TexelCodec reader(from.format);
  const TexelCodec writer(to.format);
  const auto stored_one = [](const TexelCodec& codec) {
    return codec.bytes() == 2 * codec.channels() ? 65535.0 : 255.0;
  };
  double scale = from.is_normalised() && to.is_integer() ? stored_one(reader) : 1;
  scale /= from.is_integer() && to.is_normalised() ? stored_one(writer) : 1;
  const bool decodes = from.has("SRGB") && to.has("FLOAT");
  const bool encodes = from.has("FLOAT") && to.has("SRGB");
  Texture result{format, texture.extent, texture.layers, texture.is_cube};
  for (const std::string& level : texture.levels) {
    const size_t count = level.size() / reader.bytes();
    std::string& bytes = result.levels.emplace_back(count * writer.bytes(), '\0');
    for (size_t index = 0; index < count; ++index) {
      Texel texel = reader.read(&level[index * reader.bytes()]);
      for (size_t channel = 0; channel < 3 && (decodes || encodes); ++channel) {
        texel.at(channel) = (decodes ? linear_of_srgb : srgb_of_linear)(texel.at(channel));
      }
      for (double& value : texel) {
        value *= scale;
      }
      writer.write(texel, &bytes[index * writer.bytes()]);
    }
  }
  return result;
}

}  // namespace shaderlens
