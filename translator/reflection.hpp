// The names of a shader's resources, and the variables in its buffers.
#pragma once

#include "compile/direct3d/container.hpp"
#include "compile/direct3d/protocol.hpp"

namespace shaderlens::direct3d {

/// Deeper structures are taken for damage.
constexpr unsigned deepest_structure = 64;

/// From a part that holds a DXIL module. Only registers, names and members are set.
std::vector<Binding> reflect_dxil(const Bytes& part);

/// The same from DXBC's RDEF.
std::vector<Binding> reflect_dxbc(const Bytes& part);

}  // namespace shaderlens::direct3d
