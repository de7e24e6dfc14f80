// HLSL's types, and its rules for mixing them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shaderlens::hlsl {

/// In a mixed operation the later one wins, but a literal takes on any type of its kind.
enum class Scalar : uint8_t {
  Bool,
  LiteralInt,
  MinInt,
  MinUint,
  Int16,
  Uint16,
  Int,
  Uint,
  Int64,
  Uint64,
  LiteralFloat,
  MinFloat,
  Float16,
  /// `half` where it has 32 bits. Overloads tell it from `float`.
  Half,
  Float,
  Double,
};

/// What `half`, `min16float` and their like are.
enum class Widths : uint8_t {
  /// The minimum-precision types are compiled as 16-bit ones, which the SPIR-V then loses again.
  Relaxed,
  /// As with -enable-16bit-types.
  Narrow,
  /// All have 32 bits.
  Wide,
};

struct Scope;

struct Type {
  enum class Kind : uint8_t {
    /// We cannot tell, so values of it are left as they are written.
    Unknown,
    Void,
    Number,
    Structure,
    /// A texture, buffer or other built-in object, or a template that awaits its arguments.
    Object,
    /// A template's argument that is a whole number.
    Constant,
    /// A template's parameter.
    Parameter,
  };

  Kind kind = Kind::Unknown;
  Scalar scalar = Scalar::Float;
  /// Both are 0 for a scalar, and a vector has only columns.
  uint8_t rows = 0;
  uint8_t columns = 0;
  /// It lies in a buffer or texture, where a minimum-precision type has 32 bits.
  bool is_stored = false;
  /// Of an object, or of the template that a structure is an instance of.
  std::string_view name;
  std::vector<Type> arguments;
  Scope* members = nullptr;
  /// A constant's value, or a parameter's index.
  int64_t number = 0;
  /// Of an array, from the outside in. One that we do not know is 0.
  std::vector<int64_t> lengths;

  [[nodiscard]] bool is(Kind which) const { return kind == which && lengths.empty(); }
  [[nodiscard]] bool is_number() const { return is(Kind::Number); }
  [[nodiscard]] bool is_matrix() const { return rows != 0; }
  [[nodiscard]] bool has_shape_of(const Type& other) const {
    return rows == other.rows && columns == other.columns;
  }
  [[nodiscard]] int components() const;
  /// The same shape of another scalar, and not stored.
  [[nodiscard]] Type of(Scalar other) const;
  /// The same scalar in another shape.
  [[nodiscard]] Type shaped(int new_rows, int new_columns) const;
};

Type number_type(Scalar scalar, int columns = 0);

/// Such as `float`, `uint3` or `min16float4x4`.
std::optional<Type> number_type_named(std::string_view name, Widths widths);

bool is_floating(Scalar scalar);
bool is_literal(Scalar scalar);
bool is_minimum_precision(Scalar scalar);

/// The type of 32 bits for one of minimum precision.
Scalar at_full_precision(Scalar scalar);

/// `int` or `float` for a literal.
Scalar concrete(Scalar scalar);

/// The type that an operation on both has. The larger of two shapes is cut down to the smaller,
/// and a scalar is spread out. Nothing if the shapes do not go together.
std::optional<Type> common_type(const Type& left, const Type& right);

/// What it costs an overload to get `from` where it takes `to`; nothing if it cannot.
std::optional<int64_t> conversion_cost(const Type& from, const Type& to);

/// Its name in Slang, without the lengths of an array. Empty if it is unknown.
std::string spelling_of(const Type& type);

/// As in a declaration: `[4][2]`.
std::string lengths_of(const Type& type);

/// Equal only for types that HLSL holds to be the same.
std::string identity_of(const Type& type);

}  // namespace shaderlens::hlsl
