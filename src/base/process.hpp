// Runs a compiler or a driver in a child process, so that its crash or hang is only a result.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace shaderlens {

struct Command {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  std::string input;
  /// Ours if empty.
  std::filesystem::path folder;
  /// NAME=VALUE entries, which are all that the child gets. Ours if there are none.
  std::optional<std::vector<std::string>> environment;
  std::chrono::seconds time_limit{120};
  /// For set-up: no limits, and its output goes to our standard error.
  bool attended = false;
  /// A real GPU's driver reserves far more address space than it uses.
  bool limits_memory = true;
};

struct Completion {
  /// Empty if it did not exit by itself.
  std::optional<int> exit_status;
  /// Then what happened, to follow its name: "crashed (Segmentation fault)".
  std::string termination;
  std::string output;
  std::string errors;
};

/// The child gets 8 GiB of address space, and dies with the thread that started it.
/// Throws Error if it cannot be started.
Completion run(const Command& command);

/// Throws Error if the command names a temporary folder, and that disk is full.
void require_room_for(const Command& command);

}  // namespace shaderlens
