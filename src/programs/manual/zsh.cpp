// One call of _arguments for each command. The text works as the file _shaderlens in $fpath, and
// when it is sourced.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "programs/manual/outline.hpp"

namespace shaderlens::manual {
namespace {

/// As one more word of a command, on a line of its own.
std::string zsh_word(const std::string& text) {
  return fmt::format(" \\\n        \"{}\"", escaped(text, "\\\"$`"));
}

/// The `:message:action` of a value.
std::string zsh_value(const Parameter& parameter) {
  const std::string choices = fmt::to_string(fmt::join(parameter.choices, " "));
  const std::map<Values, std::string> actions = {
      {Values::Unknown, " "},
      {Values::Choices, parameter.is_list ? "_sequence compadd - " + choices : "(" + choices + ")"},
      {Values::Files, "_files"},
      {Values::Folders, "_files -/"}};
  return fmt::format(":{}:{}", escaped(parameter.form, ":"), actions.at(parameter.values));
}

std::string zsh_specifications(const Command& command) {
  std::string text;
  for (const Parameter& option : command.all_options()) {
    for (const std::string& flag : option.flags) {
      const bool has_value = !option.form.empty();
      text += zsh_word(fmt::format("{}{}{}[{}]{}", has_value ? "*" : "", flag,
                                   has_value && flag.starts_with("--") ? "=" : "",
                                   escaped(option.description, "\\[]:"),
                                   has_value ? zsh_value(option) : ""));
    }
  }
  for (const Parameter& positional : command.positionals) {
    text += zsh_word((positional.is_repeated ? "*" : "") + zsh_value(positional));
  }
  return text + (command.runs_program ? zsh_word("*::PROGRAM:_normal") : "");
}

}  // namespace

std::string zsh_completions(const Outline& outline) {
  std::string commands;
  std::string cases;
  for (const Command& command : outline.commands) {
    commands += zsh_word(command.name + ":" + command.description);
    cases += fmt::format("    {})\n      _arguments -S{}\n      ;;\n", command.name,
                         zsh_specifications(command));
  }
  return fmt::format(R"zsh(#compdef shaderlens
# Completions for zsh, from `shaderlens completions zsh`.

_shaderlens() {{
  if ((CURRENT == 2)); then
    local -a commands=({})
    _describe command commands || _arguments{}
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}

if [[ $funcstack[1] == _shaderlens ]]; then
  _shaderlens "$@"
else
  compdef _shaderlens shaderlens
fi
)zsh",
                     commands, zsh_specifications(outline.program), cases);
}

}  // namespace shaderlens::manual
