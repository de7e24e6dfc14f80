// The floating-point values of a module: which instructions compute them, and their types.
#pragma once

#include "compile/spirv/declarations.hpp"

namespace shaderlens::spirv {

struct FloatShape {
  /// 0 unless it is a float, or a vector or matrix of them.
  uint32_t bits = 0;
  uint32_t rows = 1;
  uint32_t columns = 1;
};

FloatShape float_shape_of(const Declarations& declared, Id type);

/// The index of the first operand that it computes with, if it is arithmetic, a comparison of
/// floats or a function of GLSL.std.450 whose operands and result are all values. Else 0.
size_t first_arithmetic_operand(const Declarations& declared, const Operation& operation);

/// Whether the variable or member that a pointer leads into has relaxed precision.
bool points_to_relaxed(const Declarations& declared, Id pointer);

}  // namespace shaderlens::spirv
