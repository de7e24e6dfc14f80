// `[WaveSize]` is for Direct3D, and no compiler puts it into SPIR-V.
#pragma once

#include "compile/sources/shader_source.hpp"

namespace shaderlens {

/// The attribute's numbers on the entry point; none if it has none. The source must have been
/// expanded. Throws Error for a size that is no constant, or that HLSL does not allow.
std::vector<unsigned> read_wave_size(const Source& source);

}  // namespace shaderlens
