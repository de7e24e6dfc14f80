// A fragment shader that writes to a buffer runs even for hidden fragments, unless it asks for
// early tests. So instrumenting one that did not run for those would make its counts too high.
#pragma once

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// Has the instrumented `module` ask for them, if that makes no difference to the original.
void keep_early_tests(const Module& original, Module& module);

}  // namespace shaderlens::spirv
