#pragma once

#include <string>
#include <vector>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens::cli {

/// Runs the subcommand that the words of the command line name. Throws Error.
Status dispatch(std::vector<std::string> words);

}  // namespace shaderlens::cli
