// Proton makes a compute shader of a work graph's node. Specialisation constants choose how it is
// launched, and its push constants point to its records and to their number.
#pragma once

#include "compile/direct3d/protocol.hpp"
#include "compile/spirv/module.hpp"

namespace shaderlens::direct3d {

/// Makes every specialisation constant a plain one, with the value that the translation has for it
/// or else its default. The origins follow the operations that are left.
void settle_launch(spirv::Module& module, Translation& translation);

/// Makes it so that every thread has a record, and that records lie `record_bytes` apart. No
/// operation of a function moves.
void supply_records(spirv::Module& module, unsigned record_bytes);

}  // namespace shaderlens::direct3d
