// Hashes that tell whether a result can still be right.
#pragma once

#include <optional>
#include <string>

#include "base/hash.hpp"
#include "shaderlens/request.hpp"

namespace shaderlens {

/// Of the request and of every file that it may read. Nothing if one cannot be read, or is named
/// through a macro.
std::optional<std::string> fingerprint_inputs(const Request& request);

/// Of this library, and of the builds of the compilers and of the drivers for these targets.
std::string fingerprint_tools(const std::vector<std::string>& targets);

/// Of the rates and the cost file that a target's costs come from.
std::string fingerprint_costs(const std::string& target, const std::string& cost_file);

}  // namespace shaderlens
