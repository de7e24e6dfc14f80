// A table of what each option and position takes, and one function that reads it. It needs nothing
// of the bash-completion package.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "programs/manual/outline.hpp"

namespace shaderlens::manual {
namespace {

constexpr const char* bash_function = R"bash(
_shaderlens() {
  local current=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]}
  local kind words option='' position=0 index prefix=''
  # bash makes three words of --name=value.
  for ((index = 2; index < COMP_CWORD; index++)); do
    if [[ ${COMP_WORDS[index]} == = ]]; then
      option=${COMP_WORDS[index - 1]}
    elif [[ -n $option ]]; then
      option=''
    elif [[ ${COMP_WORDS[index]} == -- ]]; then
      ((index + 1 == COMP_CWORD)) && position=program || position=rest
      break
    elif [[ ${COMP_WORDS[index]} != -* ]]; then
      position=$((position + 1))
    elif _shaderlens_takes "$command ${COMP_WORDS[index]}"; then
      option=${COMP_WORDS[index]}
    fi
  done
  [[ $current == = ]] && current=''
  ((COMP_CWORD == 1)) && command=''

  if [[ -n $option ]]; then
    _shaderlens_takes "$command $option"
  elif [[ $current == -* ]]; then
    _shaderlens_takes "$command options"
  elif ! _shaderlens_takes "$command $position" && [[ $position != [0-9]* ]]; then
    kind=file
  fi

  COMPREPLY=()
  case $kind in
    list | word)
      [[ $kind == list && $current == *,* ]] && prefix=${current%,*},
      mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$words" -- "${current#"$prefix"}")
      ;;
    file | directory | command)
      compopt -o filenames 2> /dev/null
      mapfile -t COMPREPLY < <(compgen -A "$kind" -- "$current")
      ;;
  esac
}

complete -F _shaderlens shaderlens
)bash";

std::string bash_case(const std::string& pattern, const Parameter& parameter) {
  const std::map<Values, std::string> kinds = {
      {Values::Unknown, "none"},
      {Values::Choices, fmt::format("{} words='{}'", parameter.is_list ? "list" : "word",
                                    fmt::join(parameter.choices, " "))},
      {Values::Files, "file"},
      {Values::Folders, "directory"}};
  return fmt::format("    {}) kind={} ;;\n", pattern, kinds.at(parameter.values));
}

std::string bash_cases(const std::string& name, const Command& command) {
  Parameter all_flags{.values = Values::Choices};
  std::string text;
  for (const Parameter& option : command.all_options()) {
    std::vector<std::string> patterns;
    for (const std::string& flag : option.flags) {
      all_flags.choices.push_back(flag);
      patterns.push_back(fmt::format("'{} {}'", name, flag));
    }
    text +=
        option.form.empty() ? "" : bash_case(fmt::to_string(fmt::join(patterns, " | ")), option);
  }
  for (size_t index = 0; index < command.positionals.size(); ++index) {
    const Parameter& each = command.positionals[index];
    text += bash_case(
        fmt::format("'{} '{}", name, each.is_repeated ? "[0-9]*" : std::to_string(index)), each);
  }
  text += command.runs_program ? fmt::format("    '{} program') kind=command ;;\n", name) : "";
  return text + bash_case(fmt::format("'{} options'", name), all_flags);
}

}  // namespace

std::string bash_completions(const Outline& outline) {
  Command program = outline.program;
  program.positionals = {{.values = Values::Choices}};
  std::string cases;
  for (const Command& command : outline.commands) {
    program.positionals.front().choices.push_back(command.name);
    cases += bash_cases(command.name, command);
  }
  return "# Completions for bash, from `shaderlens completions bash`.\n\n"
         "# Sets kind and words for a command and one of its options or positions.\n"
         "_shaderlens_takes() {\n  kind=none\n  case $1 in\n" +
         bash_cases("", program) + cases + "    *) return 1 ;;\n  esac\n}\n" + bash_function;
}

}  // namespace shaderlens::manual
