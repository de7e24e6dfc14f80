// A profile's parts to and from JSON, where their fields are simply their members.
#pragma once

#include "model/plain_json.hpp"
#include "shaderlens/measurement.hpp"

namespace shaderlens {

SHADERLENS_JSON_FIELDS(LiveDevice, name, driver, is_cpu, cores, waves_per_core)
SHADERLENS_JSON_FIELDS(Counter, name, category, description, unit, value)
SHADERLENS_JSON_FIELDS(InputValue, name, value, is_synthetic)
SHADERLENS_JSON_FIELDS(CountedSample, unit, taken, whole)
SHADERLENS_JSON_FIELDS(Timing, median, lower_quartile, upper_quartile, samples)
SHADERLENS_JSON_FIELDS(LineRange, file, line, text, low, high)
SHADERLENS_JSON_FIELDS(OutputDiff, name, description, identical, max_error, mean_error, psnr, flip,
                       new_non_finite, file, line, text, error, worst_error, problem)

}  // namespace shaderlens
