// On NVIDIA and Adreno, vkd3d-proton gives a root constant buffer a descriptor, and not an address.
#pragma once

#include "compile/direct3d/placement.hpp"
#include "compile/spirv/declarations.hpp"

namespace shaderlens::direct3d {

/// The variable that holds the root parameters, or 0.
spirv::Id root_variable(const spirv::Declarations& declared);

/// Makes each constant buffer that the module reads by its address a variable, tagged as the
/// translator tags them. Loads keep their ids.
spirv::Module with_root_buffers_bound(const spirv::Module& module, const PlacedStage& stage);

}  // namespace shaderlens::direct3d
