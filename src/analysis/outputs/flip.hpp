// FLIP, the difference that a viewer sees when flipping between two pictures.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace shaderlens::outputs {

/// By rows.
using Plane = std::vector<float>;

/// Linear red, green and blue, finite and not negative.
struct LinearPicture {
  size_t width = 0;
  size_t height = 0;
  std::array<Plane, 3> colours;
};

/// From 0 to 1 for each pixel, of pictures of one size whose values are at most 1.
Plane flip_map(const LinearPicture& reference, const LinearPicture& test);

/// The same for any values: the worst over the exposures that show the reference's range.
Plane hdr_flip_map(const LinearPicture& reference, const LinearPicture& test);

}  // namespace shaderlens::outputs
