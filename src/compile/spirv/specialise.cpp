#include "compile/spirv/specialise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <sstream>

#include "compile/spirv/declarations.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Op;

[[noreturn]] void refuse(const Setting& setting, const std::string& wanted) {
  throw Error(Status::WrongUsage,
              fmt::format("`{}` takes {}, not `{}`", setting.name, wanted, setting.value));
}

template <typename Number, typename... Base>
std::optional<Number> read_number(const std::string& text, Base... base) {
  Number number{};
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && *end == '\0' ? std::optional(number) : std::nullopt;
}

uint64_t read_float(const std::string& text, unsigned width, const Setting& setting) {
  const std::optional<double> number =
      read_number<double>(text.ends_with('f') ? text.substr(0, text.size() - 1) : text);
  if (!number || !std::isfinite(*number)) {
    refuse(setting, "numbers");
  }
  return float_bits(*number, width);
}

/// Booleans in buffers are integers.
uint64_t integer_bits(const std::string& text, unsigned width, bool is_signed,
                      const Setting& setting) {
  if (text == "true" || text == "false") {
    return text == "true" ? 1 : 0;
  }
  const std::string digits = text.ends_with('u') ? text.substr(0, text.size() - 1) : text;
  const std::optional<int64_t> number = digits.starts_with("0x")
                                            ? read_number<int64_t>(digits.substr(2), 16)
                                            : read_number<int64_t>(digits);
  const double end = std::ldexp(1, static_cast<int>(width) - (is_signed ? 1 : 0));
  if (!number || static_cast<double>(*number) >= end ||
      static_cast<double>(*number) < (is_signed ? -end : 0)) {
    refuse(setting,
           fmt::format("{} integers of {} bits", is_signed ? "signed" : "unsigned", width));
  }
  return static_cast<uint64_t>(*number);
}

std::optional<uint32_t> specialisation_id(const Operation& operation,
                                          const Declarations& declarations) {
  const bool is_scalar = operation.opcode == Op::OpSpecConstantTrue ||
                         operation.opcode == Op::OpSpecConstantFalse ||
                         operation.opcode == Op::OpSpecConstant;
  return is_scalar ? declarations.decoration(operation.at(1), spv::Decoration::SpecId)
                   : std::nullopt;
}

std::string value_text(const Operation& constant, const Operation& type) {
  if (constant.opcode != Op::OpSpecConstant) {
    return constant.opcode == Op::OpSpecConstantTrue ? "true" : "false";
  }
  const unsigned width = type.at(1);
  const uint32_t low = constant.at(2);
  const uint64_t bits = low | (width == 64 ? uint64_t{constant.at(3)} << 32 : 0);
  if (type.opcode == Op::OpTypeInt) {
    // A narrow one has its sign in the rest of its word.
    const int64_t number = width == 64 ? static_cast<int64_t>(bits) : static_cast<int32_t>(low);
    return type.at(2) != 0 ? std::to_string(number) : std::to_string(bits);
  }
  if (width == 16) {
    return fmt::to_string(static_cast<float>(std::bit_cast<_Float16>(static_cast<uint16_t>(low))));
  }
  return width == 32 ? fmt::to_string(std::bit_cast<float>(low))
                     : fmt::to_string(std::bit_cast<double>(bits));
}

struct Uniform {
  /// With the names of all that holds it: `scene.light.colour`.
  std::string name;
  Id variable = 0;
  Words members;
  Id type = 0;
};

std::vector<Uniform> find_uniforms(const Declarations& declarations) {
  std::vector<Uniform> open;
  for (const Operation* variable : declarations.variables()) {
    const auto storage = static_cast<spv::StorageClass>(variable->at(2));
    const Id type = declarations[variable->at(0)].at(2);
    if ((storage == spv::StorageClass::Uniform &&
         !declarations.decoration(type, spv::Decoration::BufferBlock)) ||
        storage == spv::StorageClass::PushConstant) {
      open.push_back({declarations.name(variable->at(1)), variable->at(1), {}, type});
    }
  }
  std::vector<Uniform> found;
  while (!open.empty()) {
    const Uniform outer = open.back();
    open.pop_back();
    const Operation& type = declarations[outer.type];
    if (type.opcode == Op::OpTypeInt || type.opcode == Op::OpTypeFloat ||
        type.opcode == Op::OpTypeVector) {
      found.push_back(outer);
    }
    for (uint32_t member = 0; type.opcode == Op::OpTypeStruct && member + 1 < type.operands.size();
         ++member) {
      Uniform& inner = open.emplace_back(outer);
      // naga wraps each uniform in a structure whose one member has no name.
      const std::string own = declarations.member_name(outer.type, member);
      const bool is_wrapper = own.empty() && type.operands.size() == 2;
      inner.name += (inner.name.empty() || is_wrapper ? "" : ".") + own;
      inner.members.push_back(member);
      inner.type = type.at(member + 1);
    }
  }
  return found;
}

/// Adds the constant to `globals`.
Id make_constant(Module& module, const Declarations& declarations, Id type, const Setting& setting,
                 std::vector<Operation>& globals) {
  const bool is_vector = declarations[type].opcode == Op::OpTypeVector;
  const Id scalar = is_vector ? declarations[type].at(1) : type;
  const size_t count = is_vector ? declarations[type].at(2) : 1;
  Words vector = {type, 0};
  for (Words operands : literals(declarations[scalar], count, setting)) {
    operands.insert(operands.begin(), {scalar, module.bound});
    globals.push_back({Op::OpConstant, operands});
    vector.push_back(module.bound++);
  }
  if (is_vector) {
    vector[1] = module.bound++;
    globals.push_back({Op::OpConstantComposite, vector});
  }
  return module.bound - 1;
}

/// What replaces `load`, which may read the uniform, one component of it, or a whole around it.
std::vector<Operation> pinned_load(const Operation& load, const AccessPath& path,
                                   const Uniform& uniform, Id value,
                                   const Declarations& declarations, Id& bound) {
  const size_t shared = std::min(path.indices.size(), uniform.members.size());
  for (size_t index = 0; index < shared; ++index) {
    if (declarations.constant(path.indices[index]) != uniform.members[index]) {
      return {load};
    }
  }
  if (path.indices.size() == uniform.members.size()) {
    return {{Op::OpCopyObject, {load.at(0), load.at(1), value}}};
  }
  if (path.indices.size() > shared) {
    return {{Op::OpVectorExtractDynamic, {load.at(0), load.at(1), value, path.indices.back()}}};
  }
  Operation whole = load;
  whole.operands[1] = bound++;
  Operation insert{Op::OpCompositeInsert, {load.at(0), load.at(1), value, whole.at(1)}};
  insert.operands.insert(insert.operands.end(), uniform.members.begin() + static_cast<long>(shared),
                         uniform.members.end());
  return {whole, insert};
}

void pin(Module& module, const Uniform& uniform, const Setting& setting) {
  const Declarations declarations(module);
  std::vector<Operation> globals;
  const Id value = make_constant(module, declarations, uniform.type, setting, globals);
  std::vector<Operation> rewritten;
  for (const Operation& operation : module.operations) {
    std::vector<Operation> made = {operation};
    if (operation.opcode == Op::OpFunction) {
      made.insert(made.begin(), globals.begin(), globals.end());
      globals.clear();
    } else if (operation.opcode == Op::OpLoad) {
      const AccessPath path = declarations.path_of(operation.at(2));
      if (path.variable == uniform.variable) {
        made = pinned_load(operation, path, uniform, value, declarations, module.bound);
      }
    }
    std::ranges::move(made, std::back_inserter(rewritten));
  }
  module.operations = std::move(rewritten);
}

}  // namespace

uint64_t float_bits(double number, unsigned width) {
  if (width == 16) {
    return std::bit_cast<uint16_t>(static_cast<_Float16>(number));
  }
  return width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                     : std::bit_cast<uint64_t>(number);
}

Words literal(const Operation& type, const std::string& text, const Setting& setting) {
  const unsigned width = type.at(1);
  const uint64_t bits = type.opcode == Op::OpTypeFloat
                            ? read_float(text, width, setting)
                            : integer_bits(text, width, type.at(2) != 0, setting);
  Words words = {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
  words.resize(width == 64 ? 2 : 1);
  return words;
}

void set_constants(Module& module, const std::vector<Setting>& settings, Matches& matches) {
  const Declarations declarations(module);
  for (Operation& operation : module.operations) {
    const bool is_flag = operation.opcode != Op::OpSpecConstant;
    const std::optional<uint32_t> id = specialisation_id(operation, declarations);
    if (!id) {
      continue;
    }
    const std::string name = declarations.name(operation.at(1));
    matches.offered.insert(name.empty() ? std::to_string(*id) : fmt::format("{} ({})", name, *id));
    for (const Setting& setting : settings) {
      if (setting.name != name && setting.name != std::to_string(*id)) {
        continue;
      }
      matches.taken.insert(setting.name);
      operation.operands.resize(2);
      if (!is_flag) {
        std::ranges::copy(literal(declarations[operation.at(0)], setting.value, setting),
                          std::back_inserter(operation.operands));
      } else if (setting.value == "true" || setting.value == "1") {
        operation.opcode = Op::OpSpecConstantTrue;
      } else if (setting.value == "false" || setting.value == "0") {
        operation.opcode = Op::OpSpecConstantFalse;
      } else {
        refuse(setting, "true or false");
      }
    }
  }
}

std::map<std::string, std::string> constant_values(const Module& module) {
  const Declarations declarations(module);
  std::map<std::string, std::string> values;
  for (const Operation& operation : module.operations) {
    if (const std::optional<uint32_t> id = specialisation_id(operation, declarations)) {
      const std::string name = declarations.name(operation.at(1));
      values[name.empty() ? std::to_string(*id) : name] =
          value_text(operation, declarations[operation.at(0)]);
    }
  }
  return values;
}

std::vector<Words> literals(const Operation& scalar, size_t count, const Setting& setting) {
  std::vector<Words> values;
  std::istringstream list(setting.value);
  for (std::string value; std::getline(list >> std::ws, value, ',');) {
    values.push_back(literal(scalar, value, setting));
  }
  if (values.size() != 1 && values.size() != count) {
    refuse(setting, count > 1 ? fmt::format("one value or {}", count) : "one value");
  }
  values.resize(count, Words(values.front()));
  return values;
}

std::optional<std::string> choose_uniform(const std::set<std::string>& names,
                                          const Setting& setting, Matches& matches) {
  std::optional<std::string> chosen;
  for (const std::string& name : names) {
    matches.offered.insert(name);
    if (!("." + name).ends_with("." + setting.name)) {
      continue;
    }
    if (chosen) {
      throw Error(Status::WrongUsage,
                  fmt::format("`{}` could be `{}` or `{}`", setting.name, *chosen, name));
    }
    chosen = name;
    matches.taken.insert(setting.name);
  }
  return chosen;
}

void pin_uniforms(Module& module, const std::vector<Setting>& settings, Matches& matches) {
  const std::vector<Uniform> uniforms = find_uniforms(Declarations(module));
  std::set<std::string> names;
  std::ranges::transform(uniforms, std::inserter(names, names.end()), &Uniform::name);
  for (const Setting& setting : settings) {
    const std::optional<std::string> name = choose_uniform(names, setting, matches);
    for (const Uniform& uniform : uniforms) {
      if (uniform.name == name) {
        pin(module, uniform, setting);
      }
    }
  }
}

}  // namespace shaderlens::spirv
