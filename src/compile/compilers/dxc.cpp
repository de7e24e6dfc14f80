// Microsoft's DirectX Shader Compiler, which the user installs.
#include <unistd.h>

#include <array>
#include <sstream>

#include "base/files.hpp"
#include "base/tools.hpp"
#include "compile/compilers/compiler.hpp"
#include "compile/compilers/flags.hpp"
#include "compile/compilers/invocation.hpp"
#include "compile/compilers/registers.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

/// $SHADERLENS_DXC, else the one on PATH, in the Vulkan SDK, or from `shaderlens install dxc`.
/// A setting of `none` gives nothing; one that names no program throws Error.
std::optional<fs::path> find_dxc() {
  const std::string chosen = setting("SHADERLENS_DXC");
  if (chosen == "none") {
    return std::nullopt;
  }
  if (!chosen.empty()) {
    if (!is_program(chosen)) {
      throw Error(Status::ToolFailed, "SHADERLENS_DXC is " + chosen + ", which is no program");
    }
    return fs::absolute(chosen);
  }
  std::vector<fs::path> folders;
  std::istringstream search_path(setting("PATH"));
  for (std::string folder; std::getline(search_path, folder, ':');) {
    folders.emplace_back(folder);
  }
  if (const std::string sdk = setting("VULKAN_SDK"); !sdk.empty()) {
    folders.push_back(fs::path(sdk) / "bin");
  }
  folders.push_back(tool_path("dxc"));
  folders.push_back(cache_folder() / "dxc");
  for (const fs::path& folder : folders) {
    if (!folder.empty() && is_program(folder / "dxc")) {
      return fs::absolute(folder / "dxc");
    }
  }
  return std::nullopt;
}

fs::path require_dxc() {
  const std::optional<fs::path> program = find_dxc();
  if (!program) {
    throw Error(Status::ToolFailed,
                "DXC is not installed; put dxc on PATH, set SHADERLENS_DXC, or run `shaderlens "
                "install dxc`");
  }
  return *program;
}

std::string profile_for(const Source& source) {
  if (is_ray_tracing(source.stage)) {
    return source.profile.starts_with("lib_") ? source.profile : "lib_6_6";
  }
  if (!source.profile.empty() && !source.profile.starts_with("lib_")) {
    return source.profile;
  }
  constexpr std::array prefixes = {"vs", "hs", "ds", "gs", "as", "ms", "ps", "cs"};
  return prefixes.at(static_cast<size_t>(source.stage)) + std::string("_6_6");
}

Command dxc_base_command(const Source& source, const std::string& profile, const fs::path& output) {
  Command command{.program = require_dxc(),
                  .arguments = preprocessor_arguments(source, source.options.defines)};
  const std::vector<std::string> flags =
      flags_for(Compiler::Dxc, source.options.flags, source.route).words;
  command.arguments.insert(command.arguments.end(), flags.begin(), flags.end());
  if (source.route == Route::Spirv) {
    command.arguments.emplace_back("-spirv");
  }
  command.arguments.insert(command.arguments.end(), {"-T", profile, readable_path(source, output)});
  return command;
}

Command dxc_generate(const Source& source, const std::string& profile, const fs::path& output) {
  Command command = dxc_base_command(source, profile, output);
  command.arguments.insert(command.arguments.end(), {"-Fo", output, "-Vi"});
  if (source.route == Route::Spirv && !has_flag(source.options, "-fspv-target-env=")) {
    command.arguments.emplace_back("-fspv-target-env=vulkan1.2");
  }
  return command;
}

Command dxc_compile(const Source& source, DebugLevel level, const fs::path& output) {
  Command command = dxc_generate(source, profile_for(source), output);
  std::vector<std::string>& arguments = command.arguments;
  // A library has all its entry points compiled.
  if (!is_ray_tracing(source.stage)) {
    arguments.insert(arguments.end(), {"-E", source.entry});
  }
  if (source.route == Route::Dxil) {
    if (level != DebugLevel::None) {
      arguments.insert(arguments.end(), {"-Zi", "-Qembed_debug"});
    }
    return command;
  }
  if (level != DebugLevel::None) {
    arguments.emplace_back(level == DebugLevel::Full ? "-fspv-debug=vulkan" : "-fspv-debug=line");
  }
  // Naming any extension forbids all others.
  if (level == DebugLevel::Full && has_flag(source.options, "-fspv-extension=")) {
    arguments.emplace_back("-fspv-extension=SPV_KHR_non_semantic_info");
  }
  return command;
}

/// A library needs no entry point. It is neither optimised nor validated.
Command dxc_check(const Source& source, const fs::path& output) {
  Command command = dxc_generate(source, "lib_6_6", output);
  command.arguments.insert(command.arguments.end(), {"-fcgl", "-Vd"});
  return command;
}

Command dxc_list_files(const Source& source, const fs::path& output) {
  Command command = dxc_base_command(source, profile_for(source), output);
  command.arguments.insert(command.arguments.end(), {"-MF", dependency_path(output)});
  return command;
}

/// It prints the listing of the DXIL. Validation would hold that against the shader's own root
/// signature, which need not be the one in force.
Command dxc_reflect(const Source& source, const fs::path& output) {
  Source as_dxil = source;
  as_dxil.route = Route::Dxil;
  Command command = dxc_base_command(as_dxil, profile_for(source), output);
  std::vector<std::string>& arguments = command.arguments;
  // The source's own flags come later, and win.
  arguments.insert(arguments.begin(), {"-auto-binding-space", "0", "-Vd", "-no-warnings"});
  if (!is_ray_tracing(source.stage)) {
    arguments.insert(arguments.end(), {"-E", source.entry});
  }
  return command;
}

/// -Vi prints `Opening file [./name.h], stack top [0]`. -MF writes a file on each line, unescaped.
std::vector<std::string> dxc_files_read(const std::string& text, const fs::path& output) {
  constexpr std::string_view opening = "Opening file [";
  std::vector<std::string> files;
  for (const std::string& line : split_lines(text)) {
    if (const size_t at = line.find(opening); at != std::string::npos) {
      const std::string rest = line.substr(at + opening.size());
      files.push_back(rest.substr(0, rest.rfind("], ")));
    }
  }
  if (fs::exists(dependency_path(output))) {
    for (const std::string& line : split_lines(read_file(dependency_path(output)))) {
      files.push_back(line.substr(0, line.rfind(" \\")).erase(0, 1));
    }
  }
  return files;
}

Command dxc_preprocess(const Source& source, const fs::path& output) {
  Command command = dxc_base_command(source, profile_for(source), output);
  command.arguments.insert(command.arguments.end(), {"-P", "-Fi", output});
  return command;
}

/// They look like `file:3:10: error: message`, or lack the place.
std::vector<CompilerMessage> dxc_messages(const std::string& text) {
  constexpr std::array<std::pair<std::string_view, Severity>, 5> labels = {
      {{"fatal error: ", Severity::Error},
       {"error: ", Severity::Error},
       {"dxc failed : ", Severity::Error},
       {"warning: ", Severity::Warning},
       {"note: ", Severity::Note}}};
  std::vector<CompilerMessage> messages;
  for (const std::string& line : split_lines(text)) {
    for (const auto& [label, severity] : labels) {
      const size_t at = line.starts_with(label) ? 0 : line.find(": " + std::string(label));
      if (at == std::string::npos) {
        continue;
      }
      Diagnostic diagnostic{severity, line.substr(at + label.size() + (at == 0 ? 0 : 2))};
      read_place(std::string_view(line).substr(0, at), diagnostic);
      if (at == 0 || diagnostic.line != 0) {
        const bool is_missing_file = diagnostic.message.ends_with("' file not found");
        messages.push_back({std::move(diagnostic), is_missing_file});
        break;
      }
    }
  }
  return messages;
}

/// It prints `libdxcompiler.so: 1.9(5180-e3554182)(1.9.0.5180); libdxil.so: 1.9`.
std::string dxc_version() {
  const std::string line = version_line(require_dxc(), "--version");
  const std::string own = line.substr(0, line.find(';'));
  const size_t colon = own.find(": ");
  return "DXC " + (colon == std::string::npos ? own : own.substr(colon + 2));
}

}  // namespace

const CompilerDescription dxc_compiler = {
    .compiler = Compiler::Dxc,
    .title = "DXC",
    .find = find_dxc,
    .if_absent = "not installed, so Slang compiles HLSL; `shaderlens install dxc` gets it",
    .version = dxc_version,
    .compile = dxc_compile,
    .check = dxc_check,
    .preprocess = dxc_preprocess,
    .read_messages = dxc_messages,
    .files_read = dxc_files_read,
    .reflect = dxc_reflect,
    .read_registers = read_dxc_registers,
    .list_files = dxc_list_files};

}  // namespace shaderlens
