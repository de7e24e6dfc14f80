// The registers that HLSL's resources have in Direct3D, as its compilers tell them. SPIR-V does
// not: it has one row of bindings for all four kinds, and gives others to those that name no
// register.
#pragma once

#include <string>
#include <vector>

#include "compile/pipeline/pipeline.hpp"

namespace shaderlens {

/// Slang counts unused resources when it gives out registers, and Direct3D's compilers do not. So
/// it must reflect the source with these declarations after it, which push all that it gives out
/// beyond those that the source names.
extern const char* const slang_register_fillers;

/// From the table at the head of DXC's listing of the DXIL.
Registers read_dxc_registers(const std::string& listing,
                             const std::vector<spirv::Resource>& resources);

/// From Slang's reflection for its HLSL target.
Registers read_slang_registers(const std::string& reflection,
                               const std::vector<spirv::Resource>& resources);

/// From the same module as the resources are of, but without the bindings that glslang maps itself.
/// Throws Error for a structure with several kinds of resource, whose registers it does not keep.
Registers read_glslang_registers(const std::string& binary,
                                 const std::vector<spirv::Resource>& resources);

}  // namespace shaderlens
