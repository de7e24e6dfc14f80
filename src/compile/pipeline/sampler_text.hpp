// An immutable sampler in the words of pipeline state: `min=nearest u=clamp anisotropy=8`.
#pragma once

#include "model/job.hpp"

namespace shaderlens {

/// Throws Error about `field`.
Sampler read_sampler(const std::string& text, const std::string& field);

/// It names only what differs from a sampler that repeats and filters linearly. The values must be
/// those of core Vulkan.
std::string spell_sampler(const Sampler& sampler);

/// Whether spell_sampler() has words for it.
bool is_core_sampler(const Sampler& sampler);

}  // namespace shaderlens
