#include "compile/compilers/registers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/files.hpp"
#include "compile/hlsl/lowering.hpp"
#include "compile/spirv/declarations.hpp"

namespace shaderlens {
namespace {

using spirv::Resource;

/// The length of each of Slang's fillers.
constexpr unsigned first_unnamed_register = 1U << 30;

struct NamedRegister {
  /// With a dot before each member and index: `lights.2.shadow`.
  std::string name;
  HlslRegister place;
  bool is_taken = false;
};

/// A resource that names no register, and its place among the declarations.
struct Unplaced {
  const Resource* resource = nullptr;
  uint64_t order = 0;
};

/// As far as the digits go.
unsigned number_at(std::string_view text) {
  unsigned number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

/// Two namespaces may each have one of that name. Then the binding tells them apart; and if a flag
/// has shifted that, the space and the order.
const NamedRegister* take_register(std::vector<NamedRegister>& table, const std::string& name,
                                   const Resource& resource) {
  NamedRegister* best = nullptr;
  const auto likeness = [&](const NamedRegister& row) {
    return std::tuple(row.place.kind == register_kind(resource), row.place.space == resource.set,
                      row.place.number == resource.binding, !row.is_taken);
  };
  for (NamedRegister& row : table) {
    if (row.name == name && (best == nullptr || likeness(row) > likeness(*best))) {
      best = &row;
    }
  }
  if (best != nullptr) {
    best->is_taken = true;
  }
  return best;
}

/// One past its last register, if it starts at `first`.
uint64_t end_of_registers(const Resource& resource, uint64_t first) {
  return first + (resource.count == 0 ? uint64_t{UINT32_MAX} : resource.count);
}

/// Each gets the lowest registers of space 0 that no used resource has, as in Direct3D.
void give_out_registers(std::vector<Unplaced> unplaced, const std::vector<Resource>& resources,
                        Registers& registers) {
  std::ranges::stable_sort(unplaced, {}, [](const Unplaced& each) {
    return std::pair(each.resource->count == 0, each.order);
  });
  for (const auto& [resource, order] : unplaced) {
    const char kind = register_kind(*resource);
    std::map<uint64_t, uint64_t> taken;
    for (const Resource& other : resources) {
      const auto found = registers.find(other.variable);
      if (found != registers.end() && found->second.kind == kind && found->second.space == 0) {
        const unsigned first = found->second.number.value_or(0);
        taken[first] = std::max(taken[first], end_of_registers(other, first));
      }
    }
    uint64_t number = 0;
    for (const auto& [first, end] : taken) {
      number = first < end_of_registers(*resource, number) ? std::max(number, end) : number;
    }
    registers[resource->variable] = {kind, std::min<uint64_t>(number, UINT32_MAX)};
  }
}

/// A row is `; albedo  texture  f32  2d  T0  t3,space2  1`. A wide column runs into the one before
/// it, as in `T0t3000000,space100`.
std::vector<NamedRegister> read_dxc_table(const std::string& listing) {
  const std::vector<std::string> lines = split_lines(listing);
  std::vector<NamedRegister> table;
  for (auto line = std::ranges::find(lines, "; Resource Bindings:"); line != lines.end(); ++line) {
    if (*line == ";" && !table.empty()) {
      break;
    }
    std::istringstream words(*line);
    std::string name;
    words >> name >> name;
    for (size_t at = line->find(name) + name.size(); at + 2 < line->size(); ++at) {
      const std::string_view rest = std::string_view(*line).substr(at);
      const bool follows_id =
          std::string_view(" 0123456789").find((*line)[at - 1]) != std::string_view::npos;
      const size_t letter = rest.find_first_of("tus") == 0 ? 1 : 0;
      const size_t digits = rest.starts_with("cb") ? 2 : letter;
      const size_t end = rest.find_first_not_of("0123456789", digits);
      // The format of a texture, such as u32, comes before it.
      if (!follows_id || digits == 0 || end == digits ||
          rest.find_first_of("CTUS", digits) != std::string_view::npos) {
        continue;
      }
      const std::string_view tail = rest.substr(std::min(end, rest.size()));
      constexpr std::string_view space = ",space";
      table.push_back({name,
                       {rest[digits - 1], number_at(rest.substr(digits)),
                        tail.starts_with(space) ? number_at(tail.substr(space.size())) : 0}});
      break;
    }
  }
  return table;
}

/// DXC splits an array within a structure, and lists the elements that are used.
std::optional<HlslRegister> register_by_element(const std::vector<NamedRegister>& table,
                                                const std::string& name) {
  for (const NamedRegister& row : table) {
    const std::string index = row.name.substr(std::min(name.size() + 1, row.name.size()));
    if (row.name.starts_with(name + ".") &&
        index.find_first_not_of("0123456789") == std::string::npos) {
      HlslRegister place = row.place;
      place.number = place.number.value_or(0) - number_at(index);
      return place;
    }
  }
  return std::nullopt;
}

/// A member's registers count from those of its structure, of each kind.
// NOLINTNEXTLINE(misc-no-recursion): structures nest only so deep.
void collect_slang_registers(const nlohmann::json& variable, const std::string& prefix,
                             std::map<char, HlslRegister> starts,
                             std::vector<NamedRegister>& table) {
  using nlohmann::json;
  static const std::map<std::string, char> kinds = {{"constantBuffer", 'b'},
                                                    {"shaderResource", 't'},
                                                    {"unorderedAccess", 'u'},
                                                    {"samplerState", 's'}};
  const std::string name = prefix + hlsl::with_original_names(variable.value("name", ""));
  for (const json& binding :
       variable.value("bindings", json::array({variable.value("binding", json::object())}))) {
    if (const auto kind = kinds.find(binding.value("kind", "")); kind != kinds.end()) {
      HlslRegister& start = starts[kind->second];
      start = {kind->second, start.number.value_or(0) + binding.value("index", 0U),
               start.space + binding.value("space", 0U)};
      table.push_back({name, start});
    }
  }
  const json* type = &variable.at("type");
  while (type->contains("elementType") && !type->contains("fields")) {
    type = &type->at("elementType");
  }
  for (const json& field : type->value("fields", json::array())) {
    collect_slang_registers(field, name + ".", starts, table);
  }
}

std::vector<NamedRegister> read_slang_table(const std::string& reflection) {
  std::vector<NamedRegister> table;
  try {
    const nlohmann::json root = nlohmann::json::parse(reflection);
    for (const nlohmann::json& parameter : root.at("parameters")) {
      collect_slang_registers(parameter, "", {}, table);
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error(Status::ToolFailed,
                fmt::format("Slang's reflection cannot be read: {}", error.what()));
  }
  return table;
}

void refuse_mixed_structure(const Resource& resource, const std::vector<Resource>& resources) {
  const size_t end = resource.name.find_first_of(".[");
  for (const Resource& other : resources) {
    if (end != std::string::npos && other.name.starts_with(resource.name.substr(0, end + 1)) &&
        register_kind(other) != register_kind(resource)) {
      refuse_state("root_signature",
                   fmt::format("glslang does not keep the registers of `{}`, which has several "
                               "kinds of resource; use DXC or Slang",
                               resource.name.substr(0, end)));
    }
  }
}

}  // namespace

const char* const slang_register_fillers = R"(
struct shaderlens_word { float word; };
ConstantBuffer<shaderlens_word> shaderlens_b[1 << 30] : register(b0);
Texture2D<float> shaderlens_t[1 << 30] : register(t0);
RWTexture2D<float> shaderlens_u[1 << 30] : register(u0);
SamplerState shaderlens_s[1 << 30] : register(s0);
)";

Registers read_dxc_registers(const std::string& listing, const std::vector<Resource>& resources) {
  std::vector<NamedRegister> table = read_dxc_table(listing);
  Registers registers;
  for (const Resource& resource : resources) {
    std::string name = resource.name;
    std::erase(name, ']');
    std::ranges::replace(name, '[', '.');
    if (const NamedRegister* row = take_register(table, name, resource)) {
      registers[resource.variable] = row->place;
    } else if (const std::optional<HlslRegister> place = register_by_element(table, name)) {
      registers[resource.variable] = *place;
    }
  }
  return registers;
}

Registers read_slang_registers(const std::string& reflection,
                               const std::vector<Resource>& resources) {
  std::vector<NamedRegister> table = read_slang_table(reflection);
  Registers registers;
  std::vector<Unplaced> unplaced;
  for (const Resource& resource : resources) {
    if (needs_no_register(resource)) {
      continue;
    }
    const NamedRegister* row = take_register(table, resource.name, resource);
    if (row == nullptr && resource.name.ends_with(".elements")) {
      row = take_register(table, resource.name.substr(0, resource.name.rfind('.')), resource);
    }
    // The buffer of the loose uniforms has no row, and comes first. An array without a size that
    // names no register is in a space of its own there, and not in the SPIR-V.
    const unsigned number = row == nullptr ? 0 : row->place.number.value_or(0);
    const bool is_moved_away = row != nullptr && resource.count == 0 && resource.set == 0 &&
                               row->place.space != 0 && number == 0;
    if (row == nullptr || is_moved_away || number >= first_unnamed_register) {
      unplaced.push_back({&resource, number});
    } else {
      registers[resource.variable] = row->place;
    }
  }
  give_out_registers(std::move(unplaced), resources, registers);
  return registers;
}

Registers read_glslang_registers(const std::string& binary,
                                 const std::vector<Resource>& resources) {
  const spirv::Module module = spirv::parse(binary, "");
  const spirv::Declarations declared(module);
  Registers registers;
  std::vector<Unplaced> unplaced;
  for (const Resource& resource : resources) {
    if (needs_no_register(resource)) {
      continue;
    }
    refuse_mixed_structure(resource, resources);
    const auto value = [&](spv::Decoration which) {
      return declared.decoration(resource.variable, which).value_or(0);
    };
    const HlslRegister place{register_kind(resource), value(spv::Decoration::Binding),
                             value(spv::Decoration::DescriptorSet)};
    // One that does name register 0 has kept that binding, so it is the first to be given one.
    if (place.number == 0U && place.space == 0) {
      unplaced.push_back({&resource, resource.binding});
    } else {
      registers[resource.variable] = place;
    }
  }
  give_out_registers(std::move(unplaced), resources, registers);
  return registers;
}

}  // namespace shaderlens
