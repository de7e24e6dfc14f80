// A constant buffer may be declared larger than its root constants, but the translator silently
// makes zeros, or the next parameter's words, of what is read beyond them.
#pragma once

#include "compile/direct3d/placement.hpp"

namespace shaderlens::direct3d {

/// Throws Error if the code reads more root constants than the signature gives it.
void check_root_constants(const PlacedStage& stage, Plan plan, std::chrono::seconds time_limit);

}  // namespace shaderlens::direct3d
