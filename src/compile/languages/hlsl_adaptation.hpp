// Fits HLSL to the compiler that is to get it, and mends what that compiler makes of it.
#pragma once

#include <functional>

#include "compile/compilers/compiler.hpp"

namespace shaderlens {

/// Gives what `compile` makes of the fitted source, with names and types as the user wrote them.
/// `compile` may leave out the module. Throws Error, which says so if DXC would likely mend it.
Compiled compile_adapted(const Source& source,
                         const std::function<Compiled(const Source&)>& compile);

}  // namespace shaderlens
