// Slang has no minimum-precision types, so it compiles 16-bit ones in their place.
#pragma once

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// Gives every 16-bit type 32 bits, and its values relaxed precision. No buffer may hold one.
Module widen_to_relaxed(const Module& module);

}  // namespace shaderlens::spirv
