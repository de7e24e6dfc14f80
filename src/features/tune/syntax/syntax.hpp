// The functions of a shader in GLSL, HLSL or Slang, as far as they can be read without expanding
// macros. It serves only to place edits: the compiler and a run judge each of them.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "features/tune/syntax/lexemes.hpp"

namespace shaderlens::tuning {

struct ValueType {
  /// `Half` is 16-bit or relaxed already.
  enum class Scalar : uint8_t { Unknown, Float, Half, Integer, Truth };

  Scalar scalar = Scalar::Unknown;
  unsigned size = 1;
  bool is_matrix = false;
  /// For these two, the rest is of an element.
  bool is_array = false;
  bool is_texture = false;

  [[nodiscard]] bool is_plain() const {
    return scalar != Scalar::Unknown && !is_matrix && !is_array && !is_texture;
  }
  [[nodiscard]] bool is_real() const {
    return is_plain() && (scalar == Scalar::Float || scalar == Scalar::Half);
  }
  bool operator==(const ValueType&) const = default;
};

/// A local variable, a parameter, or the result of a function.
struct Variable {
  /// Empty for a result.
  std::string_view name;
  ValueType type;
  /// The lexeme of its type, which several variables may share.
  size_t type_at = 0;
  /// It is `out` or `inout`.
  bool is_output = false;
  /// It counts a loop, is `precise` or `highp`, or has a semantic or a list as its first value.
  bool is_fixed = false;
};

// NOLINTNEXTLINE(misc-no-recursion): copying it copies its parts.
struct Expression {
  enum class Kind : uint8_t {
    Number,
    Name,
    /// The first part of a method's call is its object.
    Call,
    Method,
    Member,
    Index,
    Unary,
    Binary,
    Assignment,
    Choice,
    Brackets,
    /// Its text is the type.
    Cast,
    Other,
  };

  Kind kind = Kind::Other;
  /// The number, name, member or operator.
  std::string_view text;
  /// Its lexemes, the last included.
  size_t first = 0;
  size_t last = 0;
  std::vector<Expression> parts;
  /// Among its function's, if it names one. A `return` assigns to the result.
  std::optional<size_t> variable;
  ValueType type;
};

struct Statement {
  enum class Kind : uint8_t { Plain, Loop, Branch };

  Kind kind = Kind::Plain;
  size_t first = 0;
  size_t last = 0;
  /// Where the attributes before it start; `first` if there are none.
  size_t attributes = 0;
  /// The opening brace of the block that it stands in directly, if it does.
  std::optional<size_t> block;
  /// Its own, without those of the statements within it.
  std::vector<Expression> expressions;
};

struct Function {
  std::string_view name;
  size_t file = 0;
  /// From its first attribute or qualifier to its closing brace.
  size_t first = 0;
  size_t last = 0;
  /// The result, the parameters, and then the others.
  std::vector<Variable> variables;
  size_t parameters = 0;
  /// It has a semantic or an attribute, as the entry points of HLSL do.
  bool looks_like_entry = false;
  std::vector<Statement> statements;
  /// Those in the statements that could not be read.
  std::set<std::string_view> unread_words;
};

/// It points into the texts.
struct Syntax {
  std::vector<Lexemes> files;
  std::deque<Function> functions;
  /// Of globals, members and macros that are a number. A name with several types has an unknown
  /// one.
  std::map<std::string_view, ValueType> types;
  /// How often each function is declared or defined.
  std::map<std::string_view, unsigned> declarations;
  std::set<std::string_view> macros;
  /// All that the bodies of macros mention.
  std::set<std::string_view> macro_words;

  /// Null unless there is just one of that name.
  [[nodiscard]] const Function* only_function(std::string_view name) const;
  /// Null unless it is a call of such a function, with all its parameters.
  [[nodiscard]] const Function* callee_of(const Expression& call) const;
};

Syntax read_syntax(const std::vector<std::string_view>& texts);

/// Calls `visit` with the expression and all within it, the outer ones first.
template <typename Visit>
void visit_all(const Expression& expression, const Visit& visit) {  // NOLINT(misc-no-recursion)
  visit(expression);
  for (const Expression& part : expression.parts) {
    visit_all(part, visit);
  }
}

template <typename Visit>
void visit_all(const Function& function, const Visit& visit) {
  for (const Statement& statement : function.statements) {
    for (const Expression& expression : statement.expressions) {
      visit_all(expression, visit);
    }
  }
}

/// The variable that an assignment to the expression would change, if it is one of its function's.
std::optional<size_t> variable_under(const Expression& expression);

/// 0 unless it is a number.
double value_of_number(const Expression& expression);

// The steps of read_syntax().

/// Reads the parameters and the body of a function whose name is at that lexeme.
void read_function(const Lexemes& lexemes, size_t name_at, size_t body_at, Function& function);

/// Unknown for a word that is none of the languages' own types.
ValueType type_named(std::string_view word);

/// The type whose last lexeme is at `at`, which may be the `>` of `Texture2D<float>`.
ValueType type_ending_at(const Lexemes& lexemes, size_t at);

ValueType type_of_number(std::string_view text);

/// Gives all the function's expressions their types.
void infer_types(const Syntax& syntax, Function& function);

/// Whether it is a call of a built-in function that computes floats from floats.
bool is_arithmetic_call(const Syntax& syntax, const Expression& call);

/// Whether it reads a texture or an image.
bool is_fetch(const Expression& expression);

}  // namespace shaderlens::tuning
