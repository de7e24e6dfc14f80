#include "model/formats.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <map>
#include <string>

#include "base/text.hpp"

namespace shaderlens {
namespace {

#define FORMAT(name)        \
  FormatInfo {              \
    #name, VK_FORMAT_##name \
  }
constexpr std::array format_table = {FORMAT(R4G4B4A4_UNORM_PACK16),
                                     FORMAT(B4G4R4A4_UNORM_PACK16),
                                     FORMAT(R5G6B5_UNORM_PACK16),
                                     FORMAT(B5G6R5_UNORM_PACK16),
                                     FORMAT(R5G5B5A1_UNORM_PACK16),
                                     FORMAT(B5G5R5A1_UNORM_PACK16),
                                     FORMAT(A1R5G5B5_UNORM_PACK16),
                                     FORMAT(R8_UNORM),
                                     FORMAT(R8_SNORM),
                                     FORMAT(R8_USCALED),
                                     FORMAT(R8_SSCALED),
                                     FORMAT(R8_UINT),
                                     FORMAT(R8_SINT),
                                     FORMAT(R8_SRGB),
                                     FORMAT(R8G8_UNORM),
                                     FORMAT(R8G8_SNORM),
                                     FORMAT(R8G8_USCALED),
                                     FORMAT(R8G8_SSCALED),
                                     FORMAT(R8G8_UINT),
                                     FORMAT(R8G8_SINT),
                                     FORMAT(R8G8_SRGB),
                                     FORMAT(R8G8B8_UNORM),
                                     FORMAT(R8G8B8_SNORM),
                                     FORMAT(R8G8B8_USCALED),
                                     FORMAT(R8G8B8_SSCALED),
                                     FORMAT(R8G8B8_UINT),
                                     FORMAT(R8G8B8_SINT),
                                     FORMAT(R8G8B8_SRGB),
                                     FORMAT(R8G8B8A8_UNORM),
                                     FORMAT(R8G8B8A8_SNORM),
                                     FORMAT(R8G8B8A8_USCALED),
                                     FORMAT(R8G8B8A8_SSCALED),
                                     FORMAT(R8G8B8A8_UINT),
                                     FORMAT(R8G8B8A8_SINT),
                                     FORMAT(R8G8B8A8_SRGB),
                                     FORMAT(B8G8R8A8_UNORM),
                                     FORMAT(B8G8R8A8_SNORM),
                                     FORMAT(B8G8R8A8_USCALED),
                                     FORMAT(B8G8R8A8_SSCALED),
                                     FORMAT(B8G8R8A8_UINT),
                                     FORMAT(B8G8R8A8_SINT),
                                     FORMAT(B8G8R8A8_SRGB),
                                     FORMAT(A8B8G8R8_UNORM_PACK32),
                                     FORMAT(A8B8G8R8_SNORM_PACK32),
                                     FORMAT(A8B8G8R8_UINT_PACK32),
                                     FORMAT(A8B8G8R8_SINT_PACK32),
                                     FORMAT(A8B8G8R8_SRGB_PACK32),
                                     FORMAT(A2R10G10B10_UNORM_PACK32),
                                     FORMAT(A2R10G10B10_SNORM_PACK32),
                                     FORMAT(A2R10G10B10_USCALED_PACK32),
                                     FORMAT(A2R10G10B10_SSCALED_PACK32),
                                     FORMAT(A2R10G10B10_UINT_PACK32),
                                     FORMAT(A2R10G10B10_SINT_PACK32),
                                     FORMAT(A2B10G10R10_UNORM_PACK32),
                                     FORMAT(A2B10G10R10_SNORM_PACK32),
                                     FORMAT(A2B10G10R10_USCALED_PACK32),
                                     FORMAT(A2B10G10R10_SSCALED_PACK32),
                                     FORMAT(A2B10G10R10_UINT_PACK32),
                                     FORMAT(A2B10G10R10_SINT_PACK32),
                                     FORMAT(R16_UNORM),
                                     FORMAT(R16_SNORM),
                                     FORMAT(R16_USCALED),
                                     FORMAT(R16_SSCALED),
                                     FORMAT(R16_UINT),
                                     FORMAT(R16_SINT),
                                     FORMAT(R16_SFLOAT),
                                     FORMAT(R16G16_UNORM),
                                     FORMAT(R16G16_SNORM),
                                     FORMAT(R16G16_USCALED),
                                     FORMAT(R16G16_SSCALED),
                                     FORMAT(R16G16_UINT),
                                     FORMAT(R16G16_SINT),
                                     FORMAT(R16G16_SFLOAT),
                                     FORMAT(R16G16B16_UNORM),
                                     FORMAT(R16G16B16_SNORM),
                                     FORMAT(R16G16B16_USCALED),
                                     FORMAT(R16G16B16_SSCALED),
                                     FORMAT(R16G16B16_UINT),
                                     FORMAT(R16G16B16_SINT),
                                     FORMAT(R16G16B16_SFLOAT),
                                     FORMAT(R16G16B16A16_UNORM),
                                     FORMAT(R16G16B16A16_SNORM),
                                     FORMAT(R16G16B16A16_USCALED),
                                     FORMAT(R16G16B16A16_SSCALED),
                                     FORMAT(R16G16B16A16_UINT),
                                     FORMAT(R16G16B16A16_SINT),
                                     FORMAT(R16G16B16A16_SFLOAT),
                                     FORMAT(R32_UINT),
                                     FORMAT(R32_SINT),
                                     FORMAT(R32_SFLOAT),
                                     FORMAT(R32G32_UINT),
                                     FORMAT(R32G32_SINT),
                                     FORMAT(R32G32_SFLOAT),
                                     FORMAT(R32G32B32_UINT),
                                     FORMAT(R32G32B32_SINT),
                                     FORMAT(R32G32B32_SFLOAT),
                                     FORMAT(R32G32B32A32_UINT),
                                     FORMAT(R32G32B32A32_SINT),
                                     FORMAT(R32G32B32A32_SFLOAT),
                                     FORMAT(R64_UINT),
                                     FORMAT(R64_SINT),
                                     FORMAT(R64_SFLOAT),
                                     FORMAT(R64G64_UINT),
                                     FORMAT(R64G64_SINT),
                                     FORMAT(R64G64_SFLOAT),
                                     FORMAT(R64G64B64_UINT),
                                     FORMAT(R64G64B64_SINT),
                                     FORMAT(R64G64B64_SFLOAT),
                                     FORMAT(R64G64B64A64_UINT),
                                     FORMAT(R64G64B64A64_SINT),
                                     FORMAT(R64G64B64A64_SFLOAT),
                                     FORMAT(B10G11R11_UFLOAT_PACK32),
                                     FORMAT(E5B9G9R9_UFLOAT_PACK32),
                                     FORMAT(D16_UNORM),
                                     FORMAT(D32_SFLOAT),
                                     FORMAT(D24_UNORM_S8_UINT),
                                     FORMAT(X8_D24_UNORM_PACK32),
                                     FORMAT(D16_UNORM_S8_UINT),
                                     FORMAT(D32_SFLOAT_S8_UINT)};
#define ASTC(block)                                                      \
  FORMAT(ASTC_##block##_UNORM_BLOCK), FORMAT(ASTC_##block##_SRGB_BLOCK), \
      FORMAT(ASTC_##block##_SFLOAT_BLOCK)
/// The first that starts with some words is what they mean alone.
constexpr std::array compressed_table = {
    FORMAT(BC1_RGBA_UNORM_BLOCK),
    FORMAT(BC1_RGBA_SRGB_BLOCK),
    FORMAT(BC1_RGB_UNORM_BLOCK),
    FORMAT(BC1_RGB_SRGB_BLOCK),
    FORMAT(BC2_UNORM_BLOCK),
    FORMAT(BC2_SRGB_BLOCK),
    FORMAT(BC3_UNORM_BLOCK),
    FORMAT(BC3_SRGB_BLOCK),
    FORMAT(BC4_UNORM_BLOCK),
    FORMAT(BC4_SNORM_BLOCK),
    FORMAT(BC5_UNORM_BLOCK),
    FORMAT(BC5_SNORM_BLOCK),
    FORMAT(BC7_UNORM_BLOCK),
    FORMAT(BC7_SRGB_BLOCK),
    FORMAT(BC6H_UFLOAT_BLOCK),
    FORMAT(BC6H_SFLOAT_BLOCK),
    FORMAT(ETC2_R8G8B8_UNORM_BLOCK),
    FORMAT(ETC2_R8G8B8_SRGB_BLOCK),
    FORMAT(ETC2_R8G8B8A1_UNORM_BLOCK),
    FORMAT(ETC2_R8G8B8A1_SRGB_BLOCK),
    FORMAT(ETC2_R8G8B8A8_UNORM_BLOCK),
    FORMAT(ETC2_R8G8B8A8_SRGB_BLOCK),
    FORMAT(EAC_R11_UNORM_BLOCK),
    FORMAT(EAC_R11_SNORM_BLOCK),
    FORMAT(EAC_R11G11_UNORM_BLOCK),
    FORMAT(EAC_R11G11_SNORM_BLOCK),
    ASTC(4x4),
    ASTC(5x4),
    ASTC(5x5),
    ASTC(6x5),
    ASTC(6x6),
    ASTC(8x5),
    ASTC(8x6),
    ASTC(8x8),
    ASTC(10x5),
    ASTC(10x6),
    ASTC(10x8),
    ASTC(10x10),
    ASTC(12x10),
    ASTC(12x12),
};
#undef ASTC
#undef FORMAT

/// Vulkan's spelling of a name that is in capitals and has no prefix.
std::string from_dxgi(std::string name) {
  static const std::map<std::string, std::string> packed = {
      {"R11G11B10_FLOAT", "B10G11R11_UFLOAT_PACK32"},
      {"R10G10B10A2_UNORM", "A2B10G10R10_UNORM_PACK32"},
      {"R10G10B10A2_UINT", "A2B10G10R10_UINT_PACK32"},
      {"R9G9B9E5_SHAREDEXP", "E5B9G9R9_UFLOAT_PACK32"},
      {"B5G6R5_UNORM", "R5G6B5_UNORM_PACK16"},
      {"D32_FLOAT_S8X24_UINT", "D32_SFLOAT_S8_UINT"}};
  if (const auto found = packed.find(name); found != packed.end()) {
    return found->second;
  }
  if (name.ends_with("_FLOAT")) {
    name.insert(name.rfind('_') + 1, "S");
  } else if (name.ends_with("_UNORM_SRGB")) {
    name.replace(name.rfind("UNORM"), std::string::npos, "SRGB");
  }
  return name;
}

/// Vulkan's spelling of one of GLSL's or OpenGL's names in capitals, such as `RG16F`.
std::string from_glsl(const std::string& name) {
  static const std::map<std::string, std::string> irregular = {
      {"R11F_G11F_B10F", "B10G11R11_UFLOAT_PACK32"},
      {"R11G11B10F", "B10G11R11_UFLOAT_PACK32"},
      {"RGB10_A2", "A2B10G10R10_UNORM_PACK32"},
      {"RGB10_A2UI", "A2B10G10R10_UINT_PACK32"},
      {"RGB9_E5", "E5B9G9R9_UFLOAT_PACK32"},
      {"RGB565", "R5G6B5_UNORM_PACK16"},
      {"SRGB8_ALPHA8", "R8G8B8A8_SRGB"},
      {"D16", "D16_UNORM"},
      {"D24", "D24_UNORM_S8_UINT"},
      {"D24S8", "D24_UNORM_S8_UINT"},
      {"D32", "D32_SFLOAT"},
      {"D32F", "D32_SFLOAT"},
      {"BC1_UNORM", "BC1_RGBA_UNORM"},
      {"BC1_SRGB", "BC1_RGBA_SRGB"},
      {"BC6H_UF16", "BC6H_UFLOAT"},
      {"BC6H_SF16", "BC6H_SFLOAT"},
      {"ETC2_RGB8", "ETC2_R8G8B8"},
      {"ETC2_RGBA8", "ETC2_R8G8B8A8"}};
  static const std::map<std::string, std::string> kinds = {
      {"", "UNORM"},       {"F", "SFLOAT"},     {"I", "SINT"},    {"UI", "UINT"},
      {"_UNORM", "UNORM"}, {"_SNORM", "SNORM"}, {"_SRGB", "SRGB"}};
  if (const auto found = irregular.find(name); found != irregular.end()) {
    return found->second;
  }
  const size_t digits = std::min(name.find_first_not_of("RGBA"), name.size());
  const size_t end = std::min(name.find_first_not_of("0123456789", digits), name.size());
  const auto kind = kinds.find(name.substr(end));
  if (kind == kinds.end()) {
    return name;
  }
  std::string channels;
  for (const char channel : name.substr(0, digits)) {
    channels += channel + name.substr(digits, end - digits);
  }
  return channels + "_" + kind->second;
}

std::string without_prefix(std::string_view name) {
  std::string bare = upper_case(name);
  if (bare.starts_with("VK_FORMAT_") || bare.starts_with("DXGI_FORMAT_")) {
    bare.erase(0, bare.find("T_") + 2);
  }
  return bare;
}

}  // namespace

bool FormatInfo::is_compressed() const {
  return name.ends_with("_BLOCK");
}

bool FormatInfo::is_normalised() const {
  return has("NORM") || has("SRGB");
}

std::array<unsigned, 2> FormatInfo::block() const {
  if (!name.starts_with("ASTC")) {
    return is_compressed() ? std::array{4U, 4U} : std::array{1U, 1U};
  }
  const std::string sides(name.substr(name.find('_') + 1));
  return {static_cast<unsigned>(std::stoi(sides)),
          static_cast<unsigned>(std::stoi(sides.substr(sides.find('x') + 1)))};
}

double FormatInfo::texel_bytes() const {
  if (!is_compressed()) {
    // A depth of 24 bits is stored in 32.
    return is_depth() ? std::bit_ceil(bytes()) : bytes();
  }
  if (name.starts_with("ASTC")) {
    return 16.0 / (block()[0] * block()[1]);
  }
  const bool is_narrow =
      std::ranges::any_of(std::array{"BC1", "BC4", "ETC2_R8G8B8_", "ETC2_R8G8B8A1", "EAC_R11_"},
                          [&](const char* start) { return name.starts_with(start); });
  return is_narrow ? 0.5 : 1;
}

bool FormatInfo::is_depth() const {
  return name.starts_with('D') || format == VK_FORMAT_X8_D24_UNORM_PACK32;
}

bool FormatInfo::is_integer() const {
  return !is_depth() && name.find("INT") != std::string_view::npos;
}

// NOLINTNEXTLINE(misc-no-recursion): one format goes by another.
unsigned FormatInfo::bytes() const {
  if (format == VK_FORMAT_X8_D24_UNORM_PACK32) {
    return describe_format(VK_FORMAT_D24_UNORM_S8_UINT).bytes();
  }
  unsigned bits = 0;
  unsigned number = 0;
  for (const char letter : name.substr(0, name.find('_') + 1)) {
    const bool is_digit = std::isdigit(static_cast<unsigned char>(letter)) != 0;
    bits += is_digit ? 0 : number;
    number = is_digit ? (number * 10) + (letter - '0') : 0;
  }
  return bits / 8;
}

std::span<const FormatInfo> known_formats() {
  return format_table;
}

std::optional<FormatInfo> format_named(std::string_view name) {
  const auto* found =
      std::ranges::find(format_table, from_dxgi(without_prefix(name)), &FormatInfo::name);
  return found == format_table.end() ? std::nullopt : std::optional(*found);
}

std::optional<FormatInfo> texture_format_named(std::string_view name) {
  const std::string spelled = from_glsl(from_dxgi(without_prefix(name)));
  if (const std::optional<FormatInfo> plain = format_named(spelled)) {
    return plain;
  }
  const auto* found = std::ranges::find_if(compressed_table, [&](const FormatInfo& format) {
    return (upper_case(format.name) + "_").starts_with(spelled + "_");
  });
  return found == compressed_table.end() ? std::nullopt : std::optional(*found);
}

FormatInfo describe_format(VkFormat format) {
  for (const std::span<const FormatInfo> table :
       {known_formats(), std::span<const FormatInfo>(compressed_table)}) {
    if (const auto found = std::ranges::find(table, format, &FormatInfo::format);
        found != table.end()) {
      return *found;
    }
  }
  return {{}, format};
}

}  // namespace shaderlens
