// What HLSL says for Direct3D, and its compilers leave out of SPIR-V.
#pragma once

#include <string>

#include "compile/sources/shader_source.hpp"
#include "compile/sources/tokens.hpp"

namespace shaderlens {

/// All but the wave size. `expanded` has been through the preprocessor.
HlslAttributes read_hlsl_attributes(Tokens expanded, const std::string& entry);

/// The strings among `tokens`, joined.
std::string joined_strings(Tokens tokens);

}  // namespace shaderlens
