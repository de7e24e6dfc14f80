// Finds the baseline of a check that names none.
#pragma once

#include <string>

#include "shaderlens/batch.hpp"

namespace shaderlens::cli {

constexpr const char* default_baseline = "shaderlens-baseline.json";

/// That of the working folder; else the nearest in or above the scope's paths, within their
/// repository, that has shaders of theirs; else the name of a new one in the working folder. Throws
/// Error if the paths have different ones.
std::string find_default_baseline(const BatchScope& scope);

}  // namespace shaderlens::cli
