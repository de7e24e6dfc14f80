// The JSON of a capture that is not in the public API.
#pragma once

#include "model/result_json.hpp"
#include "shaderlens/capture.hpp"

namespace shaderlens::capture {

/// The pipeline and its events, with the device and the counters.
Json measurements_json(const Capture& capture, Index pipeline);

}  // namespace shaderlens::capture
