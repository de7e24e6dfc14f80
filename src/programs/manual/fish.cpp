// One `complete` for each command, option and kind of argument.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "programs/manual/outline.hpp"

namespace shaderlens::manual {
namespace {

constexpr const char* fish_start =
    R"fish(# Completions for fish, from `shaderlens completions fish`.

# Whether the line is of this command; with none, whether the command is yet to come.
function __shaderlens_in
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end

# The choices, each after what is already typed up to its last comma.
function __shaderlens_list
    set -l typed (commandline -ct | string replace -r -- '^--[^=]*=' '' | string match -r -- '.*,')
    printf '%s\n' "$typed"$argv
end

complete -c shaderlens -f
)fish";

std::string fish_word(const std::string& text) {
  return "'" + escaped(text, "\\'") + "'";
}

std::string fish_values(const Parameter& parameter) {
  const std::string choices = fmt::to_string(fmt::join(parameter.choices, " "));
  const std::map<Values, std::string> flags = {
      {Values::Unknown, " -f"},
      {Values::Choices,
       " -f -a " + fish_word(parameter.is_list ? "(__shaderlens_list " + choices + ")" : choices)},
      {Values::Files, " -F"},
      {Values::Folders, " -f -a '(__fish_complete_directories)'"}};
  return flags.at(parameter.values);
}

std::string fish_lines(const std::string& name, const Command& command) {
  const std::string start = fmt::format("complete -c shaderlens -n '__shaderlens_in {}'", name);
  std::string text;
  for (const Parameter& option : command.all_options()) {
    text += start;
    for (const std::string& flag : option.flags) {
      text += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
    }
    text += option.form.empty() ? "" : " -r" + fish_values(option);
    text += " -d " + fish_word(option.description) + "\n";
  }
  for (size_t index = 0; index < command.positionals.size(); ++index) {
    const std::string place = fmt::format(" -n '__fish_is_nth_token {}'", index + 2);
    text += start + (command.positionals.size() > 1 ? place : "") +
            fish_values(command.positionals[index]) + "\n";
  }
  return text + (command.runs_program ? start + " -F\n" : "");
}

}  // namespace

std::string fish_completions(const Outline& outline) {
  std::string text = fish_start + fish_lines("", outline.program);
  for (const Command& command : outline.commands) {
    text += fmt::format("\ncomplete -c shaderlens -n __shaderlens_in -a {} -d {}\n{}", command.name,
                        fish_word(command.description), fish_lines(command.name, command));
  }
  return text;
}

}  // namespace shaderlens::manual
