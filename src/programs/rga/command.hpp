// The command that takes Radeon GPU Analyzer's options.
#pragma once

#include "programs/cli/definition.hpp"

namespace shaderlens::cli {

Subcommand add_rga(CLI::App& app);

}  // namespace shaderlens::cli
