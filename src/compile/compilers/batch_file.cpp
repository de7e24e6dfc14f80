#include "compile/compilers/batch_file.hpp"

#include <algorithm>
#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "shaderlens/request.hpp"

namespace shaderlens {
namespace {

/// By their names in lower case.
using BatchVariables = std::map<std::string, std::string>;

/// The command interpreter's own limit, which also stops variables that double each other.
constexpr size_t batch_line_limit = 8191;

/// Each is one command, without what echoes or indents it.
std::vector<std::string> batch_lines(const std::string& text) {
  std::vector<std::string> lines;
  bool continues = false;
  for (std::string line : split_lines(text)) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (!continues) {
      line.erase(0, line.find_first_not_of(" \t@"));
      lines.emplace_back();
    }
    continues = line.ends_with('^');
    lines.back() += line.substr(0, line.size() - (continues ? 1 : 0));
  }
  return lines;
}

/// The file's own arguments are empty, and so is its folder, since paths start there. A variable
/// that it does not set stays as it is.
std::string with_variables(const std::string& line, const BatchVariables& variables) {
  std::string result;
  for (size_t at = 0; at < line.size() && result.size() < batch_line_limit; ++at) {
    const std::string_view rest = std::string_view(line).substr(at);
    const size_t end = rest.starts_with('%') ? rest.find('%', 1) : std::string_view::npos;
    const auto found = end == std::string_view::npos
                           ? variables.end()
                           : variables.find(lower_case(rest.substr(1, end - 1)));
    if (found != variables.end()) {
      result += found->second;
      at += end;
    } else if (rest.starts_with("%~dp0")) {
      at += std::string_view("~dp0").size();
    } else if (rest.size() > 1 && rest[0] == '%' &&
               std::string_view("*123456789").find(rest[1]) != std::string_view::npos) {
      ++at;
    } else {
      result += rest.front();
    }
  }
  return result;
}

/// `NAME=VALUE` or `"NAME=VALUE"`.
void set_batch_variable(std::string assignment, BatchVariables& variables) {
  if (assignment.starts_with('"')) {
    assignment = assignment.substr(1, assignment.rfind('"') - 1);
  }
  if (const size_t sign = assignment.find('='); sign != std::string::npos) {
    variables[lower_case(assignment.substr(0, sign))] = assignment.substr(sign + 1);
  }
}

/// `dxc` for a path to it, and for `%DXC%`.
std::string program_called(const std::string& line) {
  const std::vector<std::string> words = split_command(line);
  std::string name = words.empty() ? "" : lower_case(words.front());
  name.erase(0, name.find_last_of("/\\") + 1);
  std::erase(name, '%');
  return name.ends_with(".exe") ? name.substr(0, name.size() - 4) : name;
}

/// Up to any redirection or further command.
std::vector<std::string> arguments_in(const std::string& line) {
  std::vector<std::string> words = split_command(line);
  const auto end = std::ranges::find_if(words, [](const std::string& word) {
    return word.find_first_of("<>|&") == 0 || word.starts_with("1>") || word.starts_with("2>");
  });
  return {std::min(words.begin() + (words.empty() ? 0 : 1), end), end};
}

}  // namespace

std::vector<BatchCall> find_compiler_calls(const std::string& text) {
  std::vector<BatchCall> calls;
  BatchVariables variables;
  for (std::string line : batch_lines(text)) {
    if (lower_case(line).starts_with("call ")) {
      line.erase(0, line.find(' ') + 1);
    }
    const std::string expanded = with_variables(line, variables);
    if (lower_case(line).starts_with("set ")) {
      set_batch_variable(expanded.substr(expanded.find(' ') + 1), variables);
    } else if (const std::string name = program_called(expanded); name == "dxc" || name == "fxc") {
      calls.push_back({name == "dxc", arguments_in(expanded)});
    }
  }
  return calls;
}

}  // namespace shaderlens
