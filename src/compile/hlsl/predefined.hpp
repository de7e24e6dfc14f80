// The macros that DXC defines by itself, so that every compiler takes the same branches.
#pragma once

#include "compile/sources/shader_source.hpp"

namespace shaderlens::hlsl {

/// Each is `NAME=VALUE`.
std::vector<std::string> predefined_macros(const Source& source);

/// The year of the language: what -HV says, or 2018 for one of FXC's profiles, or else 2021.
int language_version(const Source& source);

}  // namespace shaderlens::hlsl
