// Pipeline state as JSON, in which a field that is not set is absent.
#pragma once

#include "base/json_description.hpp"
#include "shaderlens/state.hpp"

namespace shaderlens {

template <>
void describe_json(JsonObject<PipelineOptions>& object);

}  // namespace shaderlens
