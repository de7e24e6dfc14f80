// glslang, for GLSL, and for HLSL on request. It reads the text from standard input, so that it
// gets it decoded and adapted while includes are still found beside the file.
#include <array>

#include "base/files.hpp"
#include "base/tools.hpp"
#include "compile/languages/compilers.hpp"
#include "compile/languages/flags.hpp"
#include "compile/languages/tokens.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

const char* stage_name(Stage stage) {
  constexpr std::array names = {"vert", "tesc", "tese", "geom",  "task",  "mesh",  "frag", "comp",
                                "rgen", "rgen", "rint", "rahit", "rchit", "rmiss", "rcall"};
  return names.at(static_cast<size_t>(stage));
}

Command glslang_base_command(const Source& source) {
  Command command{.program = tool_path("glslang"),
                  .arguments = {"--stdin", "-S", stage_name(source.stage), "--error-column"},
                  .input = source.text + "\n"};
  std::vector<std::string>& arguments = command.arguments;
  const std::vector<std::string> own = preprocessor_arguments(source);
  arguments.insert(arguments.end(), own.begin(), own.end());
  if (source.language == Language::Hlsl) {
    arguments.insert(arguments.end(), {"-D", "-fhlsl_functionality1"});
  } else if (!source.files->tree().files.front().references.empty()) {
    // glslc has this on without being asked. It also allows a file's name in `#line`.
    arguments.emplace_back("-P#extension GL_GOOGLE_include_directive : enable");
  }
  return command;
}

Command glslang_compile(const Source& source, DebugLevel level, const fs::path& output) {
  Command command = glslang_base_command(source);
  std::vector<std::string>& arguments = command.arguments;
  arguments.insert(arguments.end(), {"-V", "--quiet", "-o", output});
  if (source.language == Language::Hlsl) {
    arguments.insert(arguments.end(), {"-e", source.entry, "--auto-map-bindings"});
  }
  if (!has_flag(source.options, "--target-env")) {
    arguments.insert(arguments.end(), {"--target-env", "vulkan1.2"});
  }
  const std::vector<std::string> flags = flags_for(Compiler::Glslang, source.options.flags).words;
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  // Unless the optimiser inlines, the calls stay in the module and plain lines tell all.
  if (level != DebugLevel::None) {
    const bool needs_scopes = level == DebugLevel::Full && !is_indifferent_to_debug_level(source);
    arguments.emplace_back(needs_scopes ? "-gV" : "-g");
  }
  return command;
}

Command glslang_preprocess(const Source& source, const fs::path& /*output*/) {
  Command command = glslang_base_command(source);
  command.arguments.emplace_back("-E");
  return command;
}

/// Whether it only counts or repeats the errors before it.
bool is_echo(const std::string& message) {
  return message.ends_with("compilation terminated") || message.ends_with("No code generated.");
}

/// They look like `ERROR: file:3:10: 'token' : message`, or lack the place.
std::vector<Diagnostic> glslang_messages(const std::string& text) {
  std::vector<Diagnostic> diagnostics;
  for (std::string line : split_lines(text)) {
    const bool is_warning = line.starts_with("WARNING: ");
    if (!is_warning && !line.starts_with("ERROR: ") &&
        line.find(": Error: ") == std::string::npos) {
      continue;
    }
    line = line.substr(line.find(": ") + 2);
    line.erase(line.find_last_not_of(' ') + 1);
    Diagnostic diagnostic{is_warning ? Severity::Warning : Severity::Error, line};
    const size_t end = line.find(": ");
    read_place(std::string_view(line).substr(0, end), diagnostic);
    if (diagnostic.line == 0 || end == std::string::npos || diagnostic.file == "0") {
      diagnostic.file.clear();
    }
    if (diagnostic.line != 0 && end != std::string::npos) {
      diagnostic.message = line.substr(end + 2);
    }
    if (diagnostic.message.starts_with("'' : ")) {
      diagnostic.message.erase(0, diagnostic.message.find_first_not_of("' :"));
    }
    const bool follows_error =
        !diagnostics.empty() && diagnostics.back().severity == Severity::Error;
    if (!follows_error || !(is_echo(line) || line.starts_with("Linking "))) {
      diagnostics.push_back(std::move(diagnostic));
    }
  }
  return diagnostics;
}

std::string glslang_version() {
  // The version of its SPIR-V generator comes first: `11:16.6.0`.
  const std::string line = version_line(tool_path("glslang"), "-dumpfullversion");
  return "glslang " + line.substr(line.find(':') + 1);
}

}  // namespace

const Frontend glslang_frontend = {glslang_compile, glslang_preprocess, glslang_messages,
                                   glslang_version};

}  // namespace shaderlens
