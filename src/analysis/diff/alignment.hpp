#pragma once

#include <string>
#include <utility>
#include <vector>

namespace shaderlens {

using Pairs = std::vector<std::pair<size_t, size_t>>;

/// The positions of a common subsequence, ascending on both sides. It is a longest one unless both
/// have thousands of items, since the time grows only with their length.
Pairs align(const std::vector<std::string>& before, const std::vector<std::string>& after);

}  // namespace shaderlens
