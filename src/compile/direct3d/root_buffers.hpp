// On NVIDIA and Adreno, vkd3d-proton gives a root constant buffer a descriptor, and not an address.
#pragma once

#include "compile/direct3d/placement.hpp"
#include "compile/spirv/module.hpp"

namespace shaderlens::direct3d {

/// Makes each constant buffer that the module reads by its address a variable, tagged as the
/// translator tags them. Loads keep their ids.
spirv::Module with_root_buffers_bound(const spirv::Module& module, const PlacedStage& stage);

}  // namespace shaderlens::direct3d
