// Slang does not mark patch constants as such. In a hull shader it gives them all the first
// location, and in a domain shader it numbers both by the order of the parameters.
#pragma once

#include <string>

#include "compile/spirv/module.hpp"

namespace shaderlens {

/// Puts the control points first and the patch constants after them, in both stages. `reflection`
/// is the JSON that Slang wrote with the module.
void place_patch_constants(const std::string& reflection, spirv::Module& module);

}  // namespace shaderlens
