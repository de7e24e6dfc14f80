// The three kinds of dependency. Each function appends to the lists of the dependent instruction,
// in any order and with repeats, and leaves `dependents` alone.
#pragma once

#include "shaderlens/analysis.hpp"

namespace shaderlens {

using DependencyLists = std::vector<std::vector<Dependency>>;

void add_data_dependencies(const Listing& listing, const Liveness& liveness,
                           Dependencies& dependencies);
void add_order_dependencies(const Listing& listing, DependencyLists& lists);
void add_wait_dependencies(const Listing& listing, Dependencies& dependencies);

}  // namespace shaderlens
