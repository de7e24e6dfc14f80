// What one shader wrote, as `check --outputs` keeps it. docs/check.md describes the file.
#pragma once

#include <filesystem>

#include "model/output.hpp"

namespace shaderlens::checks {

struct Reference {
  std::string shader;
  /// These two are as in Profile.
  std::string workload;
  std::vector<InputValue> inputs;
  std::string device;
  std::vector<Output> outputs;
};

/// Throws Error if it is damaged, or of a later version.
Reference read_reference(const std::filesystem::path& path);

/// Equal references give equal files.
void write_reference(const std::filesystem::path& path, const Reference& reference);

}  // namespace shaderlens::checks
