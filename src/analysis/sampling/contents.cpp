#include "analysis/sampling/contents.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "analysis/sampling/arithmetic.hpp"
#include "model/formats.hpp"

namespace shaderlens::sampling {

Contents::Contents(const Scene& scene)
    : scene_(scene),
      push_constants_{.name = "push constants",
                      .buffer = {.bytes = scene.push_constants,
                                 .repeat_from = scene.push_constants.size(),
                                 .size = scene.push_constants.size(),
                                 .sources = scene.push_constant_sources,
                                 .member_names = scene.push_constant_names}},
      unknown_{.name = "(unknown)",
               .format = VK_FORMAT_R8G8B8A8_UNORM,
               .image = {.extent = {scene.resolution[0], scene.resolution[1], 1}}} {
  for (Index resource = 0; resource < size(); ++resource) {
    const VkFormat format = (*this)[resource].format;
    texel_bytes_.push_back(
        describe_format(format == VK_FORMAT_UNDEFINED ? unknown_.format : format).texel_bytes());
    const std::string& name = (*this)[resource].name;
    seeds_.push_back(XXH3_64bits(name.data(), name.size()));
  }
}

Index Contents::find(uint32_t set, uint32_t binding) const {
  const auto found = std::ranges::find_if(scene_.inputs, [&](const BoundInput& input) {
    return input.set == set && input.binding == binding;
  });
  return found == scene_.inputs.end() ? unknown()
                                      : static_cast<Index>(found - scene_.inputs.begin());
}

const BoundInput& Contents::operator[](Index resource) const {
  if (resource < push_constants()) {
    return scene_.inputs[resource];
  }
  return resource == push_constants() ? push_constants_ : unknown_;
}

Index Contents::resource_at(Bits address) const {
  return static_cast<Index>(std::min<Bits>((address >> address_shift) - 1, unknown()));
}

std::pair<const BufferData*, uint64_t> Contents::locate(Bits address) const {
  const BufferData& data = (*this)[resource_at(address)].buffer;
  uint64_t offset = address & ((Bits{1} << address_shift) - 1);
  if (offset >= data.bytes.size() && data.repeat_from < data.bytes.size() && offset < data.size) {
    offset =
        data.repeat_from + ((offset - data.repeat_from) % (data.bytes.size() - data.repeat_from));
  }
  return {&data, offset};
}

std::string Contents::member_name(Bits address) const {
  const auto [data, offset] = locate(address);
  const auto next = data->member_names.upper_bound(offset);
  return next == data->member_names.begin() ? "" : std::prev(next)->second;
}

WordSource Contents::source_at(Bits address) const {
  const auto [data, offset] = locate(address);
  if (data->sources.empty()) {
    return offset < data->bytes.size() ? WordSource::Known : WordSource::Unwritten;
  }
  return offset / 4 < data->sources.size() ? data->sources[offset / 4] : WordSource::Unwritten;
}

Bits Contents::read(Bits address, unsigned width, bool is_float) const {
  const auto [data, offset] = locate(address);
  if (offset + (width / 8) > data->bytes.size() || source_at(address) == WordSource::Unwritten) {
    const Index resource = resource_at(address);
    const Bits place = address - address_of(resource);
    const std::vector<bool>& floats = data->float_words;
    return noise_of(place + seeds_[resource],
                    floats.empty() || width != 32 ? is_float : floats[place / 4 % floats.size()]);
  }
  Bits bits = 0;
  std::memcpy(&bits, &data->bytes[offset], width / 8);
  if (is_float && width == 64) {
    const auto value = std::bit_cast<double>(bits);
    return std::abs(value) < 0x1p127 ? bits_of(static_cast<float>(value)) : 0;
  }
  return is_float && width == 16 ? evaluate(Code::FromHalf, bits, 0, 32) : bits;
}

void Contents::read(TexelRead what, const std::array<LaneValues, 3>& place, const Lanes& lanes,
                    std::span<Bits> result) const {
  const BoundInput& input = (*this)[what.resource];
  const auto along = [&](size_t axis, Index lane) { return texel_at(real_of(place[axis][lane])); };
  if (input.buffer.size != 0) {
    lanes.each_active([&](Index lane) {
      result[lane] =
          noise_of((static_cast<Bits>(along(0, lane)) * 4) + what.channel, what.is_float);
    });
    return;
  }
  const ImageData& image = input.image;
  if (image.texels.valid() && !image.texels.get().levels.empty()) {
    const Texture& texture = image.texels.get();
    const TexelCodec& codec = codecs_.try_emplace(what.resource, texture.format).first->second;
    const bool is_encoded = what.channel < 3 && describe_format(input.format).has("SRGB");
    lanes.each_active([&](Index lane) {
      size_t at = 0;
      for (size_t axis = 3; axis-- > 0;) {
        at = (at * texture.extent.at(axis)) + wrapped(along(axis, lane), texture.extent.at(axis));
      }
      const double value = codec.read(&texture.levels.front()[at * codec.bytes()]).at(what.channel);
      result[lane] = what.is_float
                         ? bits_of(static_cast<float>(is_encoded ? linear_of_srgb(value) : value))
                         : static_cast<uint32_t>(std::llround(value));
    });
    return;
  }
  const NoiseChannel& noise =
      noises_.try_emplace({what.resource, what.channel}, image.seed, what.channel).first->second;
  const std::array<uint32_t, 3> extent = image.extent;
  lanes.each_active([&](Index lane) {
    const uint32_t x = wrapped(along(0, lane), extent[0]);
    const uint32_t y = wrapped(along(1, lane), extent[1]);
    const uint32_t z = extent[2] == 1 ? 0 : wrapped(along(2, lane), extent[2]);
    const uint8_t value = noise.at(x + (2 * z), y + z);
    result[lane] = what.is_float ? bits_of(static_cast<float>(value) / 255) : value;
  });
}

Bits noise_of(Bits key, bool is_float) {
  const Bits hash = evaluate(Code::Hash, key, 0, 64);
  return is_float ? bits_of(static_cast<float>(hash >> 40) * 0x1p-24F) : hash >> 58;
}

}  // namespace shaderlens::sampling
