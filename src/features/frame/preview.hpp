// Any texture as bytes that a screen can show.
#pragma once

#include "model/texture.hpp"

namespace shaderlens::frame {

/// Its first slice in 8-bit sRGB, made smaller until no side is longer than `side`. Alpha is 255,
/// or with `marks`, which has a flag for each texel, whether any texel of the pixel has one.
/// Depths and integers are stretched over the values that occur.
Texture preview_of(const Texture& texture, uint32_t side, const std::vector<bool>& marks);

}  // namespace shaderlens::frame
