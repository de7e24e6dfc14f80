// `lsp`: a language server on standard input and output.
#pragma once

#include "programs/cli/definition.hpp"

namespace shaderlens::lsp {

cli::Subcommand add_lsp(CLI::App& app);

}  // namespace shaderlens::lsp
