// Gives the operands of each operator the types that HLSL computes it in.
#include <fmt/format.h>

#include "compile/hlsl/arithmetic.hpp"
#include "compile/hlsl/reader.hpp"

namespace shaderlens::hlsl {
namespace {

bool is_shift(std::string_view sign) {
  return sign == "<<" || sign == ">>";
}

bool is_comparison(std::string_view sign) {
  return precedence_of(sign) == precedence_of("==") || precedence_of(sign) == precedence_of("<");
}

bool is_bitwise(std::string_view sign) {
  return sign == "&" || sign == "|" || sign == "^";
}

/// The scalar that the operands become, where they have `common` in common.
Scalar operand_scalar(std::string_view sign, Scalar common, const Value& left, const Value& right) {
  if (sign == "&&" || sign == "||") {
    return Scalar::Bool;
  }
  if (is_shift(sign) && !is_literal(left.type.scalar)) {
    return left.type.scalar == Scalar::Bool ? Scalar::Int : left.type.scalar;
  }
  if (common == Scalar::Bool) {
    return sign == "==" || sign == "!=" || is_bitwise(sign) ? Scalar::Bool : Scalar::Int;
  }
  // The types that stand in for minimum precision cannot hold such a number.
  const int64_t largest = common == Scalar::MinInt ? INT16_MAX : 65504 + 31;
  const auto is_large = [&](const Value& value) {
    return value.constant && (*value.constant > largest || *value.constant < -largest);
  };
  if (is_minimum_precision(common) && (is_large(left) || is_large(right))) {
    return at_full_precision(common);
  }
  return common;
}

}  // namespace

void Reader::convert(Value& value, const Type& to) {
  const bool loses_components =
      value.type.is_number() && to.is_number() && value.type.components() > to.components();
  if (!conversions_.convert(value, to)) {
    doubt();
  } else if (loses_components) {
    result_.truncations.insert(value.first->place);
  }
}

/// Slang's operators take a scalar beside a vector, and give a literal a 32-bit type as HLSL does.
void Reader::convert_operand(Value& value, const Type& to) {
  const Scalar own = value.type.scalar;
  const bool is_usual = to.scalar == Scalar::Float || to.scalar == Scalar::LiteralFloat ||
                        (own == Scalar::LiteralInt && to.scalar == Scalar::Uint);
  if (!is_literal(own) || !is_usual || value.type.columns != 0) {
    convert(value, value.type.columns == 0 ? to.shaped(0, 0) : to);
  }
}

/// Outside a function it must stay a constant expression.
bool Reader::computes_all_after(const Value& condition) const {
  return dialect_.is_before_2021 && function_ != nullptr && condition.type.is_number() &&
         !condition.constant;
}

void Reader::write_to(const Value& target) {
  if (target.is_constant) {
    doubt();
  }
  if (target.is_of_this && function_ != nullptr && function_->has_this) {
    function_->changes_this = true;
  }
  // Slang would point into a texel, as only an atomic operation may.
  if (target.property == Value::Property::Swizzled && target.type.is_number()) {
    conversions_.reach_by_value(target);
  }
}

// NOLINTBEGIN(misc-no-recursion): Level limits the depth.
Value Reader::apply_binary(Value left, Range sign, std::string_view text, Value right) {
  Value result{{left.first, right.last}};
  if (left.type.is(Type::Kind::Structure)) {
    if (const std::optional<Value> call = apply_overloaded(left, text, sign, {&right, 1})) {
      right.last->after += ")";
      result.type = call->type;
      return result;
    }
  }
  if (!left.type.is_number() || !right.type.is_number()) {
    const auto is_vague = [](const Type& type) {
      return type.kind == Type::Kind::Unknown || type.kind == Type::Kind::Parameter;
    };
    if (!is_vague(left.type) && !is_vague(right.type)) {
      doubt();
    }
    return result;
  }
  const std::optional<Type> common = common_type(left.type, right.type);
  if (!common || (is_floating(common->scalar) && (is_bitwise(text) || is_shift(text)))) {
    doubt();
    return result;
  }
  const Type operands = common->of(operand_scalar(text, common->scalar, left, right));
  if (left.constant && right.constant && !is_floating(operands.scalar)) {
    result.constant = calculate(*left.constant, text, *right.constant);
  }
  // Slang's operators for these take no scalar.
  const bool needs_one_shape =
      operands.scalar == Scalar::Bool ||
      (operands.is_matrix() && (is_comparison(text) || !is_floating(operands.scalar)));
  if (needs_one_shape) {
    convert(left, operands);
    convert(right, operands);
  } else {
    convert_operand(left, operands);
    convert_operand(right, operands);
  }
  if ((operands.columns != 0 || computes_all_after(left)) && (text == "&&" || text == "||")) {
    sign.replace(",");
    result.wrap(text == "&&" ? "and(" : "or(", ")");
  }
  result.type = is_comparison(text) ? operands.of(Scalar::Bool) : operands;
  return result;
}

Value Reader::apply_assignment(Value target, Piece* sign, Value value) {
  write_to(target);
  Value result{{target.first, value.last}, target.type};
  if (sign->text == "=") {
    convert(value, target.type);
    return result;
  }
  if (!target.type.is_number() || !value.type.is_number()) {
    return result;
  }
  const std::string_view operation = sign->text.substr(0, sign->text.size() - 1);
  const Scalar own = target.type.scalar;
  // `count *= 0.5` multiplies before it rounds.
  const bool is_widened =
      own == Scalar::MinFloat && !target.type.is_stored && value.type.scalar > own;
  if ((!is_floating(own) && is_floating(value.type.scalar)) || is_widened) {
    conversions_.convert_in_place(target, target.type.of(Scalar::Float));
  } else if (own == Scalar::Bool && (!is_bitwise(operation) || value.type.scalar != own)) {
    conversions_.convert_in_place(target, target.type.of(Scalar::Int));
  }
  const bool is_scalar = value.type.columns == 0 && !is_shift(operation) && !is_bitwise(operation);
  convert(value, is_scalar ? target.type.shaped(0, 0) : target.type);
  result.type = target.type;
  return result;
}

Value Reader::apply_choice(Value condition, Value if_true, Value if_false) {
  Value result{{condition.first, if_false.last}};
  if (condition.type.is_number()) {
    convert(condition, condition.type.of(Scalar::Bool));
  }
  if (!if_true.type.is_number() || !if_false.type.is_number()) {
    result.type = if_false.type.kind == Type::Kind::Unknown ? Type() : if_true.type;
    return result;
  }
  const bool is_by_component = condition.type.is_number() && condition.type.columns != 0;
  std::optional<Type> common = common_type(if_true.type, if_false.type);
  if (common && is_by_component) {
    const Scalar scalar = common->scalar;
    common = common_type(*common, condition.type);
    common = common ? std::optional(common->of(scalar)) : std::nullopt;
  }
  if (!common) {
    doubt();
    return result;
  }
  convert(if_true, *common);
  convert(if_false, *common);
  if (is_by_component) {
    convert(condition, common->of(Scalar::Bool));
  }
  if (is_by_component || computes_all_after(condition)) {
    condition.last[1].replacement = if_true.last[1].replacement = ",";
    result.wrap("select(", ")");
  }
  result.type = *common;
  if (condition.constant) {
    result.constant = *condition.constant != 0 ? if_true.constant : if_false.constant;
  }
  return result;
}

/// `opening` becomes the start of the call, which the caller closes if it has arguments. Nothing
/// if the structure has no such operator.
std::optional<Value> Reader::apply_overloaded(const Value& object, std::string_view sign,
                                              Range opening, std::span<Value> arguments) {
  std::string name(operator_method(sign));
  const Symbol* symbol = find_member(object.type.members, name);
  const std::optional<Match> match =
      symbol == nullptr ? std::nullopt : best_overload(*symbol, arguments, {});
  if (!match) {
    return std::nullopt;
  }
  const Type type = call(*match, arguments, object.is_of_this, name);
  if (opening.first < object.first) {
    opening.remove();
    object.wrap("(", fmt::format(").{}()", name));
    return Value{{opening.first, object.last}, type};
  }
  object.wrap("(", ")");
  opening.replace(fmt::format(".{}(", name));
  return Value{{object.first, object.last}, type};
}
// NOLINTEND(misc-no-recursion)

}  // namespace shaderlens::hlsl
