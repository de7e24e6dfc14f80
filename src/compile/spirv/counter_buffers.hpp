// The buffers that stand for the hidden counters of HLSL's append and consume buffers.
#pragma once

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// Gives each of Slang's a binding of its own, where Slang gave it none or another buffer's. Drops
/// glslang's mention of its own, which no driver needs and which may come too early to be valid.
void mend_counter_buffers(Module& module);

}  // namespace shaderlens::spirv
