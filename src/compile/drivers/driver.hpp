// Runs a real driver on a fake device, in a worker process.
#pragma once

#include <chrono>

#include "model/job.hpp"
#include "model/targets.hpp"

namespace shaderlens {

bool is_driver_built(const std::string& driver);

/// Builds the driver if this is its first use. Throws Error if that fails.
void require_driver(const std::string& driver);

/// Gives a successful outcome. Throws Error if the device cannot run the pipeline, or if the
/// driver fails, crashes or hangs.
Outcome run_driver(const Device& device, const Job& job, std::chrono::seconds time_limit);

}  // namespace shaderlens
