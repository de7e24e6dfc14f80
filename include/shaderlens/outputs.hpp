// Running two pipelines on the same inputs, to see what an edit does to the picture.
#pragma once

#include "shaderlens/measurement.hpp"

namespace shaderlens {

/// Runs both on the device of `after`, each on its own workload, with 16-bit and relaxed-precision
/// arithmetic rounded to 16 bits. The runner, and lavapipe if there is no GPU, are set up first if
/// need be. Throws Error if either does not compile or cannot be run.
OutputComparison compare_outputs(const Request& before, const Request& after);

/// The request with the formats and sizes of its workload's pictures among its textures, since an
/// estimate reads no files. Throws Error if one cannot be read.
Request with_pictures_described(Request request);

}  // namespace shaderlens
