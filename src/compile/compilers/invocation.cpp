#include "compile/compilers/invocation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <mutex>

#include "base/files.hpp"
#include "base/process.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

std::optional<unsigned> take_number(std::string_view& place) {
  const size_t colon = place.rfind(':');
  const std::string digits(colon == std::string_view::npos ? "" : place.substr(colon + 1));
  unsigned number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || *end != '\0') {
    return std::nullopt;
  }
  place = place.substr(0, colon);
  return number;
}

}  // namespace

fs::path readable_path(const Source& source, const fs::path& output, const std::string& prelude) {
  const fs::path& own = source.files->main_path();
  if (!source.is_recoded && prelude.empty()) {
    return own;
  }
  fs::path copy = output.parent_path() / own.filename();
  write_file(copy, fmt::format("{}#line 1 {:?}\n{}", prelude, own.string(), source.text));
  return copy;
}

std::vector<std::string> preprocessor_arguments(const Source& source,
                                                const std::vector<std::string>& defines) {
  std::vector<std::string> arguments;
  arguments.reserve(defines.size() + source.options.include_folders.size());
  for (const std::string& define : defines) {
    // dxc and glslc give a bare name the value 1; slangc and glslang would leave it empty.
    arguments.push_back("-D" + define + (define.find('=') == std::string::npos ? "=1" : ""));
  }
  const StagedFiles& files = *source.files;
  arguments.emplace_back("-I.");
  // A copy names the other copies in full, unless it names them through a macro.
  if (files.tree().is_plain || (!files.tree().is_complete && !files.access().is_confined())) {
    arguments.push_back("-I" + files.tree().files.front().path.parent_path().string());
    for (const std::string& folder : source.options.include_folders) {
      arguments.push_back("-I" + files.access().locate(folder).string());
    }
  }
  return arguments;
}

std::string first_line_of(const fs::path& program, const Completion& completion) {
  const std::vector<std::string> lines =
      split_lines(decode_text(completion.output + completion.errors));
  if (completion.exit_status != 0 || lines.empty()) {
    throw Error(Status::ToolFailed,
                fmt::format("{} does not run: {}", program.string(),
                            lines.empty() ? completion.termination : lines.front()));
  }
  return lines.front();
}

std::string version_line(const fs::path& program, const std::string& argument) {
  static std::mutex mutex;
  static std::map<std::pair<fs::path, fs::file_time_type>, std::string> known;
  std::error_code ignored;
  const std::scoped_lock lock(mutex);
  std::string& version = known[{program, fs::last_write_time(program, ignored)}];
  if (!version.empty()) {
    return version;
  }
  return version = first_line_of(program, run({.program = program, .arguments = {argument}}));
}

void read_place(std::string_view place, Diagnostic& diagnostic) {
  const std::optional<unsigned> last = take_number(place);
  const std::optional<unsigned> before = last ? take_number(place) : std::nullopt;
  diagnostic.file = place;
  diagnostic.line = before.value_or(last.value_or(0));
  diagnostic.column = diagnostic.line == 0 ? 0 : std::max(before ? last.value_or(1) : 1, 1U);
}

fs::path dependency_path(const fs::path& output) {
  return output.string() + ".d";
}

std::vector<std::string> read_dependencies(const fs::path& output) {
  if (!fs::exists(dependency_path(output))) {
    return {};
  }
  const std::string rule = read_file(dependency_path(output));
  std::vector<std::string> words(1);
  for (size_t at = 0; at < rule.size(); ++at) {
    const bool is_escape = (rule[at] == '\\' || rule[at] == '$') && at + 1 < rule.size();
    at += is_escape ? 1 : 0;
    if (rule[at] == '\n' || (rule[at] == ' ' && !is_escape)) {
      words.emplace_back();
    } else {
      words.back() += rule[at];
    }
  }
  words.erase(words.begin());
  std::erase(words, "");
  return words;
}

std::string as_job(const Command& command) {
  std::string job = command.folder.string() + '\0';
  for (const std::string& argument : command.arguments) {
    job += argument + '\0';
  }
  return job;
}

}  // namespace shaderlens
