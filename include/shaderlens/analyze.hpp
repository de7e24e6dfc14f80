// The way from a request to its report.
#pragma once

#include <string>
#include <string_view>

#include "shaderlens/result.hpp"

namespace shaderlens {

std::string_view version();

/// Compiles the inputs as one pipeline for each target, and analyses every executable. Failures
/// come back as the report's status and diagnostics. A driver that is not built yet is built
/// first, with its progress on standard error.
Report analyze(const Request& request);

/// The tables in force for the request's targets, as a file for Request::cost_file. They list the
/// opcodes of the request's shader, or common ones if it has none. Throws Error on failure.
std::string cost_tables(const Request& request);

}  // namespace shaderlens
