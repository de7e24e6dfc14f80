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
  return type.columns == 0 ? "" : fmt::format(".{}", "xyzw"[index]);
}

struct Component {
  std::string path;
  Type type;
};

/// False if the type has anything but numbers, or too many of them.
// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
bool list_components(const Type& type, const std::string& path, std::vector<Component>& found) {
  constexpr size_t most = 4096;
  if (found.size() > most || path.size() > most) {
    return false;
  }
  if (!type.lengths.empty()) {
    Type element = type;
    element.lengths.erase(element.lengths.begin());
    for (int64_t index = 0; index < type.lengths[0]; ++index) {
      if (!list_components(element, fmt::format("{}[{}]", path, index), found)) {
        return false;
      }
    }
    return type.lengths[0] > 0;
  }
  if (type.is_number()) {
    for (int index = 0; index < type.components(); ++index) {
      found.push_back({path + component_of(type, index), type.shaped(0, 0)});
    }
    return true;
  }
  if (type.members == nullptr || type.members->base != nullptr || type.members->fields.empty()) {
    return false;
  }
  for (const Field& field : type.members->fields) {
    if (!list_components(field.type, fmt::format("{}.{}", path, field.name), found)) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<std::string> Conversions::reshaper(const Type& to, const std::vector<Type>& parts) {
  std::vector<Component> targets;
  std::vector<Component> sources;
  std::vector<std::string> parameters;
  for (const Type& part : parts) {
    const std::string name = fmt::format("part{}", parameters.size());
    parameters.push_back(fmt::format("{} {}{}", spelling_of(part), name, lengths_of(part)));
    if (!list_components(part, name, sources)) {
      return std::nullopt;
    }
  }
  if (!list_components(to, "whole", targets) ||
      (sources.size() != targets.size() &&
       (parts.size() != 1 || (sources.size() > 1 && sources.size() < targets.size())))) {
    return std::nullopt;
  }
  std::string body;
  for (size_t index = 0; index < targets.size(); ++index) {
    body += fmt::format("{} = {}({}); ", targets[index].path, spelling_of(targets[index].type),
                        sources[index % sources.size()].path);
  }
  return declare(fmt::format("{0}{1} @({2}) {{ {0} whole{1}; {3}return whole; }}", spelling_of(to),
                             lengths_of(to), fmt::join(parameters, ", "), body));
}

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

void Conversions::reach_by_value(const Value& variable) {
  variable.wrap("(", ")." + declare(fmt::format("extension {0} {{ property {0} @ {{ get {{ return "
                                                "this; }} set {{ this = newValue; }} }} }}",
                                                spelling_of(variable.type))));
}

void Conversions::index_by_value(const Value& vector) {
  vector.wrap(
      "(",
      ")." + declare(fmt::format(
                 "struct @_ {{ {0} all; __subscript(uint at) -> {1} {{ get {{ return all[at]; }} "
                 "set {{ all[at] = newValue; }} }} }}; extension {0} {{ property @_ @ {{ "
                 "get {{ return {{ this }}; }} set {{ this = newValue.all; }} }} }}",
                 spelling_of(vector.type), spelling_of(vector.type.shaped(0, 0)))));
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
