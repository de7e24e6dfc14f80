// The translator's trace, as the places of a module's operations.
#pragma once

#include "compile/direct3d/protocol.hpp"
#include "compile/spirv/debug_info.hpp"

namespace shaderlens::direct3d {

/// `module` is the translation's. A disassembly gets the name `listing`.
spirv::DebugInfo places_of(const spirv::Module& module, const Translation& translation,
                           const std::string& listing);

}  // namespace shaderlens::direct3d
