// The GPUs that shaders can be compiled for.
#pragma once

#include <string>
#include <vector>

namespace shaderlens {

struct Target {
  std::string name;
  std::string vendor;
  std::string architecture;
  /// A product that has this chip.
  std::string example;
  std::vector<std::string> aliases;
  /// The sizes that a request may ask for.
  std::vector<unsigned> wave_sizes;
};

/// Every target, grouped by vendor, oldest first.
std::vector<Target> targets();

/// The targets that these names and aliases mean, each once. Throws Error for one that is neither.
std::vector<std::string> canonical_targets(const std::vector<std::string>& names);

}  // namespace shaderlens
