// The JSON of a frame, which the explorer's page gets too.
#pragma once

#include "base/json_description.hpp"
#include "shaderlens/frame.hpp"

namespace shaderlens {

template <>
void describe_json(JsonObject<FrameEstimate>& object);
template <>
void describe_json(JsonObject<EventPicture>& object);

}  // namespace shaderlens
