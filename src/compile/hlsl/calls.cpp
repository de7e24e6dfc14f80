// Reads calls, chooses among overloads, and gives each argument the very type of its parameter, so
// that Slang has no choice left.
#include <fmt/format.h>

#include <algorithm>

#include "compile/hlsl/reader.hpp"

namespace shaderlens::hlsl {
namespace {

/// An overload of a built-in function that needs more than this is not the one that is meant.
constexpr int64_t cost_of_another_kind = 10'000;

std::vector<Type> types_of(std::span<const Value> values) {
  std::vector<Type> types;
  std::ranges::transform(values, std::back_inserter(types), &Value::type);
  return types;
}

Type constant_type(int64_t number) {
  return {.kind = Type::Kind::Constant, .number = number};
}

// NOLINTBEGIN(misc-no-recursion): types nest only as deep as the parser goes.
/// Fills in the template's arguments that `actual` settles. A literal gives way to any other type.
bool deduce(const Type& pattern, Type actual, std::vector<Type>& arguments) {
  if (pattern.kind == Type::Kind::Parameter) {
    if (actual.lengths.size() < pattern.lengths.size() || pattern.number >= std::ssize(arguments)) {
      return false;
    }
    actual.lengths.erase(actual.lengths.begin(),
                         actual.lengths.begin() + std::ssize(pattern.lengths));
    actual.is_stored &= !actual.is_number();
    Type& known = arguments[pattern.number];
    if (known.kind == Type::Kind::Unknown || (known.is_number() && is_literal(known.scalar))) {
      known = actual;
    }
    return true;
  }
  if (pattern.kind != Type::Kind::Object) {
    return true;
  }
  std::vector<Type> parts = actual.arguments;
  if (actual.kind == Type::Kind::Number && actual.columns != 0 &&
      pattern.name == (actual.is_matrix() ? "matrix" : "vector")) {
    parts = {actual.shaped(0, 0), constant_type(actual.columns)};
    if (actual.is_matrix()) {
      parts.insert(parts.begin() + 1, constant_type(actual.rows));
    }
  } else if (actual.name != pattern.name) {
    return actual.kind == Type::Kind::Unknown || actual.kind == Type::Kind::Number;
  }
  for (size_t at = 0; at < std::min(parts.size(), pattern.arguments.size()); ++at) {
    if (!deduce(pattern.arguments[at], parts[at], arguments)) {
      return false;
    }
  }
  return true;
}

/// It is unknown where more than a parameter would have to be filled in.
Type filled_in(const Type& pattern, const std::vector<Type>& arguments) {
  if (pattern.is(Type::Kind::Parameter)) {
    return arguments[pattern.number];
  }
  const auto is_open = [&](const Type& part) {
    return part.kind == Type::Kind::Parameter ||
           filled_in(part, arguments).kind == Type::Kind::Unknown;
  };
  const bool is_whole =
      pattern.kind != Type::Kind::Parameter && std::ranges::none_of(pattern.arguments, is_open);
  return is_whole ? pattern : Type();
}
// NOLINTEND(misc-no-recursion)

/// Nothing if one of them cannot be told.
std::optional<std::vector<Type>> template_arguments(const Function& function,
                                                    std::span<const Value> values,
                                                    const std::vector<Type>& chosen) {
  const std::vector<Template::Parameter>& parameters = function.pattern->parameters;
  if (chosen.size() > parameters.size()) {
    return std::nullopt;
  }
  std::vector<Type> arguments = chosen;
  arguments.resize(parameters.size());
  for (size_t at = 0; at < values.size(); ++at) {
    if (!deduce(function.parameters[at].type, values[at].type, arguments)) {
      return std::nullopt;
    }
  }
  for (size_t at = 0; at < arguments.size(); ++at) {
    Type& argument = arguments[at];
    if (argument.kind == Type::Kind::Unknown) {
      argument = parameters[at].fallback.value_or(Type());
    }
    if (argument.kind == Type::Kind::Parameter && std::cmp_less(argument.number, at)) {
      argument = Type(arguments[argument.number]);
    }
    if (argument.kind == Type::Kind::Unknown || argument.kind == Type::Kind::Parameter) {
      return std::nullopt;
    }
    argument.scalar = concrete(argument.scalar);
  }
  return arguments;
}

std::optional<int64_t> cost_of_call(const Function& function, std::span<const Value> values,
                                    const std::vector<Type>& arguments) {
  // Of two that fit equally, the one that is no template wins.
  int64_t total = function.pattern == nullptr ? 0 : 1;
  for (size_t at = 0; at < values.size(); ++at) {
    const Parameter& parameter = function.parameters[at];
    const Type own =
        function.pattern == nullptr ? parameter.type : filled_in(parameter.type, arguments);
    const std::optional<int64_t> cost = parameter.is_read ? conversion_cost(values[at].type, own)
                                                          : conversion_cost(own, values[at].type);
    if (!cost) {
      return std::nullopt;
    }
    total += 2 * *cost;
  }
  return total;
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): Level limits the depth.
std::vector<Value> Reader::read_arguments() {
  std::vector<Value> arguments;
  const bool was_in_angles = std::exchange(is_in_angles_, false);
  expect("(");
  while (!is_at(")")) {
    arguments.push_back(read_assignment());
    if (!is_at(")")) {
      expect(",");
    }
  }
  take();
  is_in_angles_ = was_in_angles;
  return arguments;
}

Value Reader::read_construction(const TypeName& type) {
  std::vector<Value> parts = read_arguments();
  Value result{since(type.first), type.type};
  if (!type.type.is_number()) {
    return result;
  }
  if (parts.size() == 1 && conversions_.convert(parts[0], type.type)) {
    result.constant = is_floating(type.type.scalar) ? std::nullopt : parts[0].constant;
    if (parts[0].type.is_number()) {
      type.remove();
    }
  } else if (const std::optional<std::string> maker = conversions_.constructor(type.type, parts)) {
    type.replace(*maker);
  } else {
    doubt();
  }
  return result;
}

std::optional<Reader::Match> Reader::best_overload(const Symbol& symbol,
                                                   std::span<const Value> arguments,
                                                   const std::vector<Type>& chosen) {
  const bool is_vague = std::ranges::any_of(
      arguments, [](const Value& value) { return value.type.kind == Type::Kind::Unknown; });
  std::optional<Match> best;
  for (Function* function : symbol.overloads) {
    const std::vector<Parameter>& parameters = function->parameters;
    if (is_vague) {
      use(function);
    }
    if (arguments.size() > parameters.size() || (function->pattern == nullptr && !chosen.empty()) ||
        (arguments.size() < parameters.size() && !parameters[arguments.size()].has_default)) {
      continue;
    }
    const std::optional<std::vector<Type>> deduced =
        function->pattern == nullptr ? std::vector<Type>()
                                     : template_arguments(*function, arguments, chosen);
    const std::optional<int64_t> cost =
        deduced ? cost_of_call(*function, arguments, *deduced) : std::nullopt;
    if (cost && deduced && (!best || *cost < best->cost)) {
      best = {function, *deduced, *cost};
    }
  }
  return best;
}

/// Changes `new_name` if the function has one.
Type Reader::call(const Match& match, std::span<Value> arguments, bool is_on_this,
                  std::string& new_name) {
  Function* function = match.function;
  if (function->pattern != nullptr) {
    function = function_instance(*function->pattern, match.template_arguments);
  }
  use(function);
  if (function->has_this && is_on_this && function_ != nullptr && function_->has_this) {
    function->callers.push_back(function_);
  }
  new_name = function->new_name.empty() ? new_name : function->new_name;
  Signature signature{function->result};
  for (const Parameter& parameter : function->parameters) {
    signature.parameters.push_back({parameter.type, parameter.is_written});
  }
  return call(signature, arguments);
}

Type Reader::call(const std::optional<Signature>& signature, std::span<Value> arguments) {
  if (!signature) {
    doubt();
    return {};
  }
  for (size_t at = 0; at < std::min(arguments.size(), signature->parameters.size()); ++at) {
    const auto& [type, is_written] = signature->parameters[at];
    if (is_written) {
      write_to(arguments[at]);
      conversions_.convert_in_place(arguments[at], type);
    } else {
      convert(arguments[at], type);
    }
  }
  return signature->result;
}

/// Empty if Slang's function will do.
std::string Reader::stand_in_for(std::string_view intrinsic, std::span<const Value> arguments) {
  if (intrinsic == "dst") {
    return conversions_.declare(
        "float4 @(float4 one, float4 other) { return float4(1, one.y * other.y, one.z, other.w); "
        "}");
  }
  // Slang's takes the highest bit for a sign.
  if (intrinsic == "abs" && arguments.size() == 1 && arguments[0].type.is_number() &&
      arguments[0].type.scalar == Scalar::Uint) {
    return " ";
  }
  // Slang's go through 16-bit types, which not every target has, and which would be taken for
  // minimum precision.
  if ((intrinsic != "f32tof16" && intrinsic != "f16tof32") || arguments.size() != 1) {
    return "";
  }
  const bool packs = intrinsic == "f32tof16";
  conversions_.require(fmt::format(
      "{2} shaderlens_{0}({1} value) {{ {3} }}\n"
      "vector<{2}, N> shaderlens_{0}<let N : int>(vector<{1}, N> value) {{ "
      "vector<{2}, N> all; [ForceUnroll] for (int at = 0; at < N; ++at) "
      "all[at] = shaderlens_{0}(value[at]); return all; }}",
      intrinsic, packs ? "float" : "uint", packs ? "uint" : "float",
      packs ? "float2 pair = float2(value, 0); "
              "return spirv_asm { result:$$uint = OpExtInst glsl450 PackHalf2x16 $pair };"
            : "float2 pair = spirv_asm { result:$$float2 = OpExtInst glsl450 UnpackHalf2x16 $value "
              "}; return pair.x;"));
  return fmt::format("shaderlens_{}", intrinsic);
}

Value Reader::read_call(const Name& name) {
  std::vector<Type> chosen;
  std::ranges::transform(read_type_arguments(), std::back_inserter(chosen), &TypeName::type);
  const Range callee{name.last, at_ - 1};
  std::vector<Value> arguments = read_arguments();
  Value result{since(name.first)};
  const std::string_view text = name.last->text;
  const std::optional<Match> match =
      name.symbol == nullptr ? std::nullopt : best_overload(*name.symbol, arguments, chosen);
  std::string new_name;
  if (match && (match->cost < 2 * cost_of_another_kind || !is_intrinsic(text))) {
    result.type = call(*match, arguments, true, new_name);
  } else if (is_intrinsic(text) && name.first->text != "vk") {
    result.type = call(intrinsic_signature(text, types_of(arguments)), arguments);
    new_name = stand_in_for(text, arguments);
    if (text.starts_with("Interlocked") && !arguments.empty()) {
      arguments[0].property = Value::Property::No;
      write_to(arguments[0]);
    }
  } else if (!is_other_built_in(name.first->text)) {
    doubt();
    mentioned_.insert(text);
  }
  if (!new_name.empty()) {
    callee.replace(new_name);
  }
  return result;
}

Value Reader::read_method_call(const Value& object, Piece* name) {
  std::vector<Type> chosen;
  for (TypeName& argument : read_type_arguments()) {
    if (object.type.kind == Type::Kind::Object) {
      store(argument);
    }
    chosen.push_back(argument.type);
  }
  const Range callee = since(name);
  std::vector<Value> arguments = read_arguments();
  Value result{since(object.first)};
  if (object.type.is(Type::Kind::Object)) {
    const Type data = chosen.empty() ? Type() : chosen[0];
    result.type =
        call(method_signature(object.type, name->text, types_of(arguments), data), arguments);
    if (name->text == "Store" && arguments.size() == 2) {
      store(arguments[1].type);
    }
    const Symbol* buffer = object.first == object.last ? find(object.first->text) : nullptr;
    if (name->text.ends_with("crementCounter") && buffer != nullptr && buffer->is_global) {
      result.replace(counter_function(object.first->text, name->text == "IncrementCounter") + "()");
    }
    return result;
  }
  const Symbol* member = find_member(object.type.members, name->text);
  if (const std::optional<Match> match =
          member == nullptr ? std::nullopt : best_overload(*member, arguments, chosen)) {
    std::string new_name;
    result.type = call(*match, arguments, object.is_of_this, new_name);
    if (!new_name.empty()) {
      callee.replace(new_name);
    }
    return result;
  }
  mentioned_.insert(name->text);
  if (object.type.kind != Type::Kind::Unknown) {
    doubt();
  }
  return result;
}
// NOLINTEND(misc-no-recursion)

/// Slang has no counters for Vulkan. As with DXC, the counter is a buffer of its own.
std::string Reader::counter_function(std::string_view buffer, bool goes_up) {
  conversions_.require(fmt::format("RWStructuredBuffer<int> {}{};", counter_prefix, buffer));
  return conversions_.declare(
      fmt::format("uint @() {{ int before; InterlockedAdd({}{}[0], {}, before); "
                  "return uint(before{}); }}",
                  counter_prefix, buffer, goes_up ? 1 : -1, goes_up ? "" : " - 1"));
}

}  // namespace shaderlens::hlsl
