#pragma once

#include <string>
#include <utility>
#include <vector>

namespace shaderlens {

using Pairs = std::vector<std::pair<size_t, size_t>>;

/// The positions of a longest common subsequence, ascending on both sides.
Pairs align(const std::vector<std::string>& before, const std::vector<std::string>& after);

}  // namespace shaderlens
