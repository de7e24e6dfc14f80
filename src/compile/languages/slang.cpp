// Slang, for its own language and as the bundled HLSL compiler.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "base/files.hpp"
#include "base/service.hpp"
#include "base/tools.hpp"
#include "compile/languages/compilers.hpp"
#include "compile/languages/flags.hpp"
#include "compile/languages/semantics.hpp"
#include "compile/languages/tokens.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

/// Defines `from`, and its vectors and matrices, as those of `to`.
void alias_type(const std::string& from, const std::string& to, std::vector<std::string>& defines) {
  defines.push_back(fmt::format("-D{}={}", from, to));
  for (int rows = 1; rows <= 4; ++rows) {
    defines.push_back(fmt::format("-D{0}{2}={1}{2}", from, to, rows));
    for (int columns = 2; columns <= 4 && rows > 1; ++columns) {
      defines.push_back(fmt::format("-D{0}{2}x{3}={1}{2}x{3}", from, to, rows, columns));
    }
  }
}

/// Slang's `half` always has 16 bits, and it lacks the minimum-precision types. These give HLSL
/// the widths that DXC would.
std::vector<std::string> hlsl_defines(const Source& source) {
  const bool narrow = has_flag(source.options, "-enable-16bit-types");
  std::vector<std::string> defines;
  defines.emplace_back("-D__spirv__=1");
  if (narrow) {
    defines.emplace_back("-D__HLSL_ENABLE_16_BIT=1");
  } else {
    alias_type("half", "float", defines);
  }
  alias_type("min16float", narrow || source.options.relaxed_as_half ? "float16_t" : "float",
             defines);
  alias_type("min10float", narrow ? "half" : "float", defines);
  alias_type("min16int", narrow ? "int16_t" : "int", defines);
  alias_type("min12int", narrow ? "int16_t" : "int", defines);
  alias_type("min16uint", narrow ? "uint16_t" : "uint", defines);
  return defines;
}

/// Its arguments go to a warm worker, which does with them what slangc would.
Completion slang_run(const Command& command) {
  std::string job = command.folder.string() + '\0';
  for (const std::string& argument : command.arguments) {
    job += argument + '\0';
  }
  return run_warm({.program = tool_path("shaderlens-worker"),
                   .arguments = {"--slang", tool_path("slang/libslang-compiler.so")},
                   .input = job,
                   .folder = "/",
                   .time_limit = command.time_limit});
}

Command slang_base_command(const Source& source, const fs::path& output) {
  Command command;
  std::vector<std::string>& arguments = command.arguments;
  if (source.language == Language::Hlsl) {
    arguments = hlsl_defines(source);
  }
  const std::vector<std::string> own = preprocessor_arguments(source);
  arguments.insert(arguments.end(), own.begin(), own.end());
  // The two warnings are about registers that overlap in Vulkan, which the pipeline sorts out.
  arguments.insert(arguments.end(),
                   {"-enable-machine-readable-diagnostics", "-warnings-disable", "39001,39029",
                    "-lang", std::string(name_of(source.language)), readable_path(source, output)});
  return command;
}

fs::path reflection_path(const fs::path& output) {
  return output.string() + ".json";
}

void complete(const fs::path& output, spirv::Module& module) {
  if (fs::exists(reflection_path(output))) {
    add_semantics(read_file(reflection_path(output)), module);
  }
}

std::string slang_stage_name(Stage stage) {
  if (stage == Stage::RayGeneration) {
    return "raygeneration";
  }
  return std::string(stage == Stage::Task ? "amplification" : name_of(stage));
}

Command slang_compile(const Source& source, DebugLevel level, const fs::path& output) {
  Command command = slang_base_command(source, output);
  std::vector<std::string>& arguments = command.arguments;
  arguments.insert(arguments.end(),
                   {"-target", "spirv", "-reflection-json", reflection_path(output), "-entry",
                    source.entry, "-stage", slang_stage_name(source.stage), "-o", output});
  const std::vector<std::string> flags = flags_for(Compiler::Slang, source.options.flags).words;
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  if (level != DebugLevel::None) {
    arguments.emplace_back(level == DebugLevel::Full ? "-g2" : "-g1");
  }
  return command;
}

Command slang_preprocess(const Source& source, const fs::path& output) {
  Command command = slang_base_command(source, output);
  command.arguments.emplace_back("-E");
  return command;
}

std::vector<std::string> split_fields(const std::string& line) {
  std::vector<std::string> fields;
  std::istringstream stream(line);
  for (std::string field; std::getline(stream, field, '\t');) {
    fields.push_back(field);
  }
  return fields;
}

/// Each line has code, kind, file, line, column, end line, end column and text, between tabs.
/// A `span` line words the message before it more fully. Mistakes in the command line come
/// earlier, as `error[E00017]: text`.
std::vector<Diagnostic> slang_messages(const std::string& text) {
  std::vector<Diagnostic> diagnostics;
  bool has_detail = true;
  for (const std::string& line : split_lines(text)) {
    const std::vector<std::string> fields = split_fields(line);
    if (line.starts_with("error[")) {
      diagnostics.push_back({.message = line.substr(line.find(' ') + 1)});
    }
    if (fields.size() < 8) {
      continue;
    }
    const std::string& kind = fields[1];
    if (kind.ends_with("span")) {
      if (!std::exchange(has_detail, true)) {
        std::string& message = diagnostics.back().message;
        message =
            fields[7].starts_with(message) ? fields[7] : fmt::format("{}: {}", message, fields[7]);
      }
      continue;
    }
    const Severity mild = kind == "warning" ? Severity::Warning : Severity::Note;
    Diagnostic& diagnostic =
        diagnostics.emplace_back(kind.ends_with("error") ? Severity::Error : mild, fields[7]);
    read_place(fmt::format("{}:{}:{}", fields[2], fields[3], fields[4]), diagnostic);
    has_detail = false;
  }
  return diagnostics;
}

/// Its library's name has it. Asking slangc takes longer than compiling a shader.
std::string slang_version() {
  constexpr std::string_view start = "libslang-compiler.so.0.";
  std::error_code ignored;
  const std::string name =
      fs::canonical(tool_path("slang/libslang-compiler.so"), ignored).filename();
  return "Slang " + (name.starts_with(start) ? name.substr(start.size())
                                             : version_line(tool_path("slang/slangc"), "-v"));
}

}  // namespace

std::optional<Source> with_macros_expanded(const Source& source) {
  const std::vector<Token> tokens = tokenize(source.text);
  const auto may_be_macro = [](const Token& token) {
    return token.text == "define" || token.text == "include" || token.text.starts_with("half") ||
           token.text.starts_with("min1");
  };
  // glslang, which is to expand them, knows no `#pragma once`, and would go round a cycle for ever.
  if (source.files->tree().has_cycle ||
      (source.options.defines.empty() && std::ranges::none_of(tokens, may_be_macro))) {
    return std::nullopt;
  }
  Source expanded = source;
  Source piped = source;
  piped.compiler = Compiler::Glslang;
  piped.language = Language::Hlsl;
  for (const std::string& define :
       source.language == Language::Hlsl ? hlsl_defines(source) : std::vector<std::string>()) {
    piped.options.defines.push_back(define.substr(2));
  }
  expanded.text.clear();
  for (std::string line : split_lines(preprocess(piped))) {
    const size_t quote = line.find('"');
    if (line.starts_with("#line ") && quote != std::string::npos) {
      const std::string file = line.substr(quote + 1, line.rfind('"') - quote - 1);
      const fs::path& own = source.files->main_path();
      const fs::path beside = (own.parent_path() / file).lexically_normal();
      if (file == "stdin" || fs::exists(beside)) {
        line =
            fmt::format("{}{:?}", line.substr(0, quote), (file == "stdin" ? own : beside).string());
      }
    }
    expanded.text += line + "\n";
  }
  expanded.is_recoded = true;
  expanded.options.defines.clear();
  return expanded;
}

const Frontend slang_frontend = {slang_compile, slang_preprocess, slang_messages,
                                 slang_version, slang_run,        complete};

}  // namespace shaderlens
