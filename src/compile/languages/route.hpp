// Whether HLSL goes to the driver as SPIR-V or through DXIL.
#pragma once

#include "compile/languages/language.hpp"

namespace shaderlens {

/// Throws Error if the options ask for the DXIL route, and it cannot be had with their compiler or
/// on this machine.
void check_route(const CompileOptions& options);

/// Sets the source's route, and on that of DXIL its compiler. Throws Error if the route that is
/// asked for cannot be taken.
void settle_route(const LanguageDescription& language, Source& source, Report& report);

}  // namespace shaderlens
