// Looks up any instruction of a valid module by its result, and follows pointers to variables.
#pragma once

#include <unordered_map>

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// A pointer as its variable and the indices that lead into it.
struct AccessPath {
  /// 0 if it starts at a parameter or at a computed address.
  Id variable = 0;
  std::vector<Id> indices;
};

/// Points into the module.
class Definitions {
 public:
  explicit Definitions(const Module& module);

  /// OpNop if nothing defines `id`.
  [[nodiscard]] const Operation& operator[](Id id) const;

  [[nodiscard]] AccessPath path_of(Id pointer) const;

  /// The type of what a pointer or variable points to.
  [[nodiscard]] const Operation& pointee(Id pointer) const;

  /// Whether it is a variable of which each thread has its own.
  [[nodiscard]] bool is_private(Id variable) const;

  /// Constants, specialised ones too, and vectors of them.
  [[nodiscard]] bool is_constant(Id id) const;

  /// One for each operation.
  [[nodiscard]] const std::vector<Shape>& shapes() const { return shapes_; }

 private:
  std::vector<Shape> shapes_;
  std::unordered_map<Id, const Operation*> by_id_;
};

}  // namespace shaderlens::spirv
