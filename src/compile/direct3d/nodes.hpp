// Proton makes a compute shader of a work graph's node, whose push constants point to its records
// and to their number.
#pragma once

#include "compile/spirv/module.hpp"

namespace shaderlens::direct3d {

/// Makes it so that every thread has a record, and that records lie `record_bytes` apart. No
/// operation of a function moves.
void supply_records(spirv::Module& module, unsigned record_bytes);

}  // namespace shaderlens::direct3d
