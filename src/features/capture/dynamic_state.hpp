// State that an application sets while it draws, rather than in the pipeline.
#pragma once

#include "features/capture/tree.hpp"

namespace shaderlens::capture {

/// Makes the parts say what `drawn` does, as if that state were not dynamic. `drawn` has, by each
/// command's name, the arguments of its last calls before a draw. Returns whether any of
/// them counted.
bool fix_dynamic_state(const Tree& drawn, std::vector<Tree>& parts,
                       std::vector<std::string>& notes);

}  // namespace shaderlens::capture
