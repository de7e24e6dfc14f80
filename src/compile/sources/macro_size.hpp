// A few lines of macros can expand to more than any memory holds, which a compiler takes minutes to
// find out.
#pragma once

#include "compile/sources/file_tree.hpp"

namespace shaderlens {

/// Throws Error about `file`, naming the macro, if the tree's macros would expand past the limit.
/// Conditions are not evaluated, and the last definition of a macro counts.
void refuse_runaway_macros(const FileTree& tree, const std::string& file);

}  // namespace shaderlens
