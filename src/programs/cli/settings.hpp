// Options whose values are settings.
#pragma once

#include "shaderlens/request.hpp"

namespace shaderlens::cli {

/// `NAME=VALUE`, which replaces an earlier one of that name. Throws Error, with a message that
/// starts with `usage`, for any other text.
void add_setting(const std::string& text, const std::string& usage, std::vector<Setting>& settings);

}  // namespace shaderlens::cli
