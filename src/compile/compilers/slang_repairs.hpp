// Small faults of Slang's that would make its SPIR-V invalid.
#pragma once

#include "compile/spirv/module.hpp"

namespace shaderlens {

/// The module need not be valid.
void repair_slang_module(spirv::Module& module);

}  // namespace shaderlens
