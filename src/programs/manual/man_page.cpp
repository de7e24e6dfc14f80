// A subsection for each command. An option that several have in common is described at the first.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "programs/manual/outline.hpp"

namespace shaderlens::manual {
namespace {

/// As a line that roff takes for text. Its hyphens and quotes stay those that a shell needs.
std::string roff_line(std::string_view text) {
  const std::map<char, std::string> escapes = {
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}, {'"', "\\(dq"}};
  std::string line = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    line += escapes.contains(letter) ? escapes.at(letter) : std::string(1, letter);
  }
  return line + "\n";
}

std::string roff_item(const Parameter& parameter) {
  const std::string flags = fmt::to_string(fmt::join(parameter.flags, ", "));
  std::string text = ".TP\n";
  if (flags.empty()) {
    text += ".I " + roff_line(parameter.form);
  } else {
    text += fmt::format(R"(\fB{}\fR \fI)", escaped(flags, "-")) + roff_line(parameter.form);
  }
  text += parameter.description.empty() ? "" : roff_line(parameter.description);
  const auto is_described = [&](const std::string& choice) {
    return parameter.description.find(choice) != std::string::npos;
  };
  if (!std::ranges::all_of(parameter.choices, is_described)) {
    text += ".br\n" + roff_line(fmt::format("Values: {}", fmt::join(parameter.choices, ", ")));
  }
  return text;
}

/// A footer's prose is filled anew. Its indented lines are tables and examples, which stay as is.
std::string roff_footer(const std::string& footer) {
  std::string text = footer.empty() ? "" : ".PP\n";
  std::istringstream lines(footer);
  for (std::string line; std::getline(lines, line);) {
    if (line.empty()) {
      text += ".PP\n";
    } else {
      text += line.starts_with(' ') ? ".nf\n" + roff_line(line) + ".fi\n" : roff_line(line);
    }
  }
  return text;
}

std::string roff_command(const Command& command, const Outline& outline) {
  std::string text = fmt::format(".SS {}\n.B {}.PP\n{}", command.name, roff_line(command.usage),
                                 roff_line(command.description + "."));
  for (const Parameter& positional : command.positionals) {
    const bool says_something = !positional.description.empty() || !positional.choices.empty();
    text += says_something ? roff_item(positional) : "";
  }
  std::map<std::string, std::vector<std::string>> shared;
  for (const Parameter& option : command.options) {
    const auto has_it = [&](const Command& each) {
      return std::ranges::count(each.options, option) != 0;
    };
    if (has_it(outline.program)) {
      continue;
    }
    const Command& first = *std::ranges::find_if(outline.commands, has_it);
    if (&first == &command) {
      text += roff_item(option);
    } else {
      std::ranges::copy(option.flags, std::back_inserter(shared[first.name]));
    }
  }
  for (const auto& [name, flags] : shared) {
    text += ".PP\n" + roff_line(fmt::format("As for {}: {}.", name, fmt::join(flags, ", ")));
  }
  return text + roff_footer(command.footer);
}

}  // namespace

std::string man_page(const Outline& outline) {
  std::string text = fmt::format(R"roff(.TH SHADERLENS 1 "" "shaderlens {}" "User Commands"
.nh
.ad l
.SH NAME
shaderlens \- show a shader's machine code, traced to its source
.SH SYNOPSIS
.B shaderlens
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
{}.SH OPTIONS
)roff",
                                 version(), roff_line(outline.program.description));
  for (const Parameter& option : outline.program.options) {
    text += roff_item(option);
  }
  text += ".SH COMMANDS\n";
  for (const Command& command : outline.commands) {
    text += roff_command(command, outline);
  }
  return text + R"roff(.SH EXIT STATUS
.TP
0
Done
.TP
1
The input failed, or a check did
.TP
2
Wrong usage
.TP
3
A tool is missing or failed
)roff";
}

}  // namespace shaderlens::manual
