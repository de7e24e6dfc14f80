// Finds the declarations that can have 16 bits within the tolerance, and are worth it.
#pragma once

#include "features/tune/trials/trials.hpp"

namespace shaderlens::tuning {

/// One for each spelling that gains, estimated and checked on all inputs.
std::vector<Trial> search_precision(const Trials& trials, Schedule& schedule);

}  // namespace shaderlens::tuning
