// The commands that describe the command line.
#pragma once

#include "programs/cli/definition.hpp"

namespace shaderlens::cli {

/// These two describe `subcommands`, as it is when they run.
Subcommand add_completions(CLI::App& app, const std::vector<Subcommand>& subcommands);
Subcommand add_manual(CLI::App& app, const std::vector<Subcommand>& subcommands);

}  // namespace shaderlens::cli
