// What the definition of the command line is made of. Each subcommand has its own beside its code.
#pragma once

#include <CLI/CLI.hpp>
#include <ranges>

#include "programs/cli/arguments.hpp"
#include "programs/cli/commands.hpp"

namespace shaderlens::cli {

struct Subcommand {
  /// What it takes besides its own options. Its parser never sees that.
  enum class Rest : uint8_t { Nothing, FilesAndCompilerFlags, ArgumentsOfAnalyze, Program };

  const CLI::App* definition = nullptr;
  Rest rest = Rest::Nothing;
  /// Called with the rest, once its options are parsed.
  std::function<Status(const std::vector<std::string>&)> run;
};

Subcommand add_analyze(CLI::App& app);
Subcommand add_diff(CLI::App& app);
Subcommand add_tune(CLI::App& app);
Subcommand add_batch(CLI::App& app);
Subcommand add_merge(CLI::App& app);
Subcommand add_check(CLI::App& app);
Subcommand add_new(CLI::App& app);
Subcommand add_explore(CLI::App& app);
Subcommand add_profile(CLI::App& app);
Subcommand add_record(CLI::App& app);
Subcommand add_import(CLI::App& app);

template <typename Value>
std::vector<std::string> keys_of(const std::map<std::string, Value>& map) {
  const auto keys = std::views::keys(map);
  return {keys.begin(), keys.end()};
}

/// Tells the completions and the manual the values of an option that CLI::IsMember does not check.
void suggest(CLI::Option& option, const std::function<std::vector<std::string>()>& values);

/// An option whose value is one of the names of `choices`.
template <typename Choice, typename Variable>
CLI::Option* add_choice(CLI::App& command, const std::string& flags, Variable& variable,
                        const std::map<std::string, Choice>& choices, const std::string& help) {
  const auto set = [&variable, choices](const std::string& name) { variable = choices.at(name); };
  return command.add_option_function<std::string>(flags, set, help)
      ->check(CLI::IsMember(choices))
      ->option_text("NAME");
}

/// An option that may be given many times, each with one value.
CLI::Option* add_repeated(CLI::App& command, const std::string& flag, const std::string& form,
                          const std::function<void(const std::string&)>& take,
                          const std::string& help);

void add_settings(CLI::App& command, const std::string& flag, const std::string& form,
                  std::vector<Setting>& settings, const std::string& help);

/// Those of cards and targets.
std::vector<std::string> target_names();

void define_workload(CLI::App& command, Workload& workload);
/// The part of a workload that only a run has use for.
void define_inputs(CLI::App& command, Workload& workload);
void define_route(CLI::App& command, std::optional<Route>& route);

/// The options that say how to compile and cost, whatever the command.
void define_request(CLI::App& command, AnalyzeOptions& options);
void define_output(CLI::App& command, std::string& output, Colour& colour);
void define_text_or_json(CLI::App& command, Format& format);

OptionLookup options_of(const CLI::App& command);

/// False if the words ask for help or the version, which is then printed. Throws Error if they are
/// wrong.
bool parse(CLI::App& app, const std::vector<std::string>& words);

}  // namespace shaderlens::cli
