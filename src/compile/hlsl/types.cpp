#include "compile/hlsl/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "compile/hlsl/symbols.hpp"

namespace shaderlens::hlsl {
namespace {

/// By Widths.
using Meanings = std::array<Scalar, 3>;

constexpr Meanings always(Scalar scalar) {
  return {scalar, scalar, scalar};
}

const std::unordered_map<std::string_view, Meanings>& scalar_names() {
  using enum Scalar;
  static const std::unordered_map<std::string_view, Meanings> names = {
      {"bool", always(Bool)},
      {"int", always(Int)},
      {"int32_t", always(Int)},
      {"uint", always(Uint)},
      {"dword", always(Uint)},
      {"uint32_t", always(Uint)},
      {"int16_t", always(Int16)},
      {"uint16_t", always(Uint16)},
      {"int64_t", always(Int64)},
      {"uint64_t", always(Uint64)},
      {"float", always(Float)},
      {"float32_t", always(Float)},
      {"float16_t", always(Float16)},
      {"double", always(Double)},
      {"float64_t", always(Double)},
      {"half", {Half, Float16, Half}},
      {"min16float", {MinFloat, Float16, Half}},
      {"min10float", {MinFloat, Float16, Half}},
      {"min16int", {MinInt, Int16, Int}},
      {"min12int", {MinInt, Int16, Int}},
      {"min16uint", {MinUint, Uint16, Uint}}};
  return names;
}

bool is_count(char letter) {
  return letter >= '1' && letter <= '4';
}

std::string_view scalar_spelling(Scalar scalar, bool is_stored) {
  switch (scalar) {
    case Scalar::Bool:
      return "bool";
    case Scalar::LiteralInt:
    case Scalar::Int:
      return "int";
    case Scalar::Uint:
      return "uint";
    case Scalar::MinInt:
      return is_stored ? "int" : "int16_t";
    case Scalar::MinUint:
      return is_stored ? "uint" : "uint16_t";
    case Scalar::MinFloat:
      return is_stored ? "float" : "half";
    case Scalar::Int16:
      return "int16_t";
    case Scalar::Uint16:
      return "uint16_t";
    case Scalar::Int64:
      return "int64_t";
    case Scalar::Uint64:
      return "uint64_t";
    case Scalar::Float16:
      return "half";
    case Scalar::Double:
      return "double";
    default:
      return "float";
  }
}

Scalar common_scalar(Scalar left, Scalar right) {
  const Scalar higher = std::max(left, right);
  const Scalar lower = std::min(left, right);
  if (!is_literal(higher) || is_literal(lower)) {
    return higher;
  }
  const bool is_short = lower >= Scalar::MinInt && lower <= Scalar::MinUint;
  return higher == Scalar::LiteralFloat && is_short ? Scalar::MinFloat : concrete(higher);
}

/// Widening is better than narrowing, and that is better than a change of kind.
int64_t scalar_cost(Scalar from, Scalar to) {
  if (concrete(from) == to) {
    return 0;
  }
  const int64_t distance = std::abs(static_cast<int>(to) - static_cast<int>(concrete(from)));
  if (is_floating(from) != is_floating(to) || from == Scalar::Bool || to == Scalar::Bool) {
    const bool is_usual = to == Scalar::Float || to == Scalar::Int;
    return (from == Scalar::LiteralInt ? 20 : 10'000) + (is_usual ? 0 : distance);
  }
  if (is_literal(from)) {
    return distance;
  }
  return (to > from ? 100 : 1'000) + distance;
}

std::optional<int64_t> shape_cost(const Type& from, const Type& to) {
  constexpr int64_t spreading = 100'000;
  constexpr int64_t cutting = 1'000'000;
  if (from.has_shape_of(to)) {
    return 0;
  }
  if (from.components() == to.components() && (!from.is_matrix() || !to.is_matrix())) {
    return 1;
  }
  if (from.components() == 1) {
    return spreading;
  }
  const bool is_line = from.rows <= 1 || from.columns == 1;
  const bool fits = from.is_matrix() && to.is_matrix()
                        ? from.rows >= to.rows && from.columns >= to.columns
                        : is_line && to.rows <= 1 && from.components() > to.components();
  if (fits || to.components() == 1) {
    return cutting + from.components() - to.components();
  }
  return std::nullopt;
}

}  // namespace

int Type::components() const {
  return std::max<int>(rows, 1) * std::max<int>(columns, 1);
}

Type Type::of(Scalar other) const {
  return {.kind = Kind::Number, .scalar = other, .rows = rows, .columns = columns};
}

Type Type::shaped(int new_rows, int new_columns) const {
  return {Kind::Number, scalar, static_cast<uint8_t>(new_rows), static_cast<uint8_t>(new_columns),
          is_stored};
}

Type number_type(Scalar scalar, int columns) {
  return {.kind = Type::Kind::Number, .scalar = scalar, .columns = static_cast<uint8_t>(columns)};
}

std::optional<Type> number_type_named(std::string_view name, Widths widths) {
  int rows = 0;
  int columns = 0;
  if (!name.empty() && is_count(name.back())) {
    columns = name.back() - '0';
    name.remove_suffix(1);
    if (name.size() > 2 && name.back() == 'x' && is_count(name[name.size() - 2])) {
      rows = name[name.size() - 2] - '0';
      name.remove_suffix(2);
    }
  }
  const auto found = scalar_names().find(name);
  if (found == scalar_names().end()) {
    return std::nullopt;
  }
  return number_type(found->second.at(static_cast<size_t>(widths))).shaped(rows, columns);
}

bool is_floating(Scalar scalar) {
  return scalar >= Scalar::LiteralFloat;
}

bool is_literal(Scalar scalar) {
  return scalar == Scalar::LiteralInt || scalar == Scalar::LiteralFloat;
}

bool is_minimum_precision(Scalar scalar) {
  return scalar == Scalar::MinInt || scalar == Scalar::MinUint || scalar == Scalar::MinFloat;
}

Scalar at_full_precision(Scalar scalar) {
  if (scalar == Scalar::MinFloat) {
    return Scalar::Float;
  }
  return scalar == Scalar::MinInt ? Scalar::Int : Scalar::Uint;
}

Scalar concrete(Scalar scalar) {
  if (!is_literal(scalar)) {
    return scalar;
  }
  return is_floating(scalar) ? Scalar::Float : Scalar::Int;
}

std::optional<Type> common_type(const Type& left, const Type& right) {
  const Scalar scalar = common_scalar(left.scalar, right.scalar);
  if (left.components() == 1 || right.components() == 1) {
    return (left.components() == 1 && right.columns != 0 ? right : left).of(scalar);
  }
  if (left.is_matrix() && right.is_matrix()) {
    return number_type(scalar).shaped(std::min(left.rows, right.rows),
                                      std::min(left.columns, right.columns));
  }
  const Type& smaller = right.components() < left.components() ? right : left;
  if (!shape_cost(left, smaller) || !shape_cost(right, smaller)) {
    return std::nullopt;
  }
  return smaller.of(scalar);
}

// NOLINTBEGIN(misc-no-recursion): types nest only as deep as the parser goes.
std::optional<int64_t> conversion_cost(const Type& from, const Type& to) {
  using Kind = Type::Kind;
  if (from.kind == Kind::Unknown || to.kind == Kind::Unknown) {
    return 0;
  }
  if (from.is_number() && to.is_number()) {
    const std::optional<int64_t> shape = shape_cost(from, to);
    return shape ? std::optional(*shape + scalar_cost(from.scalar, to.scalar)) : std::nullopt;
  }
  if (from.name == "ConstantBuffer" && to.kind == Kind::Structure && !from.arguments.empty()) {
    return conversion_cost(from.arguments[0], to);
  }
  if (from.kind != to.kind || from.lengths.size() != to.lengths.size()) {
    return std::nullopt;
  }
  for (const Scope* base = from.members; base != nullptr; base = base->base) {
    if (base == to.members) {
      return base == from.members ? 0 : 100;
    }
  }
  if (from.kind == Kind::Structure || from.name != to.name) {
    return std::nullopt;
  }
  if (identity_of(from) == identity_of(to)) {
    return 0;
  }
  return spelling_of(from) == spelling_of(to) ? 100 : 10'000;
}

std::string spelling_of(const Type& type) {
  switch (type.kind) {
    case Type::Kind::Void:
      return "void";
    case Type::Kind::Constant:
      return std::to_string(type.number);
    case Type::Kind::Structure:
      return type.members->name;
    case Type::Kind::Number: {
      std::string text(scalar_spelling(type.scalar, type.is_stored));
      text += type.rows == 0 ? "" : std::string{static_cast<char>('0' + type.rows), 'x'};
      return type.columns == 0 ? text : text + static_cast<char>('0' + type.columns);
    }
    case Type::Kind::Object: {
      std::string text(type.name);
      for (const Type& argument : type.arguments) {
        const std::string own = spelling_of(argument);
        if (own.empty()) {
          return "";
        }
        text += (&argument == type.arguments.data() ? "<" : ", ") + own;
      }
      return type.arguments.empty() ? text : text + " >";
    }
    default:
      return "";
  }
}

std::string identity_of(const Type& type) {
  std::string text = spelling_of(type.kind == Type::Kind::Number ? type.of(type.scalar) : type);
  text += fmt::format("/{}/{}{}", static_cast<int>(type.scalar), type.number, lengths_of(type));
  for (const Type& argument :
       type.kind == Type::Kind::Object ? type.arguments : std::vector<Type>()) {
    text += "," + identity_of(argument);
  }
  return text;
}
// NOLINTEND(misc-no-recursion)

std::string lengths_of(const Type& type) {
  std::string text;
  for (const int64_t length : type.lengths) {
    text += length == 0 ? "[]" : fmt::format("[{}]", length);
  }
  return text;
}

}  // namespace shaderlens::hlsl
