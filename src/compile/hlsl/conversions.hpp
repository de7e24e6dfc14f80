// Spells out the conversions that HLSL makes by itself. Slang lacks some of them, and chooses other
// types for others.
#pragma once

#include <map>
#include <span>

#include "compile/hlsl/symbols.hpp"

namespace shaderlens::hlsl {

/// What needs more than a cast or a swizzle gets a function, which goes into support().
class Conversions {
 public:
  /// False if HLSL has no such conversion. A value of unknown type stays as it is.
  bool convert(Value& value, const Type& to);

  /// Makes a variable stand in for one of the type `to`, to be written and perhaps read.
  void convert_in_place(Value& variable, const Type& to);

  /// Makes a variable be read and written whole, with no reference to it.
  void reach_by_value(const Value& variable);

  /// The same for a vector that a subscript follows.
  void index_by_value(const Value& vector);

  /// The name of what makes a `to` of the components of `parts`, which it converts as needed.
  /// Nothing if they are not as many.
  std::optional<std::string> constructor(const Type& to, std::span<Value> parts);

  /// The same where arrays or structures take part. One scalar fills the whole, and a single part
  /// may have components to spare.
  std::optional<std::string> reshaper(const Type& to, const std::vector<Type>& parts);

  /// The name of a declaration, in which `@` stands for that name. Equal ones are made once.
  std::string declare(const std::string& declaration);
  /// The same for one that has a name already.
  void require(const std::string& declaration) { declare(declaration); }

  [[nodiscard]] const std::string& support() const { return support_; }

 private:
  struct Affixes {
    std::string before;
    std::string after;
  };

  Affixes affixes(const Type& from, const Type& to);
  std::string gatherer(const Type& to, const std::vector<Type>& parts);

  std::map<std::string, std::string> names_;
  std::string support_;
};

}  // namespace shaderlens::hlsl
