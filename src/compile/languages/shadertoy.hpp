// Code from Shadertoy, taken as pasted.
#pragma once

#include "compile/languages/source.hpp"
#include "compile/languages/tokens.hpp"

namespace shaderlens {

/// What the compiler calls the Common file, and the code that we put around the user's.
constexpr const char* common_file_name = "<common>";
constexpr const char* wrapper_file_name = "<shadertoy>";

/// Whether it has `mainImage` and no `main`.
bool is_shadertoy(Tokens tokens);

/// A whole fragment shader, in which the user's lines keep their files and numbers.
Source wrap_shadertoy(const Source& source, const Shadertoy& toy);

/// Settles what each channel holds: what `given` says, else a 2D texture, else a cube map if only
/// that compiles. Gives a description of the channels that are used. Throws Error for a bad
/// setting.
std::string settle_channels(const Source& source, const std::vector<Setting>& given,
                            Shadertoy& toy);

}  // namespace shaderlens
