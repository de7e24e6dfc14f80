// What the names of an HLSL program stand for.
#pragma once

#include <map>
#include <unordered_map>

#include "compile/hlsl/pieces.hpp"
#include "compile/hlsl/types.hpp"

namespace shaderlens::hlsl {

struct Parameter {
  Type type;
  bool is_read = true;
  bool is_written = false;
  bool has_default = false;
};

struct Template;

struct Function {
  std::string_view name;
  /// Its name in the output, if that is not the one that it was written with.
  std::string new_name;
  Type result;
  std::vector<Parameter> parameters;
  /// If this is set, the types may have parameters of it.
  Template* pattern = nullptr;
  /// Set for a method that is not static.
  bool has_this = false;
  bool changes_this = false;
  /// The methods that call it on their own object.
  std::vector<Function*> callers;
  /// Those that it may call.
  std::vector<Function*> callees;
  /// It must reach the compiler even if nothing calls it.
  bool is_needed = false;
  /// Without a body, and with one.
  std::vector<Range> prototypes;
  Range definition;
};

struct Symbol {
  enum class Kind : uint8_t { Variable, Type, Functions, Namespace, Template };

  Kind kind = Kind::Variable;
  Type type;
  /// What stands for it in the output, if not its name.
  std::string new_name;
  std::optional<int64_t> constant;
  bool is_constant = false;
  bool is_field = false;
  bool is_global = false;
  bool is_property = false;
  /// It is the counter of a loop that has ended.
  bool has_leaked = false;
  std::vector<Function*> overloads;
  /// Of a namespace or an enumeration.
  Scope* scope = nullptr;
  Template* pattern = nullptr;
};

struct Field {
  std::string_view name;
  Type type;
};

/// A field of clip or cull distances.
struct Distances {
  Range declaration;
  std::string_view name;
  Type type;
};

struct Scope {
  Scope* outer = nullptr;
  /// In the output, with its namespaces. Empty for a block.
  std::string name;
  std::unordered_map<std::string_view, Symbol> symbols;
  /// The namespaces that `using` has brought in.
  std::vector<Scope*> used;

  // The rest is for structures.
  Scope* base = nullptr;
  std::vector<Field> fields;
  /// Where its fields have the semantic SV_Position.
  std::vector<Piece*> positions;
  /// By their semantic without its number, and then with it.
  std::map<std::string, std::map<std::string, Distances>> distances;
  /// What it is known by in another pass over the same words.
  std::string key;
  bool is_stored = false;
};

struct Template {
  struct Parameter {
    std::string_view name;
    /// The type of a whole number; unknown if it is a type itself.
    Type type;
    std::optional<Type> fallback;
  };

  std::string_view name;
  std::vector<Parameter> parameters;
  /// What follows the parameters.
  Range declaration;
  Scope* scope = nullptr;
  /// By the identities of their arguments.
  std::map<std::string, Function*> functions;
  std::map<std::string, Type> structures;
};

/// An expression that has been read.
struct Value : Range {
  Type type;
  std::optional<int64_t> constant;
  /// It is the object of the method that it is in, or a part of that.
  bool is_of_this = false;
  bool is_constant = false;
  /// For Slang it is no variable, but something with accessors: an element of a writable texture or
  /// typed buffer, or a field that became a property.
  enum class Property : uint8_t { No, Whole, Swizzled } property = Property::No;
};

}  // namespace shaderlens::hlsl
