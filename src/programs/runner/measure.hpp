// All the runs of one profile.
#pragma once

#include "programs/runner/device.hpp"

namespace shaderlens::runner {

/// Throws Error if the device cannot run the job, or a run passes its limit.
void measure(const OpenDevice& device, const RunJob& job, RunOutcome& outcome);

}  // namespace shaderlens::runner
