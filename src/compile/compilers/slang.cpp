// Slang, for its own language and as the bundled HLSL compiler.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "base/files.hpp"
#include "base/service.hpp"
#include "base/tools.hpp"
#include "compile/compilers/compiler.hpp"
#include "compile/compilers/flags.hpp"
#include "compile/compilers/invocation.hpp"
#include "compile/compilers/patch_constants.hpp"
#include "compile/compilers/registers.hpp"
#include "compile/compilers/semantics.hpp"
#include "compile/compilers/slang_repairs.hpp"
#include "compile/hlsl/predefined.hpp"
#include "compile/sources/tokens.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

/// Its arguments go to a warm worker, which does with them what slangc would.
Completion slang_run(const Command& command) {
  return run_warm({.program = tool_path("shaderlens-worker"),
                   .arguments = {"--slang", tool_path("slang/libslang-compiler.so")},
                   .input = as_job(command),
                   .folder = "/",
                   .time_limit = command.time_limit});
}

/// Slang takes the rest of the file for the comment, where other compilers give an error.
void refuse_unclosed_comment(const Source& source) {
  const std::string& text = source.files->tree().files.front().text;
  if (const std::optional<size_t> at = find_unclosed_comment(text)) {
    const std::string_view before = std::string_view(text).substr(0, *at);
    Diagnostic error{Severity::Error, "this comment is never closed", source.path,
                     static_cast<unsigned>(std::ranges::count(before, '\n')) + 1,
                     static_cast<unsigned>(before.size() - before.rfind('\n'))};
    place_in_lines(split_lines(text), ColumnUnit::Bytes, error);
    throw Error(Status::InputFailed, {error});
  }
}

Command slang_base_command(const Source& source, const fs::path& output) {
  refuse_unclosed_comment(source);
  Command command;
  std::vector<std::string>& arguments = command.arguments;
  if (source.language == Language::Hlsl) {
    // A global variable is a uniform in HLSL, a position may have another name than SV_Position,
    // and arguments that lowering converts only seem to be the same variable.
    arguments = {"-warnings-disable", "39019,38052,30051"};
    for (const std::string& macro : hlsl::predefined_macros(source)) {
      const std::string_view name = std::string_view(macro).substr(0, macro.find('='));
      const auto is_own = [&](const std::string& define) { return define.starts_with(name); };
      if (std::ranges::none_of(source.options.defines, is_own)) {
        arguments.push_back("-D" + macro);
      }
    }
  }
  // Slang drops a macro with parameters that comes on its command line.
  std::vector<std::string> defines;
  std::string directives;
  for (const std::string& define : source.options.defines) {
    const size_t sign = define.find('=');
    if (define.find('(') < sign) {
      directives += fmt::format("#define {} {}\n", define.substr(0, sign),
                                sign == std::string::npos ? "1" : define.substr(sign + 1));
    } else {
      defines.push_back(define);
    }
  }
  const std::vector<std::string> own = preprocessor_arguments(source, defines);
  arguments.insert(arguments.end(), own.begin(), own.end());
  // The two warnings are about registers that overlap in Vulkan, which the pipeline sorts out.
  arguments.insert(arguments.end(), {"-enable-machine-readable-diagnostics", "-warnings-disable",
                                     "39001,39029", "-lang", std::string(name_of(source.language)),
                                     readable_path(source, output, directives)});
  return command;
}

fs::path reflection_path(const fs::path& output) {
  return output.string() + ".json";
}

void complete_slang_module(const fs::path& output, spirv::Module& module) {
  repair_slang_module(module);
  if (fs::exists(reflection_path(output))) {
    const std::string reflection = read_file(reflection_path(output));
    add_semantics(reflection, module);
    place_patch_constants(reflection, module);
  }
}

std::string slang_stage_name(Stage stage) {
  if (stage == Stage::RayGeneration) {
    return "raygeneration";
  }
  return std::string(stage == Stage::Task ? "amplification" : name_of(stage));
}

/// Only -depfile lists every file, and only -output-includes lists any when the compile fails.
Command slang_command(const Source& source, const fs::path& output, std::vector<std::string> own) {
  Command command = slang_base_command(source, output);
  std::ranges::move(own, std::back_inserter(command.arguments));
  std::ranges::copy(flags_for(Compiler::Slang, source.options.flags, source.route).words,
                    std::back_inserter(command.arguments));
  command.arguments.emplace_back("-output-includes");
  return command;
}

Command slang_compile(const Source& source, DebugLevel level, const fs::path& output) {
  Command command = slang_command(source, output,
                                  {"-target", "spirv", "-reflection-json", reflection_path(output),
                                   "-entry", source.entry, "-stage", slang_stage_name(source.stage),
                                   "-o", output, "-depfile", dependency_path(output)});
  if (level != DebugLevel::None) {
    command.arguments.emplace_back(level == DebugLevel::Full ? "-g2" : "-g1");
  }
  return command;
}

Command slang_check(const Source& source, const fs::path& output) {
  return slang_command(source, output, {"-no-codegen"});
}

Command slang_reflect(const Source& source, const fs::path& output) {
  Source filled = source;
  filled.text += slang_register_fillers;
  filled.is_recoded = true;
  // That leaves out the flags that shift bindings.
  filled.route = Route::Dxil;
  return slang_command(filled, output,
                       {"-target", "hlsl", "-no-codegen", "-reflection-json", output, "-entry",
                        source.entry, "-stage", slang_stage_name(source.stage)});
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

/// The file that a line of -output-includes names, as `include   'name.h'` in a note with no code.
std::optional<std::string> listed_file(const std::string& line) {
  const size_t quote = line.find('\'');
  if (!line.starts_with("E\tnote\t\t0\t0\t0\t0\tinclude ") || quote == std::string::npos) {
    return std::nullopt;
  }
  return line.substr(quote + 1, line.size() - quote - 2);
}

std::vector<std::string> slang_files_read(const std::string& text, const fs::path& output) {
  std::vector<std::string> files = read_dependencies(output);
  for (const std::string& line : split_lines(text)) {
    if (std::optional<std::string> file = listed_file(line)) {
      files.push_back(*std::move(file));
    }
  }
  return files;
}

/// Each line has code, kind, file, line, column, end line, end column and text, between tabs.
/// A `span` line words the message before it more fully. Mistakes in the command line come
/// earlier, as `error[E00017]: text`.
std::vector<CompilerMessage> slang_messages(const std::string& text) {
  std::vector<CompilerMessage> messages;
  bool has_detail = true;
  for (const std::string& line : split_lines(text)) {
    const std::vector<std::string> fields = split_fields(line);
    if (line.starts_with("error[")) {
      messages.push_back({{.message = line.substr(line.find(' ') + 1)}});
    }
    if (fields.size() < 8 || listed_file(line)) {
      continue;
    }
    const std::string& kind = fields[1];
    if (kind.ends_with("span")) {
      if (!std::exchange(has_detail, true)) {
        std::string& message = messages.back().diagnostic.message;
        message =
            fields[7].starts_with(message) ? fields[7] : fmt::format("{}: {}", message, fields[7]);
      }
      continue;
    }
    const Severity mild = kind == "warning" ? Severity::Warning : Severity::Note;
    Diagnostic diagnostic{kind.ends_with("error") ? Severity::Error : mild, fields[7]};
    read_place(fmt::format("{}:{}:{}", fields[2], fields[3], fields[4]), diagnostic);
    messages.push_back({std::move(diagnostic), fields[0] == "E15300" || fields[0] == "E00001"});
    has_detail = false;
  }
  return messages;
}

std::optional<fs::path> find_slang() {
  return tool_path("slang/libslang-compiler.so");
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

/// Slang gives a statement that starts with a macro the line of its definition, or none. This is
/// the same source as glslang's preprocessor leaves it, with every line in place. HLSL reaches
/// Slang with its macros expanded already.
std::optional<Source> with_macros_expanded(const Source& source) {
  const std::vector<Token> tokens = tokenize(source.text);
  const auto may_be_macro = [](const Token& token) {
    return token.text == "define" || token.text == "include";
  };
  // glslang, which is to expand them, knows no `#pragma once`, and would go round a cycle for ever.
  if (source.language == Language::Hlsl || source.files->tree().has_cycle ||
      (source.options.defines.empty() && std::ranges::none_of(tokens, may_be_macro))) {
    return std::nullopt;
  }
  Source expanded = source;
  Source piped = source;
  piped.compiler = Compiler::Glslang;
  piped.language = Language::Hlsl;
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

}  // namespace

const CompilerDescription slang_compiler = {
    .compiler = Compiler::Slang,
    .title = "Slang",
    .find = find_slang,
    .version = slang_version,
    .compile = slang_compile,
    .check = slang_check,
    .preprocess = slang_preprocess,
    .run = slang_run,
    .read_messages = slang_messages,
    .column_unit = ColumnUnit::Characters,
    .files_read = slang_files_read,
    .reflect = slang_reflect,
    .read_registers = read_slang_registers,
    .try_running = [] { version_line(tool_path("slang/slangc"), "-v"); },
    .complete = complete_slang_module,
    .for_debugging = with_macros_expanded};

}  // namespace shaderlens
