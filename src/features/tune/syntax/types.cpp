// The types of expressions. What cannot be told is unknown, and no edit changes it.
#include <algorithm>
#include <array>

#include "features/tune/syntax/syntax.hpp"

namespace shaderlens::tuning {
namespace {

using Scalar = ValueType::Scalar;

constexpr std::string_view componentwise_functions =
    "abs ceil clamp cos degrees exp exp2 faceforward floor fma fmod frac fract inversesqrt lerp "
    "log "
    "log2 mad max min mix mod normalize pow radians rcp reflect refract round rsqrt saturate sin "
    "smoothstep sqrt step tan tanh trunc cross acos asin atan atan2";
constexpr std::string_view reducing_functions = "dot length distance";
constexpr std::string_view fetching_functions =
    "texture texture2D textureCube textureLod textureOffset textureLodOffset textureGrad "
    "textureProj "
    "texelFetch texelFetchOffset textureGather textureGatherOffset imageLoad subpassLoad tex2D "
    "tex2Dlod texCUBE Sample SampleLevel SampleBias SampleGrad Load Gather GatherRed GatherGreen "
    "GatherBlue GatherAlpha SampleCmp SampleCmpLevelZero";

ValueType type_of_resource(std::string_view word) {
  const bool has_prefix =
      word.starts_with('i') != word.starts_with("image") || word.starts_with('u');
  const std::string_view bare = word.substr(has_prefix ? 1 : 0);
  constexpr std::array starts = {"sampler",      "image",   "texture",
                                 "subpassInput", "Texture", "RWTexture"};
  if (bare == "sampler" ||
      std::ranges::none_of(starts, [&](const char* start) { return bare.starts_with(start); })) {
    return {};
  }
  return {has_prefix ? Scalar::Integer : Scalar::Float, word.ends_with("Shadow") ? 1U : 4U, false,
          false, true};
}

/// Of an operation on all of them.
ValueType common_type(std::span<const Expression> operands) {
  ValueType common{Scalar::Integer};
  for (const Expression& operand : operands) {
    if (!operand.type.is_plain()) {
      return {};
    }
    common.scalar = operand.type.is_real() ? Scalar::Float : common.scalar;
    // HLSL truncates the longer vector.
    common.size = common.size == 1 || operand.type.size == 1
                      ? std::max(common.size, operand.type.size)
                      : std::min(common.size, operand.type.size);
  }
  return common;
}

/// Its size is that of the vector only if the matrix is square, as nearly all are.
ValueType type_of_product(const ValueType& left, const ValueType& right) {
  const auto is_square = [](const ValueType& one, const ValueType& other) {
    return one.is_matrix && other.is_real() && one.size == other.size;
  };
  if (is_square(left, right) || is_square(right, left)) {
    return {Scalar::Float, left.size};
  }
  return {};
}

ValueType type_of_fetch(const Expression& call) {
  const Expression& source = call.parts.front();
  ValueType type =
      source.kind == Expression::Kind::Call ? type_of_resource(source.text) : source.type;
  // Shadertoy declares its channels itself.
  if (source.text.starts_with("iChannel")) {
    type = type_of_resource("sampler2D");
  }
  if (!type.is_texture) {
    return {};
  }
  const bool gathers = call.text.find("Gather") != std::string_view::npos;
  const unsigned size = call.text.starts_with("SampleCmp") ? 1 : type.size;
  return {type.scalar, gathers ? 4 : size};
}

ValueType type_of_call(const Syntax& syntax, const Expression& call) {
  if (is_fetch(call)) {
    return type_of_fetch(call);
  }
  if (call.kind == Expression::Kind::Method) {
    return {};
  }
  if (const ValueType named = type_named(call.text); named.scalar != Scalar::Unknown) {
    return named;
  }
  if (const Function* function = syntax.only_function(call.text)) {
    return function->variables.front().type;
  }
  if (call.text == "mul" && call.parts.size() == 2) {
    return type_of_product(call.parts[0].type, call.parts[1].type);
  }
  ValueType type = is_arithmetic_call(syntax, call) ? common_type(call.parts) : ValueType();
  type.size = is_among(call.text, reducing_functions) ? 1 : type.size;
  return type.is_real() ? type : ValueType();
}

ValueType type_of_global(const Syntax& syntax, std::string_view name) {
  static const std::map<std::string_view, std::string_view> built_in = {
      {"gl_FragCoord", "vec4"}, {"iTime", "float"}, {"iResolution", "vec3"}, {"iMouse", "vec4"}};
  if (const auto found = syntax.types.find(name); found != syntax.types.end()) {
    return found->second;
  }
  return built_in.contains(name) ? type_named(built_in.at(name)) : ValueType();
}

ValueType type_of_part(const Syntax& syntax, const Expression& expression) {
  ValueType whole = expression.parts.front().type;
  if (expression.kind == Expression::Kind::Member) {
    return whole.is_plain() ? ValueType{whole.scalar, static_cast<unsigned>(expression.text.size())}
                            : type_of_global(syntax, expression.text);
  }
  if (whole.is_array) {
    // Arrays of arrays are not told apart.
    whole.is_array = false;
    return whole;
  }
  return {expression.parts.front().kind == Expression::Kind::Index ? Scalar::Unknown : whole.scalar,
          whole.is_plain() ? 1 : whole.size};
}

ValueType type_of_expression(const Syntax& syntax, const Function& function,
                             const Expression& expression) {
  using enum Expression::Kind;
  const std::span parts(expression.parts);
  switch (expression.kind) {
    case Number:
      return type_of_number(expression.text);
    case Name:
      return expression.variable ? function.variables[*expression.variable].type
                                 : type_of_global(syntax, expression.text);
    case Call:
    case Method:
      return type_of_call(syntax, expression);
    case Member:
    case Index:
      return type_of_part(syntax, expression);
    case Binary:
      if (!is_among(expression.text, "+ - * / % & | ^ << >>")) {
        return {Scalar::Truth};
      }
      return parts[0].type.is_matrix || parts[1].type.is_matrix
                 ? type_of_product(parts[0].type, parts[1].type)
                 : common_type(parts);
    case Choice:
      return common_type(parts.subspan(1));
    case Cast:
      return type_named(expression.text);
    case Other:
      return {};
    default:
      return parts.front().type;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): the reader bounds the depth.
void infer_type(const Syntax& syntax, const Function& function, Expression& expression) {
  for (Expression& part : expression.parts) {
    infer_type(syntax, function, part);
  }
  expression.type = type_of_expression(syntax, function, expression);
}

}  // namespace

ValueType type_named(std::string_view word) {
  using enum ValueType::Scalar;
  constexpr std::array<std::pair<std::string_view, Scalar>, 14> stems = {{{"float16_t", Half},
                                                                          {"min16float", Half},
                                                                          {"f16vec", Half},
                                                                          {"half", Half},
                                                                          {"float", Float},
                                                                          {"vec", Float},
                                                                          {"mat", Float},
                                                                          {"int", Integer},
                                                                          {"uint", Integer},
                                                                          {"ivec", Integer},
                                                                          {"uvec", Integer},
                                                                          {"dword", Integer},
                                                                          {"bool", Truth},
                                                                          {"bvec", Truth}}};
  for (const auto& [stem, scalar] : stems) {
    const std::string_view rest = word.substr(std::min(stem.size(), word.size()));
    const bool is_matrix = (rest.size() == 3 && rest[1] == 'x') || stem == "mat";
    const bool needs_size = stem.ends_with("vec") || stem == "mat";
    if (word.starts_with(stem) && (rest.empty() ? !needs_size
                                                : is_among(rest.substr(0, 1), "1 2 3 4") &&
                                                      (rest.size() == 1 || rest[1] == 'x'))) {
      const bool is_oblong = rest.size() == 3 && rest.front() != rest.back();
      return {is_oblong ? Unknown : scalar,
              rest.empty() ? 1U : static_cast<unsigned>(rest[0] - '0'), is_matrix};
    }
  }
  return {};
}

ValueType type_ending_at(const Lexemes& lexemes, size_t at) {
  if (lexemes[at] != ">") {
    const ValueType named = type_named(lexemes[at]);
    return named.scalar == Scalar::Unknown ? type_of_resource(lexemes[at]) : named;
  }
  const std::string_view holder = lexemes[lexemes[at - 2] == "<" ? at - 3 : at - 4];
  ValueType element = type_named(lexemes[at - 1]);
  element.is_texture = holder.find("Texture") != std::string_view::npos;
  element.is_array = holder.ends_with("Buffer");
  return element.is_texture || element.is_array ? element : ValueType();
}

ValueType type_of_number(std::string_view text) {
  const bool is_real =
      !text.starts_with("0x") && text.find_first_of(".eEfFh") != std::string_view::npos;
  if (text.find_first_of("lL") != std::string_view::npos) {
    return {};
  }
  return {is_real ? Scalar::Float : Scalar::Integer};
}

bool is_arithmetic_call(const Syntax& syntax, const Expression& call) {
  return call.kind == Expression::Kind::Call && !call.parts.empty() &&
         !syntax.declarations.contains(call.text) &&
         (is_among(call.text, componentwise_functions) || is_among(call.text, reducing_functions));
}

bool is_fetch(const Expression& expression) {
  using enum Expression::Kind;
  if (expression.kind == Index) {
    return expression.parts.front().type.is_texture && !expression.parts.front().type.is_array;
  }
  return (expression.kind == Call || expression.kind == Method) && !expression.parts.empty() &&
         is_among(expression.text, fetching_functions);
}

void infer_types(const Syntax& syntax, Function& function) {
  for (Statement& statement : function.statements) {
    for (Expression& expression : statement.expressions) {
      infer_type(syntax, function, expression);
    }
  }
}

}  // namespace shaderlens::tuning
