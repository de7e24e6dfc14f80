#include "compile/languages/compilers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <mutex>

#include "base/files.hpp"
#include "compile/languages/flags.hpp"
#include "compile/languages/glsl_dialect.hpp"
#include "compile/languages/shadertoy.hpp"
#include "compile/languages/tokens.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

const Frontend& frontend_of(Compiler compiler) {
  if (compiler == Compiler::Dxc) {
    return dxc_frontend;
  }
  return compiler == Compiler::Slang ? slang_frontend : glslang_frontend;
}

struct Product {
  std::string bytes;
  std::vector<Diagnostic> diagnostics;
};

/// Runs the compiler in the source's folder, and gives what it wrote to `output` or printed.
Product run_compiler(const Source& source, Command command, const fs::path& output) {
  command.folder = source.files->main_path().parent_path();
  command.time_limit = source.time_limit;
  const Completion completion = frontend_of(source.compiler).run(command);
  const std::string name(name_of(source.compiler));
  if (!completion.exit_status) {
    throw Error(Status::ToolFailed, name + " " + completion.termination, source.path);
  }
  const std::string messages = decode_text(completion.output + completion.errors);
  Product product;
  for (Diagnostic& diagnostic : frontend_of(source.compiler).read_messages(messages)) {
    diagnostic.file = display_path(source, diagnostic.file);
    source.files->explain(diagnostic);
    if (std::ranges::count(product.diagnostics, diagnostic) == 0) {
      product.diagnostics.push_back(std::move(diagnostic));
    }
  }
  if (completion.exit_status == 0) {
    product.bytes = fs::exists(output) ? read_file(output) : completion.output;
    return product;
  }
  if (std::ranges::count(product.diagnostics, Severity::Error, &Diagnostic::severity) == 0) {
    const std::vector<std::string> lines = split_lines(messages);
    throw Error(Status::ToolFailed,
                fmt::format("{} failed with status {}: {}", name, *completion.exit_status,
                            lines.empty() ? "it printed nothing" : lines.front()),
                source.path);
  }
  throw Error(Status::InputFailed, product.diagnostics);
}

Compiled compile_as_written(const Source& source, DebugLevel level) {
  const TemporaryFolder folder;
  const fs::path output = folder.path() / "shader.spv";
  Product product =
      run_compiler(source, frontend_of(source.compiler).compile(source, level, output), output);
  const std::string name(name_of(source.compiler));
  if (!spirv::is_binary(product.bytes)) {
    throw Error(Status::ToolFailed, name + " wrote no SPIR-V", source.path);
  }
  Compiled compiled{spirv::parse(product.bytes, source.path), std::move(product.diagnostics)};
  if (const std::optional<std::string> violation = spirv::find_violation(compiled.module)) {
    throw Error(Status::InputFailed, name + " made invalid SPIR-V of this: " + *violation,
                source.path);
  }
  if (const auto complete = frontend_of(source.compiler).complete) {
    complete(output, compiled.module);
  }
  return compiled;
}

/// Vulkan's rules come first, since a shader that meets them is most likely meant for them.
Compiled compile_glsl(const Source& source, DebugLevel level) {
  const OpenGlDialect dialect = adapt_opengl_dialect(source);
  if (!dialect.is_certain) {
    try {
      return compile_as_written(source, level);
    } catch (const Error& error) {
      if (error.status() != Status::InputFailed) {
        throw;
      }
    }
  }
  Compiled compiled = compile_as_written(dialect.source, level);
  compiled.matching = dialect.places_varyings ? Matching::Location : Matching::Name;
  compiled.assumptions.push_back({fs::path(source.path).filename(), dialect.description});
  return compiled;
}

/// HLSL 2021 took away `?:`, `&&` and `||` on vectors, which much older code has.
Compiled compile_hlsl(const Source& source, DebugLevel level) {
  try {
    return compile_as_written(source, level);
  } catch (const Error& error) {
    if (source.compiler != Compiler::Dxc || has_flag(source.options, "-HV") ||
        std::string_view(error.what()).find("for non-scalar types use") == std::string_view::npos) {
      throw;
    }
  }
  Source older = source;
  older.options.flags.insert(older.options.flags.end(), {"-HV", "2018"});
  Compiled compiled = compile_as_written(older, level);
  compiled.diagnostics.push_back(
      {Severity::Note, "this is not HLSL 2021, so it was compiled with -HV 2018", source.path});
  return compiled;
}

/// Slang drops a macro with parameters that comes on its command line.
bool needs_directive(const Source& source, const std::string& define) {
  return source.compiler == Compiler::Slang && define.find('(') < define.find('=');
}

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

Compiled compile(const Source& source, DebugLevel level) {
  if (source.language == Language::Spirv) {
    return {.module = source.module};
  }
  if (source.shadertoy) {
    return compile_as_written(
        adapt_opengl_dialect(wrap_shadertoy(source, *source.shadertoy)).source, level);
  }
  if (source.language == Language::Glsl) {
    return compile_glsl(source, level);
  }
  Compiled compiled = compile_hlsl(source, level);
  if (after(tokenize(source.text), {"vk", ":", ":", "location"}).empty()) {
    compiled.matching = Matching::Semantic;
  }
  return compiled;
}

bool is_indifferent_to_debug_level(const Source& source) {
  const std::vector<std::string> flags = flags_for(source.compiler, source.options.flags).words;
  const auto optimises = [](const std::string& flag) { return flag == "-O" || flag == "-Os"; };
  return source.language == Language::Spirv ||
         (source.language == Language::Glsl && std::ranges::none_of(flags, optimises));
}

std::string preprocess(const Source& source) {
  const TemporaryFolder folder;
  const fs::path output = folder.path() / "expanded";
  return run_compiler(source, frontend_of(source.compiler).preprocess(source, output), output)
      .bytes;
}

std::string compiler_version(Compiler compiler) {
  return frontend_of(compiler).version();
}

std::string display_path(const Source& source, const std::string& reported) {
  if (source.shadertoy && reported == common_file_name) {
    return source.shadertoy->common_path;
  }
  const bool is_piped = reported == "stdin" && source.compiler == Compiler::Glslang;
  if (reported.empty() || is_piped) {
    return source.path;
  }
  const StagedFiles& files = *source.files;
  const std::optional<fs::path> path = files.original_of(reported);
  if (!path) {
    return reported;
  }
  if (*path == files.tree().files.front().path) {
    return source.path;
  }
  return fs::path(source.path).is_absolute() ? path->string() : files.access().relative(*path);
}

fs::path readable_path(const Source& source, const fs::path& output) {
  const fs::path& own = source.files->main_path();
  std::string directives;
  for (const std::string& define : source.options.defines) {
    if (needs_directive(source, define)) {
      const size_t sign = define.find('=');
      directives += fmt::format("#define {} {}\n", define.substr(0, sign),
                                sign == std::string::npos ? "1" : define.substr(sign + 1));
    }
  }
  if (!source.is_recoded && directives.empty()) {
    return own;
  }
  fs::path copy = output.parent_path() / own.filename();
  write_file(copy, fmt::format("{}#line 1 {:?}\n{}", directives, own.string(), source.text));
  return copy;
}

std::vector<std::string> preprocessor_arguments(const Source& source) {
  std::vector<std::string> arguments;
  arguments.reserve(source.options.defines.size() + source.options.include_folders.size());
  for (const std::string& define : source.options.defines) {
    if (needs_directive(source, define)) {
      continue;
    }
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

std::string version_line(const fs::path& program, const std::string& argument) {
  static std::mutex mutex;
  static std::map<std::pair<fs::path, fs::file_time_type>, std::string> known;
  std::error_code ignored;
  const std::scoped_lock lock(mutex);
  std::string& version = known[{program, fs::last_write_time(program, ignored)}];
  if (!version.empty()) {
    return version;
  }
  const Completion completion = run({.program = program, .arguments = {argument}});
  const std::vector<std::string> lines =
      split_lines(decode_text(completion.output + completion.errors));
  if (completion.exit_status != 0 || lines.empty()) {
    throw Error(Status::ToolFailed,
                fmt::format("{} does not run: {}", program.string(),
                            lines.empty() ? completion.termination : lines.front()));
  }
  return version = lines.front();
}

void read_place(std::string_view place, Diagnostic& diagnostic) {
  const std::optional<unsigned> last = take_number(place);
  const std::optional<unsigned> before = last ? take_number(place) : std::nullopt;
  diagnostic.file = place;
  diagnostic.line = before.value_or(last.value_or(0));
  diagnostic.column = diagnostic.line == 0 ? 0 : std::max(before ? last.value_or(1) : 1, 1U);
}

}  // namespace shaderlens
