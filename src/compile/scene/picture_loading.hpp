// Fits the user's pictures to the images that the shader declares.
#pragma once

#include "compile/scene/inputs.hpp"
#include "model/scene.hpp"

namespace shaderlens::live {

/// Gives a texture to each image that has a file, or that gets a chart. The file settles the format
/// and the size, as far as the shader and the user have not. Throws Error if it cannot be read, or
/// has a shape or numbers that the shader cannot take.
void load_pictures(WorkloadInputs& workload_inputs, Scene& scene);

}  // namespace shaderlens::live
