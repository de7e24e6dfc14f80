// Reads expressions, and works out their types.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compile/hlsl/arithmetic.hpp"
#include "compile/hlsl/reader.hpp"

namespace shaderlens::hlsl {
namespace {

bool is_assignment(std::string_view sign) {
  return sign.ends_with('=') && precedence_of(sign) == 0 && !sign.starts_with('"');
}

Scalar integer_scalar(std::string_view text, int64_t value) {
  const bool is_unsigned = text.find_first_of("uU") != std::string_view::npos;
  if (text.find_first_of("lL") != std::string_view::npos &&
      (text.ends_with("ll") || text.ends_with("LL") || !std::in_range<uint32_t>(value))) {
    return is_unsigned ? Scalar::Uint64 : Scalar::Int64;
  }
  if (!std::in_range<uint32_t>(value)) {
    return Scalar::Uint64;
  }
  return is_unsigned || value > INT32_MAX ? Scalar::Uint : Scalar::LiteralInt;
}

Scalar floating_scalar(std::string_view text, Widths widths) {
  if (text.ends_with('h') || text.ends_with('H')) {
    return widths == Widths::Narrow ? Scalar::Float16 : Scalar::Half;
  }
  if (text.ends_with('l') || text.ends_with('L')) {
    return Scalar::Double;
  }
  // The type that stands in for minimum precision would make zero or infinity of it.
  const double size = std::strtod(std::string(text).c_str(), nullptr);
  const bool is_extreme = widths == Widths::Relaxed && size != 0 && (size < 1e-5 || size > 65504);
  return text.ends_with('f') || text.ends_with('F') || is_extreme ? Scalar::Float
                                                                  : Scalar::LiteralFloat;
}

/// Nothing if the type has no such components.
std::optional<Type> swizzled(const Type& type, std::string_view letters) {
  size_t count = letters.size();
  if (type.is_matrix()) {
    count = letters.starts_with('_') ? std::ranges::count(letters, '_') : 0;
  } else {
    const size_t width = type.components();
    const auto is_within = [&](std::string_view all) {
      return letters.find_first_not_of(all.substr(0, width)) == std::string_view::npos;
    };
    count = is_within("xyzw") || is_within("rgba") ? count : 0;
  }
  if (count == 0 || count > 4) {
    return std::nullopt;
  }
  return type.shaped(0, count == 1 ? 0 : static_cast<int>(count));
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): Level limits the depth.
Value Reader::read_expression() {
  const bool was_in_angles = std::exchange(is_in_angles_, false);
  Value value = read_assignment();
  while (take(",")) {
    Piece* const first = value.first;
    value = read_assignment();
    value.first = first;
    // A conversion must not take the two for arguments.
    if (is_at(";") && first[-1].text == "return") {
      value.wrap("(", ")");
    }
  }
  is_in_angles_ = was_in_angles;
  return value;
}

Value Reader::read_assignment() {
  Value target = read_choice();
  if (at_->kind != Word::Kind::Sign || !is_assignment(at_->text)) {
    return target;
  }
  const Level level(*this);
  Piece* const sign = take();
  return apply_assignment(std::move(target), sign, read_assignment());
}

Value Reader::read_choice() {
  Value condition = read_binary(1);
  if (!take("?")) {
    return condition;
  }
  const Level level(*this);
  Value if_true = read_expression();
  expect(":");
  return apply_choice(std::move(condition), std::move(if_true), read_assignment());
}

Value Reader::read_binary(int loosest) {
  Value left = read_unary();
  while (at_->kind == Word::Kind::Sign && !(is_in_angles_ && is_at(">"))) {
    const bool is_shift = is_at(">") && at_[1].text == ">" && !at_[1].follows_space;
    const std::string_view text = is_shift ? ">>" : at_->text;
    const int precedence = precedence_of(text);
    if (precedence < loosest) {
      break;
    }
    const Range sign{at_, at_ + (is_shift ? 1 : 0)};
    at_ = sign.last + 1;
    left = apply_binary(std::move(left), sign, text, read_binary(precedence + 1));
  }
  return left;
}

Value Reader::read_unary() {
  const Level level(*this);
  if (is_at("(") && starts_type(at_ + 1)) {
    const std::string_view following = name_at(at_ + 1).last[1].text;
    if (following != "(") {
      return read_cast();
    }
  }
  if (!is_at("-") && !is_at("+") && !is_at("!") && !is_at("~") && !is_at("++") && !is_at("--")) {
    return read_postfix();
  }
  Piece* const sign = take();
  Value operand = read_unary();
  if (operand.type.is(Type::Kind::Structure)) {
    if (std::optional<Value> result = apply_overloaded(operand, sign->text, {sign, sign}, {})) {
      return *result;
    }
  }
  if (sign->text.size() == 2) {
    write_to(operand);
    operand.constant.reset();
  } else if (operand.type.is_number() && sign->text == "!") {
    convert(operand, operand.type.of(Scalar::Bool));
  } else if (operand.type.is_number() && operand.type.scalar == Scalar::Bool) {
    convert(operand, operand.type.of(Scalar::Int));
  }
  return {
      since(sign), operand.type,
      operand.constant ? std::optional(calculate(sign->text, *operand.constant)) : std::nullopt};
}

/// Or an expression in brackets that starts with a type, such as `(vector<int, 2>(1, 2))`.
Value Reader::read_cast() {
  Piece* const first = take();
  Type type = read_type().type;
  if (is_at("(") || is_at("::")) {
    at_ = first;
    return read_postfix();
  }
  const std::vector<int64_t> lengths = read_lengths();
  type.lengths.insert(type.lengths.begin(), lengths.begin(), lengths.end());
  const Range brackets{first, expect(")")};
  Value operand = read_unary();
  const bool is_zero = operand.constant == 0 || operand.first->text.starts_with("0.");
  if (type.is_number() && operand.type.is_number()) {
    brackets.remove();
    if (!conversions_.convert(operand, type)) {
      doubt();
    }
  } else if (type.is(Type::Kind::Structure) && operand.first == operand.last && is_zero) {
    operand.replace("0");
  } else if (identity_of(type) == identity_of(operand.type) && type.kind != Type::Kind::Unknown) {
    brackets.remove();
  } else if (const std::optional<std::string> maker = conversions_.reshaper(type, {operand.type})) {
    brackets.remove();
    operand.wrap(*maker + "(", ")");
  }
  return {since(first), type, is_floating(type.scalar) ? std::nullopt : operand.constant};
}

Value Reader::read_postfix() {
  Value value = read_primary();
  while (true) {
    if (is_at(".")) {
      value = read_member(std::move(value));
    } else if (is_at("[")) {
      value = read_subscript(std::move(value));
    } else if (take("++") || take("--")) {
      write_to(value);
      value = {since(value.first), value.type};
    } else if (Piece* const opening = at_; is_at("(")) {
      std::vector<Value> arguments = read_arguments();
      const std::optional<Value> result =
          apply_overloaded(value, "(", {opening, opening}, arguments);
      value = {since(value.first), result ? result->type : Type()};
    } else {
      return value;
    }
  }
}

Value Reader::read_primary() {
  Piece* const first = at_;
  if (at_->kind == Word::Kind::Number) {
    const std::string_view text = take()->text;
    const std::optional<int64_t> integer = integer_value(text);
    if (is_at(".")) {
      since(first).wrap("(", ")");
    }
    return {since(first),
            number_type(integer ? integer_scalar(text, *integer)
                                : floating_scalar(text, dialect_.widths)),
            integer};
  }
  if (at_->kind == Word::Kind::String) {
    while (at_->kind == Word::Kind::String) {
      take();
    }
    return {since(first)};
  }
  if (take("(")) {
    Value value = read_expression();
    value.first = first;
    value.last = expect(")");
    return value;
  }
  if (take("true") || take("false")) {
    return {since(first), number_type(Scalar::Bool), first->text == "true" ? 1 : 0};
  }
  if (take("sizeof")) {
    expect("(");
    if (starts_type(at_)) {
      TypeName type = read_type();
      store(type);
    } else {
      read_expression();
    }
    expect(")");
    since(first).wrap("uint(", ")");
    return {since(first), number_type(Scalar::Uint)};
  }
  if (take("this")) {
    Scope* owner = scope_;
    while (owner != nullptr && owner->key.empty()) {
      owner = owner->outer;
    }
    const Type type{.kind = Type::Kind::Structure, .members = owner};
    return {since(first), owner == nullptr ? Type() : type, {}, true};
  }
  return read_named();
}

Value Reader::read_named() {
  Name name = name_at(at_);
  if (starts_type(at_)) {
    const TypeName type = read_type();
    if (!take("::")) {
      return read_construction(type);
    }
    Piece* const member = expect_name();
    name = {{member, member}, find_member(type.type.members, member->text)};
    at_ = member + 1;
    const bool is_call = name.symbol != nullptr && name.symbol->kind == Symbol::Kind::Functions;
    Value value = is_call ? read_call(name) : Value{name};
    if (!is_call && name.symbol != nullptr) {
      value = {name, name.symbol->type, name.symbol->constant};
    }
    value.first = type.first;
    return value;
  }
  if (name.last->kind != Word::Kind::Name) {
    throw Unreadable();
  }
  at_ = name.last + 1;
  const Symbol* symbol = name.symbol;
  const bool is_built_in = symbol == nullptr && is_other_built_in(name.first->text);
  if (symbol != nullptr && symbol->kind == Symbol::Kind::Variable) {
    if (!symbol->new_name.empty()) {
      name.replace(symbol->new_name);
    }
    return {name, symbol->type, symbol->constant, symbol->is_field, symbol->is_constant};
  }
  if (is_at("(") || (is_at("<") && (symbol != nullptr || name.first->text == "vk"))) {
    return read_call(name);
  }
  if (!is_built_in) {
    doubt();
    mentioned_.insert(name.last->text);
  } else if (name.first->text.ends_with("DescriptorHeap")) {
    conversions_.require(
        fmt::format("__DynamicResource<__DynamicResourceKind.General> {}[];", name.first->text));
  }
  return {name};
}

Value Reader::read_member(Value object) {
  take();
  if (is_at("template")) {
    take()->replacement = "";
  }
  Piece* const name = expect_name();
  const bool is_buffer =
      object.type.name == "ConstantBuffer" || object.type.name == "TextureBuffer";
  if (is_buffer && object.type.is(Type::Kind::Object) && !object.type.arguments.empty()) {
    object.type = Type(object.type.arguments[0]);
  }
  const Type& type = object.type;
  const Symbol* member = type.lengths.empty() ? find_member(type.members, name->text) : nullptr;
  const bool is_field = member != nullptr && member->kind == Symbol::Kind::Variable;
  const bool takes_types = member != nullptr || name->text == "Load" || name->text == "Store";
  if (!is_field && (is_at("(") || (is_at("<") && takes_types))) {
    return read_method_call(object, name);
  }
  std::optional<Type> result;
  if (is_field) {
    result = member->type;
  } else if (type.is_number()) {
    result = swizzled(type, name->text);
  } else if (type.kind == Type::Kind::Unknown || type.is(Type::Kind::Object)) {
    result = Type();
  }
  if (!result) {
    doubt();
  }
  Value value{
      since(object.first), result.value_or(Type()), {}, object.is_of_this, object.is_constant};
  if (is_field && member->is_property) {
    value.property = Value::Property::Whole;
  } else if (object.property != Value::Property::No) {
    value.property = Value::Property::Swizzled;
  }
  return value;
}

Value Reader::read_subscript(Value object) {
  Piece* const opening = take();
  Value index = read_expression();
  Piece* const closing = expect("]");
  Type type = object.type;
  if (type.is(Type::Kind::Structure)) {
    const std::optional<Value> result =
        apply_overloaded(object, "[", {opening, opening}, std::span(&index, 1));
    if (result) {
      closing->replacement = ")";
    } else {
      doubt();
    }
    return {since(object.first), result ? result->type : Type()};
  }
  Type index_type;
  Value::Property property = Value::Property::No;
  if (type.is(Type::Kind::Object)) {
    Signature signature = subscript_signature(type);
    index_type = signature.parameters[0].type;
    type = std::move(signature.result);
    const std::string_view name = object.type.name;
    object.is_of_this = false;
    object.is_constant =
        name.starts_with("Texture") || name == "Buffer" || name == "StructuredBuffer";
    property = has_default_element(name) && !object.is_constant ? Value::Property::Whole : property;
  } else if (!type.lengths.empty()) {
    type.lengths.erase(type.lengths.begin());
  } else if (type.is_number()) {
    if (object.property != Value::Property::No && type.columns != 0) {
      conversions_.index_by_value(object);
    }
    type = type.shaped(0, type.is_matrix() ? type.columns : 0);
  }
  if (!index_type.is_number() && index.type.is_number()) {
    const Scalar scalar = index.type.scalar;
    const bool is_usual =
        scalar == Scalar::LiteralInt || (scalar >= Scalar::Int && scalar <= Scalar::Uint64);
    index_type = number_type(is_usual ? scalar : Scalar::Uint);
  }
  convert(index, index_type);
  return {since(object.first), type, {}, object.is_of_this, object.is_constant, property};
}
// NOLINTEND(misc-no-recursion)

}  // namespace shaderlens::hlsl
