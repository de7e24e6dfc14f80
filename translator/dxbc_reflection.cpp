// RDEF lists the bindings, and the layouts of constant and structured buffers under their names.
#include <algorithm>

#include "reflection.hpp"

// NOLINTBEGIN(misc-no-recursion): the depth is limited.
namespace shaderlens::direct3d {
namespace {

// D3D_SHADER_VARIABLE_CLASS.
constexpr uint16_t column_major_class = 3;
constexpr uint16_t object_class = 4;
constexpr uint16_t structure_class = 5;

/// By D3D_SHADER_INPUT_TYPE.
constexpr std::string_view register_kinds = "bttsututuuuu";

/// The D3D_CBUFFER_TYPE of a structured buffer's element.
constexpr uint32_t element_layout = 3;

struct Definitions {
  Bytes part;
  /// The buffer at hand is laid out as in C, and not in registers.
  bool is_packed = false;
};

void read_scalar(uint16_t type, Member& member) {
  // D3D_SHADER_VARIABLE_TYPE. The minimum-precision types take a word each.
  constexpr std::array<uint16_t, 5> floats = {3, 39, 52, 53, 54};
  constexpr std::array<uint16_t, 3> signed_integers = {2, 55, 56};
  member.scalar =
      std::ranges::count(signed_integers, type) != 0 ? Scalar::Signed : Scalar::Unsigned;
  member.scalar = std::ranges::count(floats, type) != 0 ? Scalar::Float : member.scalar;
  member.bits = type == floats[1] ? 64 : 32;
}

/// Gives its size.
unsigned read_variable(const Definitions& all, uint32_t type_at, Member& member, unsigned depth) {
  if (depth > deepest_structure) {
    throw Damage("its structures nest too deep");
  }
  const Bytes type = all.part.from(type_at);
  const auto kind = type.at<uint16_t>(0);
  const auto in_registers = [&](unsigned bytes) {
    return all.is_packed ? bytes : (bytes + 15) / 16 * 16;
  };
  unsigned bytes = 0;
  if (kind == structure_class) {
    for (uint64_t index = 0; index < type.at<uint16_t>(10); ++index) {
      const Bytes field = all.part.from(type.at(12) + (12 * index));
      Member own{.name = all.part.text_at(field.at(0)), .offset = field.at(8)};
      if (const unsigned size = read_variable(all, field.at(4), own, depth + 1); size != 0) {
        bytes = std::max(bytes, own.offset + size);
        member.members.push_back(std::move(own));
      }
    }
  } else if (kind < object_class) {
    read_scalar(type.at<uint16_t>(2), member);
    member.rows = std::clamp<unsigned>(type.at<uint16_t>(4), 1, 4);
    member.columns = std::clamp<unsigned>(type.at<uint16_t>(6), 1, 4);
    member.is_row_major = kind != column_major_class;
    bytes = member.bits / 8 * (member.is_row_major ? member.columns : member.rows);
    member.matrix_stride = in_registers(bytes);
    bytes += member.matrix_stride * ((member.is_row_major ? member.rows : member.columns) - 1);
  }
  member.count = type.at<uint16_t>(8);
  member.stride = member.count == 0 ? 0 : in_registers(bytes);
  return bytes + (member.stride * (std::max(member.count, 1U) - 1));
}

std::vector<Member> read_buffer(const Bytes& part, const Bytes& buffer, unsigned variable_bytes) {
  const Definitions all{part, buffer.at(20) == element_layout};
  std::vector<Member> members;
  for (uint64_t index = 0; index < buffer.at(4); ++index) {
    const Bytes variable = part.from(buffer.at(8) + (variable_bytes * index));
    Member member{.name = part.text_at(variable.at(0)), .offset = variable.at(4)};
    if (read_variable(all, variable.at(16), member, 0) == 0) {
      continue;
    }
    if (all.is_packed) {
      member.name.clear();
      member.stride = member.count == 0 ? variable.at(8) : member.stride;
      member.count = 0;
    }
    members.push_back(std::move(member));
  }
  return members;
}

}  // namespace

std::vector<Binding> reflect_dxbc(const Bytes& part) {
  const auto model = part.at<uint16_t>(16);
  const bool has_spaces = model >= 0x501;
  std::map<std::string, std::vector<Member>> layouts;
  for (uint64_t index = 0; index < part.at(0); ++index) {
    const Bytes buffer = part.from(part.at(4) + (24 * index));
    layouts[part.text_at(buffer.at(0))] = read_buffer(part, buffer, model >= 0x500 ? 40 : 24);
  }
  std::vector<Binding> all;
  for (uint64_t index = 0; index < part.at(8); ++index) {
    const Bytes entry = part.from(part.at(12) + ((has_spaces ? 40 : 32) * index));
    const std::string name = part.text_at(entry.at(0));
    // Before Shader Model 5.1, the code knows each element of an array by its own register.
    const uint32_t count = has_spaces ? 1 : std::min(entry.at(24), 128U);
    for (uint32_t element = 0; element < count; ++element) {
      all.push_back({.kind = register_kinds.at(entry.at(4)),
                     .space = has_spaces ? entry.at(32) : 0,
                     .first = entry.at(20) + element,
                     .name = count == 1 ? name : name + "_" + std::to_string(element),
                     .members = layouts[name]});
    }
  }
  return all;
}

}  // namespace shaderlens::direct3d
// NOLINTEND(misc-no-recursion)
