// The files that the options ask for.
#pragma once

#include "programs/rga/devices.hpp"

namespace shaderlens::rga {

/// Throws Error if no file is asked for, or one could not be written there.
void check_outputs(const Arguments& arguments);

/// Null if the device's target failed.
const TargetResult* result_for(const Device& device, const Report& report);

/// Those of each device that has a result. Throws Error, before it writes any, if one would replace
/// an input or another of them.
void write_outputs(const Arguments& arguments, const std::vector<Device>& devices,
                   const Request& request, const Report& report);

}  // namespace shaderlens::rga
