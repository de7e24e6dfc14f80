// Unreal lets `View.Time` mean the uniform `View_Time`, by declaring
// `static const struct { float Time; } View = {View_Time};`. Slang takes no such constant.
#pragma once

#include "compile/hlsl/words.hpp"

namespace shaderlens::hlsl {

/// Removes each such structure, and puts the uniforms in the place of its members, as Unreal does
/// for compilers other than DXC.
void replace_uniform_views(Words& words);

}  // namespace shaderlens::hlsl
