// What HLSL says for Direct3D, and its compilers leave out of SPIR-V.
#pragma once

#include <string>

#include "compile/sources/shader_source.hpp"
#include "compile/sources/tokens.hpp"

namespace shaderlens {

/// `expanded` has been through the preprocessor. Throws Error about `file` for a wave size that is
/// no number.
HlslAttributes read_hlsl_attributes(Tokens expanded, const std::string& entry,
                                    const std::string& file);

/// The strings among `tokens`, joined.
std::string joined_strings(Tokens tokens);

}  // namespace shaderlens
