// Code from Shadertoy, taken as pasted.
#pragma once

#include "compile/sources/tokens.hpp"

namespace shaderlens {

/// Whether it has `mainImage` and no `main`.
bool is_shadertoy(Tokens tokens);

/// Whether it has no `#version`, and names an input that Shadertoy declares.
bool uses_shadertoy_inputs(Tokens tokens);

}  // namespace shaderlens
