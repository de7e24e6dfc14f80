#pragma once

#include "model/provenance.hpp"
#include "shaderlens/analysis.hpp"

namespace shaderlens {

/// Ties instructions to source locations, and source lines to instructions.
Correlation correlate(const Listing& listing, const Dependencies& dependencies,
                      const Provenance& provenance);

}  // namespace shaderlens
