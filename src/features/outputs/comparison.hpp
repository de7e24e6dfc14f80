// A comparison of outputs, for those that need more of it than its figures.
#pragma once

#include "features/outputs/rig.hpp"

namespace shaderlens::outputs {

struct ComparedRuns {
  OutputComparison comparison;
  std::vector<Output> before;
  std::vector<Output> after;
  /// As in Scene.
  bool is_upside_down = false;
};

/// As compare_outputs().
ComparedRuns compare_runs(const Rig& rig, const Request& before, const Request& after);

/// Stages the pipeline so that its renamed inputs hold what they did among `earlier`. Notes that,
/// and warns if the inputs cannot be matched.
StagedPipeline stage_like(const Rig& rig, const BuiltPipeline& built, InputSet inputs,
                          const std::vector<InputValue>& earlier, std::vector<Diagnostic>& notes);

/// The line that makes the first NaN or infinity, passing over those whose text is among
/// `known_failures` if there is another. Sets it in each output that has new ones.
void blame_non_finite(const Rig& rig, const BuiltPipeline& built, const Scene& scene,
                      const std::set<std::string>& known_failures,
                      std::vector<OutputDiff>& outputs);

}  // namespace shaderlens::outputs
