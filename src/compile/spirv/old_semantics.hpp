// Direct3D 9 had no `SV_` in the names of its system values, so every compiler for SPIR-V makes
// plain inputs and outputs of them.
#pragma once

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// Later HLSL may give most of those names to its own varyings.
enum class Age : uint8_t {
  /// A profile or a flag says that it is written for Direct3D 9.
  Old,
  Unknown,
  /// A profile says that it is not.
  New,
};

struct Surroundings {
  Age age = Age::Unknown;
  /// A hull or geometry shader takes the vertex shader's outputs.
  bool has_middle_stage = false;
  /// The pipeline has the other side of this stage's varyings.
  bool has_partner = false;
};

/// Makes built-in variables and render targets of them. Returns what each was taken for, such as
/// `COLOR1 is SV_Target1`. Throws Error about `file` if one has a type that it cannot have.
std::vector<std::string> adopt_old_semantics(Module& module, const Surroundings& surroundings,
                                             const std::string& file);

}  // namespace shaderlens::spirv
