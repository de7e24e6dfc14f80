// All the runs of one profile, or of one series of timings.
#pragma once

#include "programs/runner/device.hpp"

namespace shaderlens::runner {

/// Throws Error if the device cannot run the job, or a run passes its limit.
void measure(const OpenDevice& device, const RunJob& job, RunOutcome& outcome);

/// A scene that the device refuses gets no times. After one that passes the limit or loses the
/// device, nothing more can run, so the rest get none either.
void time_scenes(const OpenDevice& device, const RunJob& job, RunOutcome& outcome);

void read_outputs(const OpenDevice& device, const RunJob& job, RunOutcome& outcome);
void run_steps(const OpenDevice& device, const RunJob& job, RunOutcome& outcome);

}  // namespace shaderlens::runner
