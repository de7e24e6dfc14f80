// What `batch` and `check` share.
#pragma once

#include "programs/cli/definition.hpp"

namespace shaderlens::cli {

struct BatchCommand {
  BatchOptions options;
  AnalyzeOptions shared;
};

/// The options that say what to compile, and how many at once.
void define_batch_options(CLI::App& command, BatchCommand& batch);

/// `words` are the paths and the compiler's flags.
BatchOptions complete_batch(const BatchCommand& batch, const std::vector<std::string>& words);

/// As run_batch(), with its progress on standard error.
void run_with_progress(const BatchOptions& options,
                       const std::function<void(const BatchItem&)>& take);

}  // namespace shaderlens::cli
