#pragma once

#include <algorithm>
#include <vector>

#include "shaderlens/listing.hpp"

namespace shaderlens {

/// Ascending, and each once.
inline void sort_indices(std::vector<Index>& indices) {
  std::ranges::sort(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
}

}  // namespace shaderlens
