// The translator's messages to and from JSON, which travels as CBOR.
#pragma once

#include <nlohmann/json.hpp>

#include "compile/direct3d/protocol.hpp"

namespace shaderlens::direct3d {

// NOLINTNEXTLINE(misc-no-recursion): the translator limits how deep structures nest.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Member, name, offset, count, stride, members, scalar, bits, rows,
                                   columns, is_row_major, matrix_stride)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Binding, kind, space, first, count, shape, name, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Export, name, mangled_name, stage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, format, profile, exports, bindings, root_signature)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Placement, kind, index, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Varying, semantic, index, location, component, is_per_primitive)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outputs, varyings, first_patch_location)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, is_direct3d12, mangled_name, placements, root_addresses,
                                   root_words, samples, has_dual_source, previous_bytecode,
                                   previous_outputs, traces)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, bytecode, debug_file, plan)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, column, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceFile, name, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, chains, files, is_disassembly, problem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Translation, spirv, origins, trace, wave_size, guessed_wave_size,
                                   constants, is_node, record_bytes, outputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, error, description, translation)

}  // namespace shaderlens::direct3d
