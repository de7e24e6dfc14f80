// Gives a built pipeline a workload and inputs.
#pragma once

#include "engine/build.hpp"
#include "features/profile/inputs.hpp"
#include "model/run.hpp"

namespace shaderlens::live {

/// Throws Error, naming it, for a stage or resource that cannot be profiled, and for a workload
/// that does not fit the pipeline.
Scene make_scene(const Build& build, WorkloadInputs& workload_inputs);

/// `64x1x1 workgroups, 4096 invocations`.
std::string describe_workload(const Scene& scene);

}  // namespace shaderlens::live
