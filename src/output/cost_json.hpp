// The parts of the JSON that are about cost and advice.
#pragma once

#include "model/result_json.hpp"

namespace shaderlens {

Json cost_json(const Report& report, const Shader& shader);
Json advice_json(const Advice& advice);
Json mean_share_json(const Report& report, const MeanShare& share);

}  // namespace shaderlens
