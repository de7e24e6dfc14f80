// Specialisation constants. Vulkan sets them for each stage, and a project for the whole pipeline.
#pragma once

#include "features/capture/loaded.hpp"

namespace shaderlens::capture {

/// `described` has one for each stage. A constant becomes a setting, unless stages disagree on it
/// or it has no spelling; then it becomes the default in each module, with a note.
void take_constants(const std::vector<const Tree*>& described, LoadedPipeline& pipeline);

}  // namespace shaderlens::capture
