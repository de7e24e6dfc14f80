// For a device whose stages cannot have 16-bit inputs and outputs, such as lavapipe.
#pragma once

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// Gives those 32 bits, and converts where they are read and written. They keep their locations.
/// The module has no debug information but lines.
Module widen_interface(const Module& module, const EntryPoint& entry);

}  // namespace shaderlens::spirv
