// The command line as plain data, read from its definition; and the texts that are made of that.
#pragma once

#include <string>
#include <vector>

#include "programs/cli/definition.hpp"

namespace shaderlens::manual {

/// What a shell can offer for a value.
enum class Values : uint8_t { Unknown, Choices, Files, Folders };

struct Parameter {
  /// With their dashes, short ones first. None if it goes by its position.
  std::vector<std::string> flags;
  /// What stands for its value, such as `FILE`; empty if it takes none.
  std::string form;
  std::string description;
  Values values = Values::Unknown;
  std::vector<std::string> choices;
  /// Its value may be several, with commas between them.
  bool is_list = false;
  /// By its position, it takes all the words that remain.
  bool is_repeated = false;

  bool operator==(const Parameter&) const = default;
};

struct Command {
  std::string name;
  std::string description;
  /// From the program's name on.
  std::string usage;
  std::string footer;
  /// Those that its help lists.
  std::vector<Parameter> options;
  std::vector<Parameter> positionals;
  /// What it takes besides: the options of `analyze`, and a compiler's flags.
  std::vector<Parameter> further_options;
  /// A program and its arguments follow `--`.
  bool runs_program = false;

  [[nodiscard]] std::vector<Parameter> all_options() const;
};

struct Outline {
  Command program;
  std::vector<Command> commands;
};

Outline outline_of(const CLI::App& app, const std::vector<cli::Subcommand>& subcommands);

std::string bash_completions(const Outline& outline);
std::string zsh_completions(const Outline& outline);
std::string fish_completions(const Outline& outline);

/// In roff, for section 1.
std::string man_page(const Outline& outline);

/// `text` with a backslash before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special);

}  // namespace shaderlens::manual
