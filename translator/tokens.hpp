// DXBC and Direct3D 9 bytecode, which are streams of tokens, in dxbc-spirv's intermediate form.
#pragma once

#include <ir/ir_builder.h>

#include <string_view>

namespace shaderlens::direct3d {

/// The registers that Direct3D 9's three kinds of constant get, as if they were constant buffers.
/// They are in the order of dxbc-spirv's ConstantType.
enum class LegacyBuffer : uint8_t { Booleans, Integers, Floats, BumpMaps };

/// Direct3D 9's fixed functions are at their defaults: no fog, alpha test or clip planes.
dxbc_spv::ir::Builder convert_tokens(std::string_view bytecode);

}  // namespace shaderlens::direct3d
