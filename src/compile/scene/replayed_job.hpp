// Fits a pipeline to the step of a replay that it is to run.
#pragma once

#include "model/replay.hpp"

namespace shaderlens::live {

/// Gives the job the step's attachments and the lengths of its tables, and takes from the step the
/// attachments that the job has no format for. Throws Error if their formats differ.
void fit_to_step(const Replay& replay, const DrawState& draw, ReplayStep& step, Job& job);

}  // namespace shaderlens::live
