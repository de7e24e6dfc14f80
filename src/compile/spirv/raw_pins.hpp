// Pins for uniforms that are read as words of a raw block.
#pragma once

#include "compile/spirv/raw_blocks.hpp"
#include "compile/spirv/specialise.hpp"

namespace shaderlens::spirv {

/// By the result of a load, the bits of those of its components that are pinned.
using PinnedLoads = std::map<Id, std::map<uint32_t, uint32_t>>;

/// As pin_uniforms() takes them. Throws Error for a uniform whose components have not 32 bits.
PinnedLoads find_pinned_loads(const Module& module, const RawBlocks& blocks,
                              const std::vector<Setting>& settings, Matches& matches);

/// `module` may be any that has those loads.
Module with_pinned_loads(const Module& module, const PinnedLoads& loads);

}  // namespace shaderlens::spirv
