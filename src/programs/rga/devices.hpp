// The GPUs that -c names, and the targets that compile for them.
#pragma once

#include "programs/rga/arguments.hpp"

namespace shaderlens::rga {

struct Device {
  /// As file names and statistics have it.
  std::string name;
  Target target;
};

/// Each once. Adds a note for each that another chip's target stands for. Throws Error for a name
/// that is unknown, or of an architecture that has no target.
std::vector<Device> choose_devices(const Arguments& arguments, std::vector<Diagnostic>& notes);

std::vector<std::string> device_names();

/// What -l prints: each device and its architecture, then its products, indented.
std::string device_list();

}  // namespace shaderlens::rga
