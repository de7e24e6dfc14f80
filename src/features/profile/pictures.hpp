// The pictures that go into a profile, and those that come out of it.
#pragma once

#include "model/run.hpp"
#include "shaderlens/profile.hpp"

namespace shaderlens::live {

/// Makes the files that the options ask for. A file is empty if it is to be of the first image and
/// there is none. Throws Error for a name that is no image.
void keep_pictures(const std::vector<Written>& written, const Scene& scene,
                   const ProfileOptions& options, Profile& profile);

/// A GPU's time depends on how textures are stored.
void warn_of_decoded_textures(const Scene& scene, const DeviceFacts& facts, Report& report);

/// Sets ImageData::texels of the images that have files.
void add_sampled_texels(Scene& scene);

}  // namespace shaderlens::live
