// Two facts that RGA's files need and a result holds only in its SPIR-V.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "shaderlens/result.hpp"

namespace shaderlens::rga {

/// Nothing if the shader has no workgroups, or their size is computed. Needs its intermediates.
std::optional<std::array<unsigned, 3>> workgroup_size(const Shader& shader);

/// The HLSL semantics of its first stage's inputs, by location. Needs its intermediates.
std::map<unsigned, std::string> input_semantics(const Shader& shader);

}  // namespace shaderlens::rga
