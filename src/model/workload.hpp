// A revision's workload, as a project's manifest and the explorer hold it.
#pragma once

#include "base/fields.hpp"
#include "shaderlens/workload.hpp"

namespace shaderlens {

/// From the table `workload`, if there is one.
Workload read_workload(Fields& revision);

/// As merge_settings().
Workload merge_workloads(Workload first, const Workload& fallback);

}  // namespace shaderlens
