// Instructions as rows of text, with their cycles and the registers that they need.
#pragma once

#include "shaderlens/result.hpp"

namespace shaderlens::editor {

/// `cycles vgpr sgpr`.
std::string code_heading(const Shader& shader);

/// `     4   23    8  v_fma_f32 v1, v2, v3, v4`.
std::string code_row(const Shader& shader, Index at);

}  // namespace shaderlens::editor
