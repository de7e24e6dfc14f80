// `analyze` takes its own options mixed with a compiler's, which are spelled by other rules.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace shaderlens::cli {

struct SortedArguments {
  std::vector<std::string> own;
  /// Files, compiler flags, and the compiler's name if it was pasted.
  std::vector<std::string> command;
};

/// For the name of one of our options, whether it takes a value; nothing for any other word.
using OptionLookup = std::function<std::optional<bool>(const std::string& name)>;

/// Expands response files. In those, after `--` and after a compiler's name, words are taken as
/// pasted: -o is the compiler's, and unknown flags are passed on. Elsewhere they count as ours,
/// to be refused. Throws Error if a response file cannot be read.
SortedArguments sort_arguments(const std::vector<std::string>& words, const OptionLookup& lookup);

/// Takes only the options that `lookup` knows, up to any `--`, and leaves the rest as it is.
SortedArguments pick_options(const std::vector<std::string>& words, const OptionLookup& lookup);

}  // namespace shaderlens::cli
