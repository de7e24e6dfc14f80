// What the writers of JSON share.
#pragma once

#include "base/json.hpp"
#include "shaderlens/result.hpp"

namespace shaderlens {

Json diagnostic_json(const Diagnostic& diagnostic);
Json target_json(const Target& target);
Json statistics_json(const std::vector<Statistic>& statistics);
Json intermediate_json(const Intermediate& intermediate);

/// Small things stay on one line, so that it can be read with a pager and compared with diff.
std::string print_json(const Json& root);

}  // namespace shaderlens
