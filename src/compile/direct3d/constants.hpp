// The specialisation constants of a translated module are Proton's to set, and not the user's.
#pragma once

#include "compile/direct3d/protocol.hpp"
#include "compile/spirv/module.hpp"

namespace shaderlens::direct3d {

/// Makes each a plain constant, with the value that the translation has for it or else its default.
/// The origins follow the operations that are left.
void settle_constants(spirv::Module& module, Translation& translation);

}  // namespace shaderlens::direct3d
