// Writes some declarations with 16 bits, and the expressions that they take part in.
//
// An operation is as wide as its widest operand, so narrow variables alone would leave most of them
// at 32 bits, between conversions. So where a result goes to a narrow variable or leaves the
// shader, each operation that has a narrow or fetched operand is narrowed: its other operands are
// converted. What is computed from wide values alone, or from an unbounded one, stays wide, and is
// converted once as a whole.
#include <fmt/format.h>

#include "features/tune/changes/growth.hpp"
#include "features/tune/changes/precision.hpp"

// NOLINTBEGIN(misc-no-recursion): the reader bounds the depth.
namespace shaderlens::tuning {
namespace {

/// GLSL has no conversion to a precision, but a function can have one as its result.
constexpr std::string_view mediump_helper = "toMediump";

class HalfSpeller {
 public:
  HalfSpeller(const TunedShader& subject, const std::vector<std::string>& texts,
              const Narrowing& narrowing)
      : subject_(subject),
        texts_(texts),
        syntax_(read_syntax({texts.begin(), texts.end()})),
        is_strict_(subject.is_glsl && narrowing.spelling == HalfSpelling::Native),
        is_mediump_(subject.is_glsl && !is_strict_),
        is_native_(narrowing.spelling == HalfSpelling::Native),
        extension_(narrowing.keeps_overloads ? "GL_AMD_gpu_shader_half_float"
                                             : "GL_EXT_shader_explicit_arithmetic_types_float16") {
    const std::vector<std::vector<std::string>> keys = keys_of_variables(syntax_);
    for (size_t index = 0; index < keys.size(); ++index) {
      for (size_t variable = 0; variable < keys[index].size(); ++variable) {
        if (narrowing.keys.contains(keys[index][variable])) {
          narrow_.insert(&syntax_.functions[index].variables[variable]);
        } else if (narrowing.unbounded.contains(keys[index][variable])) {
          unbounded_.insert(&syntax_.functions[index].variables[variable]);
        }
      }
    }
  }

  std::vector<TextEdit> run() {
    if (is_strict_) {
      require_extension(syntax_, texts_.front(), extension_, edits_);
    }
    for (const Function& function : syntax_.functions) {
      function_ = &function;
      if (!subject_.may_edit(function)) {
        continue;
      }
      declare_narrow();
      for (const Statement& statement : function.statements) {
        std::ranges::for_each(statement.expressions,
                              [&](const Expression& each) { leave_wide(each); });
      }
    }
    declare_helpers();
    return std::move(edits_);
  }

 private:
  using Kind = Expression::Kind;

  /// In rising order of what decides an operation's.
  enum class Width : uint8_t { Literal, Wide, Fetched, Narrow };

  [[nodiscard]] const Lexeme& lexeme(size_t at) const {
    return syntax_.files[function_->file].code[at];
  }

  void replace(size_t at, std::string text) {
    edits_.push_back({function_->file, lexeme(at).begin, lexeme(at).end(), std::move(text)});
  }

  void insert(size_t place, std::string text) {
    edits_.push_back({function_->file, place, place, std::move(text)});
  }

  [[nodiscard]] std::string narrow_type(unsigned size) const {
    const std::string suffix = size == 1 ? "" : std::to_string(size);
    if (subject_.is_glsl) {
      return size == 1 ? "float16_t" : "f16vec" + suffix;
    }
    const char* native = subject_.source.language == Language::Slang ? "half" : "float16_t";
    return (is_native_ ? native : "min16float") + suffix;
  }

  static std::string glsl_type(unsigned size) {
    return size == 1 ? "float" : fmt::format("vec{}", size);
  }

  void declare_narrow() {
    std::set<size_t> done;
    for (const Variable& variable : function_->variables) {
      if (narrow_.contains(&variable) && done.insert(variable.type_at).second) {
        replace(variable.type_at, is_mediump_
                                      ? "mediump " + std::string(lexeme(variable.type_at).text)
                                      : narrow_type(variable.type.size));
      }
    }
  }

  /// They go before the first function that uses one.
  void declare_helpers() {
    std::string lines;
    for (const unsigned size : helper_sizes_) {
      lines += fmt::format("mediump {0} {1}(mediump {0} value) {{ return value; }}\n",
                           glsl_type(size), mediump_helper);
    }
    if (helper_place_ != nullptr) {
      edits_.insert(edits_.begin(),
                    before_function(syntax_, texts_[helper_place_->file], *helper_place_, lines));
    }
  }

  /// Whether this function may call the helpers, which are then declared.
  bool take_helper(unsigned size) {
    const Function& function = *function_;
    if (subject_.source.files->tree().mentions({mediump_helper})) {
      return false;
    }
    helper_place_ = helper_place_ == nullptr ? &function : helper_place_;
    const unsigned region = syntax_.files[helper_place_->file].code[helper_place_->first].region;
    const bool is_in_reach = helper_place_->file == function.file &&
                             (region == 0 || region == lexeme(function.first).region);
    if (is_in_reach) {
      helper_sizes_.insert(size);
    }
    return is_in_reach;
  }

  [[nodiscard]] bool is_narrow(const Variable& variable) const {
    return narrow_.contains(&variable) ||
           (!is_native_ && variable.type.scalar == ValueType::Scalar::Half);
  }

  [[nodiscard]] bool is_unbounded(const Expression& value) const {
    if (const std::optional<size_t> variable = value.variable) {
      return unbounded_.contains(&function_->variables[*variable]);
    }
    if (const Function* callee = syntax_.callee_of(value)) {
      return unbounded_.contains(&callee->variables.front());
    }
    return starts_growth(value) ||
           std::ranges::any_of(parts_it_grows_with(value),
                               [&](const Expression& part) { return is_unbounded(part); });
  }

  static bool is_construction(const Expression& expression) {
    return (expression.kind == Kind::Call || expression.kind == Kind::Cast) &&
           type_named(expression.text).is_real();
  }

  /// Those that decide its width, if it is an operation on floats that can be narrowed. Else none.
  [[nodiscard]] std::span<const Expression> operands_of(const Expression& expression) const {
    const std::span parts =
        std::span(expression.parts).subspan(expression.kind == Kind::Choice ? 1 : 0);
    const Kind kind = expression.kind;
    const bool is_operation = kind == Kind::Unary || kind == Kind::Binary || kind == Kind::Choice ||
                              kind == Kind::Brackets || is_construction(expression) ||
                              is_arithmetic_call(syntax_, expression) ||
                              (kind == Kind::Member && parts.front().type.is_real());
    // A macro such as `saturate` may bring wide numbers of its own.
    const bool is_opaque = is_strict_ && kind == Kind::Call &&
                           syntax_.macros.contains(expression.text) && !is_construction(expression);
    const bool takes_numbers = std::ranges::all_of(parts, [&](const Expression& part) {
      return part.type.is_plain() && part.type.scalar != ValueType::Scalar::Truth &&
             !is_beyond_half(part) && !is_unbounded(part);
    });
    return is_operation && !is_opaque && !starts_growth(expression) && expression.type.is_real() &&
                   takes_numbers
               ? parts
               : std::span<const Expression>();
  }

  Width width_of(const Expression& expression) {
    if (const auto known = widths_.find(&expression); known != widths_.end()) {
      return known->second;
    }
    Width width = Width::Wide;
    const std::optional<size_t> variable = variable_under(expression);
    if (const std::span operands = operands_of(expression); !operands.empty()) {
      width = Width::Literal;
      for (const Expression& operand : operands) {
        width = std::max(width, width_of(operand));
      }
    } else if (number_in(expression) != nullptr) {
      width = is_beyond_half(expression) ? Width::Wide : Width::Literal;
    } else if (is_fetch(expression)) {
      width = expression.type.is_real() ? Width::Fetched : Width::Wide;
    } else if (const Function* callee = syntax_.callee_of(expression);
               (callee != nullptr && is_narrow(callee->variables.front())) ||
               (variable && is_narrow(function_->variables[*variable]))) {
      width = Width::Narrow;
    }
    return widths_[&expression] = width;
  }

  /// The number that it is, perhaps with a sign; null if it is none.
  static const Expression* number_in(const Expression& expression) {
    const Expression& inner = expression.kind == Kind::Unary && expression.text == "-"
                                  ? expression.parts.front()
                                  : expression;
    return inner.kind == Kind::Number && inner.type.is_plain() && !inner.text.starts_with("0x")
               ? &inner
               : nullptr;
  }

  void narrow_number(const Expression& number) {
    std::string text(number.text.substr(0, number.text.find_last_not_of("fFhHuU") + 1));
    if (is_strict_ || subject_.source.language == Language::Slang) {
      text += fmt::format("{}{}", text.find_first_of(".eE") == std::string::npos ? ".0" : "",
                          is_strict_ ? "hf" : "h");
    }
    // In HLSL a number without a suffix takes the type of what it meets.
    if (!is_mediump_ && text != number.text && (is_strict_ || number.type.is_real())) {
      replace(number.first, text);
    }
  }

  void wrap(const Expression& expression, const std::string& function,
            const std::function<void()>& inner) {
    const bool has_brackets =
        expression.kind == Kind::Brackets && expression.parts.front().text != ",";
    insert(lexeme(expression.first).begin, function + (has_brackets ? "" : "("));
    inner();
    insert(lexeme(expression.last).end(), has_brackets ? "" : ")");
  }

  void convert(const Expression& expression, unsigned size) {
    const bool can_convert = !is_mediump_ || (expression.type.is_real() && take_helper(size));
    if (can_convert) {
      wrap(expression, is_mediump_ ? std::string(mediump_helper) : narrow_type(size),
           [&] { leave_wide(expression); });
    } else {
      leave_wide(expression);
    }
  }

  /// Whether make_narrow() gives a narrow value without converting it as a whole.
  bool computes_narrow(const Expression& expression) {
    const Width width = width_of(expression);
    const bool is_operation = !operands_of(expression).empty();
    // A swizzle of a texel is converted after it has dropped what is not used.
    const bool is_swizzled_texel =
        expression.kind == Kind::Member && is_fetch(expression.parts.front());
    return width == Width::Narrow || width == Width::Literal ||
           (is_operation && width == Width::Fetched && !is_swizzled_texel);
  }

  /// It has a plain type, unless it computes_narrow().
  void make_narrow(const Expression& expression) {
    const std::span operands = operands_of(expression);
    const bool is_renamed = is_construction(expression) && !is_mediump_;
    if (const Expression* number = number_in(expression);
        number != nullptr && !is_beyond_half(expression)) {
      narrow_number(*number);
    } else if (is_renamed) {
      replace(expression.first + (expression.kind == Kind::Cast ? 1 : 0),
              narrow_type(expression.type.size));
      for (const Expression& part : expression.parts) {
        if (width_of(part) != Width::Literal && computes_narrow(part)) {
          make_narrow(part);
        } else {
          leave_wide(part);
        }
      }
    } else if (!computes_narrow(expression)) {
      convert(expression, expression.type.size);
    } else if (operands.empty()) {
      leave_wide(expression);
    } else {
      if (expression.kind == Kind::Choice) {
        leave_wide(expression.parts.front());
      }
      std::ranges::for_each(operands, [&](const Expression& operand) { make_narrow(operand); });
    }
  }

  /// The value goes to something narrow, which has `size` components.
  void give_to_narrow(const Expression& value, unsigned size) {
    const bool is_bare_literal = width_of(value) == Width::Literal && !is_strict_;
    if (!is_bare_literal && (computes_narrow(value) || (is_construction(value) && !is_mediump_))) {
      make_narrow(value);
    } else if (is_strict_ || (is_native_ && !is_bare_literal && value.type.is_plain())) {
      convert(value, value.type.is_plain() ? value.type.size : size);
    } else {
      leave_wide(value);
    }
  }

  /// The value leaves the shader, or goes where no declaration can be narrowed.
  void give_away(const Expression& value) {
    if (width_of(value) == Width::Narrow) {
      make_narrow(value);
    } else {
      leave_wide(value);
    }
  }

  void assign(const Expression& assignment) {
    const Expression& target = assignment.parts.front();
    const Expression& value = assignment.parts.back();
    const std::optional<size_t> index = variable_under(target);
    const Variable* variable = index ? &function_->variables[*index] : nullptr;
    leave_wide(target);
    if (variable != nullptr && narrow_.contains(variable)) {
      if (assignment.text != "=" && value.type.is_plain()) {
        make_narrow(value);
      } else {
        give_to_narrow(value, target.type.size);
      }
    } else if (!index || (subject_.is_entry(*function_) && *index <= function_->parameters)) {
      give_away(value);
    } else {
      leave_wide(value);
    }
  }

  /// Strict GLSL has no type in common for a narrow float and an integer.
  void keep_apart(const Expression& operand) {
    if (is_strict_ && width_of(operand) == Width::Narrow && operand.type.is_real()) {
      wrap(operand, glsl_type(operand.type.size), [&] { leave_wide(operand); });
    } else {
      leave_wide(operand);
    }
  }

  /// Changes only what needs it, and what within it is narrow for a reason of its own.
  void leave_wide(const Expression& expression) {
    const std::span parts(expression.parts);
    const Function* callee = syntax_.callee_of(expression);
    const auto has_width = [&](Width width) {
      return std::ranges::any_of(parts,
                                 [&](const Expression& part) { return width_of(part) == width; });
    };
    const bool are_real = std::ranges::all_of(parts, [](const Expression& part) {
      return part.type.is_real() || part.type.is_matrix || part.type.is_texture;
    });
    const bool compares_narrow = expression.kind == Kind::Binary &&
                                 is_among(expression.text, "< > <= >= == !=") &&
                                 has_width(Width::Narrow) && !has_width(Width::Wide);
    const bool mixes = !are_real && callee == nullptr &&
                       type_named(expression.text).scalar == ValueType::Scalar::Unknown &&
                       (expression.kind == Kind::Binary || expression.kind == Kind::Call);
    if (expression.kind == Kind::Assignment) {
      assign(expression);
      return;
    }
    for (size_t index = 0; index < parts.size(); ++index) {
      if (callee != nullptr && narrow_.contains(&callee->variables[index + 1])) {
        give_to_narrow(parts[index], callee->variables[index + 1].type.size);
      } else if (compares_narrow) {
        make_narrow(parts[index]);
      } else if (expression.text == "imageStore" && index == 2) {
        give_away(parts[index]);
      } else if (mixes) {
        keep_apart(parts[index]);
      } else {
        leave_wide(parts[index]);
      }
    }
  }

  const TunedShader& subject_;
  const std::vector<std::string>& texts_;
  Syntax syntax_;
  /// It is GLSL with real 16-bit types, which never narrows a value by itself.
  bool is_strict_;
  bool is_mediump_;
  bool is_native_;
  std::string_view extension_;
  std::set<const Variable*> narrow_;
  std::set<const Variable*> unbounded_;
  const Function* function_ = nullptr;
  std::map<const Expression*, Width> widths_;
  const Function* helper_place_ = nullptr;
  std::set<unsigned> helper_sizes_;
  std::vector<TextEdit> edits_;
};

}  // namespace

std::vector<TextEdit> spell_narrowing(const TunedShader& subject,
                                      const std::vector<std::string>& texts,
                                      const Narrowing& narrowing) {
  return HalfSpeller(subject, texts, narrowing).run();
}

}  // namespace shaderlens::tuning
// NOLINTEND(misc-no-recursion)
