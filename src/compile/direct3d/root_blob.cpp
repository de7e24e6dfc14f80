// Flags are left out: they say when data may change, and make no code.
#include "compile/direct3d/root_blob.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <vector>

#include "base/files.hpp"
#include "compile/direct3d/container.hpp"
#include "shaderlens/diagnostic.hpp"
#include "shaderlens/state.hpp"

namespace shaderlens::direct3d {
namespace {

/// The values of Direct3D's enumeration start at `first`.
std::string_view enumerator(uint32_t value, uint32_t first,
                            std::initializer_list<std::string_view> names) {
  if (value - first >= names.size()) {
    throw Damage("its root signature has an unknown value");
  }
  return std::data(names)[value - first];
}

std::string table_text(const Bytes& whole, const Bytes& table, uint32_t version) {
  const uint64_t range_bytes = version == 1 ? 20 : 24;
  std::vector<std::string> ranges;
  for (uint64_t index = 0; index < table.at(0); ++index) {
    const Bytes range = whole.slice(table.at(4) + (index * range_bytes), range_bytes);
    const std::string_view name = enumerator(range.at(0), 0, {"SRV", "UAV", "CBV", "Sampler"});
    std::string text = open_clause(name, "tubs"[range.at(0)], range.at(8), range.at(12));
    if (range.at(4) != 1) {
      text +=
          ", numDescriptors=" + (range.at(4) == ~0U ? "unbounded" : std::to_string(range.at(4)));
    }
    if (const uint32_t offset = range.at(range_bytes - 4); offset != ~0U) {
      text += fmt::format(", offset={}", offset);
    }
    ranges.push_back(text + ")");
  }
  return fmt::format("DescriptorTable({}", fmt::join(ranges, ", "));
}

std::string parameter_text(const Bytes& whole, const Bytes& parameter, uint32_t version) {
  const Bytes body = whole.from(parameter.at(8));
  const uint32_t type = parameter.at(0);
  std::string text = type == 0
                         ? table_text(whole, body, version)
                         : open_clause(enumerator(type, 1, {"RootConstants", "CBV", "SRV", "UAV"}),
                                       "bbtu"[(type - 1) % 4], body.at(0), body.at(4));
  if (type == 1) {
    text += fmt::format(", num32BitConstants={}", body.at(8));
  }
  return text + visibility_clause(parameter.at(4)) + ")";
}

std::string filter_text(uint32_t filter) {
  constexpr uint32_t anisotropic = 0x40;
  // By the bits for minifying, magnifying and between levels.
  constexpr std::array names = {
      "MIN_MAG_MIP_POINT",        "MIN_MAG_POINT_MIP_LINEAR", "MIN_POINT_MAG_LINEAR_MIP_POINT",
      "MIN_POINT_MAG_MIP_LINEAR", "MIN_LINEAR_MAG_MIP_POINT", "MIN_LINEAR_MAG_POINT_MIP_LINEAR",
      "MIN_MAG_LINEAR_MIP_POINT", "MIN_MAG_MIP_LINEAR"};
  const char* own = names.at((filter >> 2 & 4) | (filter >> 1 & 2) | (filter & 1));
  if ((filter & anisotropic) != 0) {
    own = (filter & 1) != 0 ? "ANISOTROPIC" : "MIN_MAG_ANISOTROPIC_MIP_POINT";
  }
  return fmt::format("FILTER_{}{}",
                     enumerator(filter >> 7, 0, {"", "COMPARISON_", "MINIMUM_", "MAXIMUM_"}), own);
}

/// With only the values that are not HLSL's defaults.
std::string sampler_text(const Bytes& sampler) {
  std::string text = open_clause("StaticSampler", 's', sampler.at(40), sampler.at(44));
  const auto add = [&](bool differs, std::string_view key, const auto& value) {
    text += differs ? fmt::format(", {}{}", key, value) : "";
  };
  add(true, "filter=", filter_text(sampler.at(0)));
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint32_t mode = sampler.at(4 + (4 * axis));
    add(mode != 1, fmt::format("address{}=TEXTURE_ADDRESS_", "UVW"[axis]),
        enumerator(mode, 1, {"WRAP", "MIRROR", "CLAMP", "BORDER", "MIRROR_ONCE"}));
  }
  add(sampler.at<float>(16) != 0, "mipLODBias=", sampler.at<float>(16));
  add(sampler.at(20) != 16, "maxAnisotropy=", sampler.at(20));
  add(sampler.at(24) != 4 && sampler.at(24) != 0, "comparisonFunc=COMPARISON_",
      enumerator(sampler.at(24), 0,
                 {"", "NEVER", "LESS", "EQUAL", "LESS_EQUAL", "GREATER", "NOT_EQUAL",
                  "GREATER_EQUAL", "ALWAYS"}));
  add(sampler.at(28) != 2, "borderColor=STATIC_BORDER_COLOR_",
      enumerator(sampler.at(28), 0,
                 {"TRANSPARENT_BLACK", "OPAQUE_BLACK", "OPAQUE_WHITE", "OPAQUE_BLACK_UINT",
                  "OPAQUE_WHITE_UINT"}));
  add(sampler.at<float>(32) != 0, "minLOD=", sampler.at<float>(32));
  add(sampler.at<float>(36) < 1000, "maxLOD=", sampler.at<float>(36));
  return text + visibility_clause(sampler.at(48)) + ")";
}

std::string signature_text(const Bytes& whole) {
  const uint32_t version = whole.at(0);
  enumerator(version, 1, {"1.0", "1.1", "1.2"});
  const uint64_t sampler_bytes = version == 3 ? 56 : 52;
  std::vector<std::string> clauses;
  for (uint64_t index = 0; index < whole.at(4); ++index) {
    // NOLINTNEXTLINE(performance-inefficient-vector-operation): the count may be damaged.
    clauses.push_back(parameter_text(whole, whole.from(whole.at(8) + (12 * index)), version));
  }
  for (uint64_t index = 0; index < whole.at(12); ++index) {
    clauses.push_back(sampler_text(whole.from(whole.at(16) + (sampler_bytes * index))));
  }
  return clauses.empty() ? "RootFlags(0)" : fmt::to_string(fmt::join(clauses, ", "));
}

}  // namespace

std::string visibility_clause(unsigned visibility) {
  const std::string_view name =
      enumerator(visibility, 0,
                 {"ALL", "VERTEX", "HULL", "DOMAIN", "GEOMETRY", "PIXEL", "AMPLIFICATION", "MESH"});
  return visibility == 0 ? "" : fmt::format(", visibility=SHADER_VISIBILITY_{}", name);
}

std::string open_clause(std::string_view name, char kind, unsigned first, unsigned space) {
  return fmt::format("{}({}{}{}", name, kind, first,
                     space == 0 ? "" : fmt::format(", space={}", space));
}

std::string root_signature_text(std::string_view bytes, const std::string& file) {
  try {
    const std::optional<Bytes> part =
        is_container(bytes) ? find_part(bytes, "RTS0") : Bytes{bytes, ""};
    return part ? signature_text({part->data, "its root signature"}) : "";
  } catch (const Damage& damage) {
    throw Error(Status::InputFailed, std::string("it is damaged: ") + damage.what(), file);
  }
}

}  // namespace shaderlens::direct3d

std::string shaderlens::read_root_signature(const std::string& path) {
  const std::string bytes = read_file(path);
  const std::string decoded = decode_text(bytes);
  std::string text = decoded.find('\0') == std::string::npos
                         ? decoded
                         : direct3d::root_signature_text(bytes, path);
  if (text.find("#define") != std::string::npos) {
    throw Error(
        Status::InputFailed,
        "this is HLSL, and not a root signature alone; for HLSL source, name the macro with "
        "-rootsig-define, and for bytecode, compile the macro with `dxc -T rootsig_1_1`",
        path);
  }
  if (text.empty()) {
    throw Error(Status::InputFailed, "this holds no root signature", path);
  }
  return text;
}
