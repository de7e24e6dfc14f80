// Brings a scene's resources to where its own draw or dispatch starts.
#pragma once

#include "programs/runner/resources.hpp"

namespace shaderlens::runner {

/// Fills them, and runs the earlier steps of a replay. With an outcome, it counts their
/// invocations.
void prepare(const OpenDevice& device, const Scene& scene, Resources& resources,
             const Timeout& timeout, RunOutcome* outcome = nullptr);

}  // namespace shaderlens::runner
