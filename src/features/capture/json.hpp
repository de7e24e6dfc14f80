// The JSON of a capture that is not in the public API.
#pragma once

#include "model/result_json.hpp"
#include "shaderlens/capture.hpp"

namespace shaderlens {

template <>
void describe_json(JsonObject<Capture>& object);

namespace capture {

/// The pipeline and its events, with the device and the counters.
Json measurements_json(const Capture& capture, Index pipeline);

}  // namespace capture
}  // namespace shaderlens
