// A made-up picture with what noise lacks, and what breaks 16-bit arithmetic: flat areas, black and
// white, pure and very dark colours, hard edges and slow gradients.
#pragma once

#include "model/texture.hpp"

namespace shaderlens::live {

/// A tile in 32-bit floats. With `has_highlights`, some of it is far above 1.
Texture make_chart(uint64_t seed, bool has_highlights);

}  // namespace shaderlens::live
