// DXC refuses the outputs of a Direct3D 9 pixel shader, where other compilers only misplace them.
#pragma once

#include "compile/hlsl/words.hpp"

namespace shaderlens::hlsl {

/// Turns COLOR into SV_Target and DEPTH into SV_Depth, in all that `entry` writes. Returns what
/// each was taken for, such as `COLOR1 is SV_Target1`.
std::vector<std::string> rename_old_outputs(Program& program, std::string_view entry);

/// Whether a semantic is one of those.
bool is_old_output(std::string_view semantic);

}  // namespace shaderlens::hlsl
