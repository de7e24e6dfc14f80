// The options that an HLSL source needs beyond those given, and what it asks of the pipeline.
#pragma once

#include "compile/languages/source.hpp"

namespace shaderlens {

/// Before its entry point is known. Adds to the report's assumptions and notes.
void settle_hlsl_options(Source& source, Report& report);

/// Once its entry point is known. It runs the preprocessor only if there may be something to find.
void settle_hlsl_attributes(Source& source, const Request& request, Report& report);

}  // namespace shaderlens
