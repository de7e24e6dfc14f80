#pragma once

#include <map>
#include <string>

#include "shaderlens/result.hpp"

namespace shaderlens {

/// What the glossary says of the report's opcodes, statistics, limiters and units, by term.
std::map<std::string, std::string> explain_terms(const Report& report);

}  // namespace shaderlens
