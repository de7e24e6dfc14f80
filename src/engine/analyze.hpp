// An analysis whose costs rest on measurements.
#pragma once

#include <functional>

#include "engine/build.hpp"

namespace shaderlens {

/// Runs the pipeline. It may add to the report's diagnostics, or throw Error.
using Measurer = std::function<Profile(const Build&, Report&)>;

/// As analyze(), which it is if `measure` is empty. Otherwise the request may have no targets.
/// `replay` takes the place of the workload's.
Report analyze_measured(const Request& request, const Measurer& measure,
                        const std::shared_ptr<const Replay>& replay = nullptr);

}  // namespace shaderlens
