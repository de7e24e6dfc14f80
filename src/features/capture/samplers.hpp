// From Vulkan's descriptions of samplers to ours.
#pragma once

#include "features/capture/contents.hpp"
#include "model/job.hpp"

namespace shaderlens::capture {

/// Empty for one that needs an extension, as one that converts YCbCr does.
std::optional<Sampler> sampler_of(const Tree& info);

/// Those of a binding of a set's layout. One that the capture lacks, or that needs an extension, is
/// empty.
std::vector<std::optional<Sampler>> immutable_samplers_in(const Tree& binding,
                                                          ObjectReader& reader);

}  // namespace shaderlens::capture
