// Debug information can change what a front end's optimiser does. So the driver never sees a debug
// build: it gets the plain one, with places copied over from the debug build.
#pragma once

#include "compile/spirv/debug_info.hpp"

namespace shaderlens::spirv {

/// Gives each instruction of `plain` that has no place in `info` yet the place of its counterpart
/// in `debug`, a build of the same source with debug information. Returns how many instructions
/// that compute or store a value are left without a place for want of a counterpart.
size_t transfer_places(const Module& debug, const Module& plain, DebugInfo& info);

}  // namespace shaderlens::spirv
