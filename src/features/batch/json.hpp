// A batch's items as JSON; docs/batch.md has a sample.
#pragma once

#include "model/result_json.hpp"
#include "shaderlens/batch.hpp"

namespace shaderlens {

std::string_view name_of(BatchSource::Kind kind);

template <>
void describe_json(JsonObject<BatchItem>& object);

}  // namespace shaderlens
