#include "compile/hlsl/conversions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace shaderlens::hlsl {
namespace {

std::string component_of(const Type& type, int index) {
  if (type.is_matrix()) {
    return fmt::format("[{}][{}]", index / type.columns, index % type.columns);
  }
  return type.columns == 0 ? "" : fmt::format("[{}]", index);
}

}  // namespace

std::string Conversions::declare(const std::string& declaration) {
  const auto [entry, is_new] = names_.try_emplace(declaration);
  if (is_new) {
    entry->second = fmt::format("shaderlens_{}", names_.size());
    for (const char letter : declaration) {
      support_ += letter == '@' ? entry->second : std::string{letter};
    }
    support_ += '\n';
  }
  return entry->second;
}

/// One matrix gives its upper left corner, and anything else gives its first components.
std::string Conversions::gatherer(const Type& to, const std::vector<Type>& parts) {
  const bool is_corner = parts.size() == 1 && parts[0].is_matrix() && to.is_matrix();
  std::vector<std::string> parameters;
  std::vector<std::string> components;
  for (const Type& part : parts) {
    const std::string name = fmt::format("part{}", parameters.size());
    parameters.push_back(spelling_of(part) + " " + name);
    for (int index = 0; index < part.components(); ++index) {
      if (!is_corner || index % part.columns < to.columns) {
        components.push_back(
            fmt::format("{}({}{})", spelling_of(to.shaped(0, 0)), name, component_of(part, index)));
      }
    }
  }
  components.resize(to.components());
  return declare(fmt::format("{0} @({1}) {{ return {0}({2}); }}", spelling_of(to),
                             fmt::join(parameters, ", "), fmt::join(components, ", ")));
}

Conversions::Affixes Conversions::affixes(const Type& from, const Type& to) {
  const std::string name = spelling_of(to);
  if (from.has_shape_of(to) || from.columns == 0) {
    return name == spelling_of(from) ? Affixes() : Affixes{name + "(", ")"};
  }
  if (from.components() == 1) {
    return {name + "((", ")" + component_of(from, 0) + ")"};
  }
  if (from.is_matrix() || to.is_matrix()) {
    return {gatherer(to, {from}) + "(", ")"};
  }
  return {name + "((", fmt::format(").{})", std::string_view("xyzw").substr(0, to.components()))};
}

bool Conversions::convert(Value& value, const Type& to) {
  if (!conversion_cost(value.type, to)) {
    return false;
  }
  if (value.type.is_number() && to.is_number()) {
    const auto [before, after] = affixes(value.type, to);
    value.wrap(before, after);
    value.type = to;
  }
  return true;
}

/// Slang passes a property by getting it before the call and setting it afterwards.
void Conversions::convert_in_place(Value& variable, const Type& to) {
  const Type& own = variable.type;
  if (!own.is_number() || !to.is_number() || spelling_of(own) == spelling_of(to) ||
      !conversion_cost(to, own)) {
    return;
  }
  const Affixes reading = conversion_cost(own, to) ? affixes(own, to) : Affixes();
  const Affixes writing = affixes(to, own);
  const std::string name =
      declare(fmt::format("extension {} {{ property {} @ {{ get {{ return {}; }} "
                          "set {{ this = {}newValue{}; }} }} }}",
                          spelling_of(own), spelling_of(to),
                          reading.before.empty() ? "{}" : reading.before + "this" + reading.after,
                          writing.before, writing.after));
  variable.wrap("(", ")." + name);
  variable.type = to;
}

std::optional<std::string> Conversions::constructor(const Type& to, std::span<Value> parts) {
  std::vector<Type> types;
  int count = 0;
  for (const Value& part : parts) {
    if (!part.type.is_number()) {
      return spelling_of(to);
    }
    types.push_back(part.type);
    count += part.type.components();
  }
  if (count != to.components()) {
    return std::nullopt;
  }
  const auto is_scalar = [](const Type& type) { return type.columns == 0; };
  const auto is_usual = [&](const Type& type) {
    return !type.is_matrix() && type.columns != 1 &&
           (!to.is_matrix() || type.columns == to.columns);
  };
  if (!std::ranges::all_of(types, is_scalar) && !std::ranges::all_of(types, is_usual)) {
    return gatherer(to, types);
  }
  for (Value& part : parts) {
    convert(part, to.shaped(0, part.type.columns));
  }
  return spelling_of(to);
}

}  // namespace shaderlens::hlsl
