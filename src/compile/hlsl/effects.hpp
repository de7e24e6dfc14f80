// What the effect frameworks of Direct3D 9 to 11 read, and a shader's code does not depend on.
#pragma once

#include "compile/hlsl/words.hpp"

namespace shaderlens::hlsl {

/// Removes techniques, annotations, state blocks, and the objects that only those refer to.
/// Returns whether there were any.
bool remove_effects(Words& words);

}  // namespace shaderlens::hlsl
