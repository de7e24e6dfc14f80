#pragma once

#include "base/json_description.hpp"
#include "shaderlens/diff.hpp"

namespace shaderlens {

template <>
void describe_json(JsonObject<Diff>& object);

}  // namespace shaderlens
