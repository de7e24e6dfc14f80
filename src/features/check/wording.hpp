// What the forms of a check's report share.
#pragma once

#include "shaderlens/check.hpp"

namespace shaderlens::checks {

/// `Failed: 2 regressions in 40 shaders`.
std::string verdict_of(const CheckReport& report);

std::string_view heading_for(Finding::Kind kind);

/// `lit.hlsl:12`, or `lit.hlsl, a line that is gone`.
std::string place_of(const LineBlame& line);

/// `8 -> 24 cycles`; against a budget, only the second.
std::string amounts_of(const Finding& finding, const LineBlame& line);

struct MetricTally {
  std::string metric;
  size_t helped = 0;
  size_t hurt = 0;
};

/// Of the metrics that changed in any shader.
std::vector<MetricTally> tally_metrics(const CheckReport& report);

}  // namespace shaderlens::checks
