// Instruments an application's shaders, and makes sense of what they recorded.
#pragma once

#include "engine/build.hpp"
#include "features/capture/line.hpp"
#include "features/capture/loaded.hpp"

namespace shaderlens::capture {

/// Answers one request of the layer. Throws Error if it cannot.
recording::Message instrument_for_layer(const Tree& request, const std::string& code);

/// Adds the stage's counts and the text that they refer to, if the capture has any.
void add_counts(const Capture& capture, Index pipeline, const LoadedStage& stage,
                PipelineDetails& details);

/// The counts of the captured revision, which `build` is of, as a saved profile has them.
Profile profile_of(const Capture& capture, Index pipeline, const Build& build);

}  // namespace shaderlens::capture
