#pragma once

#include <string>

#include "base/json.hpp"

namespace shaderlens {

/// Replaces each absolute path in the texts and keys of `root`, also within a longer text, so that
/// it can be shown to strangers; and likewise the name of each file above the working folder. A
/// path in the working folder or beside `main_file` becomes relative to that, and each other folder
/// becomes `external-N`. Different files keep different names.
void hide_absolute_paths(Json& root, const std::string& main_file);

}  // namespace shaderlens
