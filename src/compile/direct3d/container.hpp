// Direct3D's files as bytes. Both the library and the translator read them through this.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace shaderlens::direct3d {

/// Bytes are not what their format says. The message is to follow "it is damaged: ".
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A view of little-endian data. Every read throws Damage, with its name, if it is out of bounds.
struct Bytes {
  std::string_view data;
  std::string_view name;

  [[nodiscard]] Bytes slice(uint64_t offset, uint64_t size) const {
    if (offset > data.size() || size > data.size() - offset) {
      throw Damage(std::string(name) + " is cut short");
    }
    return {data.substr(offset, size), name};
  }

  [[nodiscard]] Bytes from(uint64_t offset) const { return slice(offset, data.size() - offset); }

  template <typename Number = uint32_t>
  [[nodiscard]] Number at(uint64_t offset) const {
    std::array<char, sizeof(Number)> own{};
    slice(offset, own.size()).data.copy(own.data(), own.size());
    return std::bit_cast<Number>(own);
  }

  /// Up to a zero byte.
  [[nodiscard]] std::string text_at(uint64_t offset) const {
    const std::string_view rest = from(offset).data;
    return std::string(rest.substr(0, rest.find('\0')));
  }
};

inline bool is_container(std::string_view bytes) {
  // Its version has the first zero, so it may be cut short before that.
  return bytes.starts_with("DXBC") && (bytes.size() < 22 || bytes[21] == '\0');
}

/// It starts with the version of a vertex or pixel shader, from 1 to 3.
inline bool is_direct3d9(std::string_view bytes) {
  return bytes.size() >= 8 && bytes.size() % 4 == 0 && bytes[1] >= 1 && bytes[1] <= 3 &&
         (bytes.substr(2, 2) == "\xff\xff" || bytes.substr(2, 2) == "\xfe\xff");
}

inline bool is_pdb(std::string_view bytes) {
  return bytes.starts_with("Microsoft C/C++ MSF 7.00\r\n");
}

/// The part of a container that has the four letters of `tag`; nothing if the bytes are no
/// container. Throws Damage if any part does not fit in it.
inline std::optional<Bytes> find_part(std::string_view container, std::string_view tag) {
  constexpr unsigned size_at = 24;
  if (!is_container(container)) {
    return std::nullopt;
  }
  const Bytes file{container, "the container"};
  const Bytes whole = file.slice(0, file.at(size_at));
  std::optional<Bytes> found;
  for (uint64_t index = 0; index < whole.at(size_at + 4); ++index) {
    const Bytes part = whole.from(whole.at(size_at + 8 + (4 * index)));
    const Bytes contents = part.slice(8, part.at(4));
    if (part.data.starts_with(tag)) {
      found = {contents.data, tag};
    }
  }
  return found;
}

}  // namespace shaderlens::direct3d
