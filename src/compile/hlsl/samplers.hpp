// Direct3D 9's samplers hold their textures, and no compiler for SPIR-V has them in HLSL. Each
// becomes a structure of a texture and a sampler, and `tex2D` and its family become functions.
#pragma once

#include "compile/hlsl/words.hpp"

namespace shaderlens::hlsl {

/// DXC and glslang cannot tell a line's callers where there are such structures. So a fetch has its
/// line only if it is in no function of ours.
enum class SamplerCalls : uint8_t { Functions, Methods };

/// Needs a program without effects. Returns whether it had any such sampler.
bool replace_old_samplers(Program& program, SamplerCalls calls);

/// Gives a name or a message the user's own words again. A sampler's texture gets its name.
std::string with_old_sampler_names(std::string text);

/// Whether it is `tex2D` or one of its family.
bool is_old_sampling_function(std::string_view name);

}  // namespace shaderlens::hlsl
