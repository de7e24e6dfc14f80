// Slang leaves HLSL's semantics out of its SPIR-V, and stages are matched by them.
#pragma once

#include <string>

#include "compile/spirv/module.hpp"

namespace shaderlens {

/// Decorates the module's inputs and outputs with the semantics that `reflection`, the JSON that
/// Slang wrote with it, gives their locations. Does nothing if that is not as expected.
void add_semantics(const std::string& reflection, spirv::Module& module);

}  // namespace shaderlens
