// Makes 16-bit and relaxed-precision arithmetic give the same on every device as on one that really
// does it in 16 bits.
#pragma once

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// Each such operation is done in 32 bits, and its operands and result are rounded to the nearest
/// half, with ties to even. Subnormals are kept, and what is too large becomes infinite. Relaxed
/// integers wrap at 16 bits. Nothing in the result has relaxed precision.
Module round_to_half(const Module& module, const EntryPoint& entry);

}  // namespace shaderlens::spirv
