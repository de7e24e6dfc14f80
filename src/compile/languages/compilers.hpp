// The front-end compilers, each run as a child process.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "compile/languages/source.hpp"
#include "compile/pipeline/pipeline.hpp"

namespace shaderlens {

enum class DebugLevel : uint8_t {
  None,
  /// The innermost line of each instruction.
  Lines,
  /// Lines, functions, and the calls that were inlined.
  Full,
};

struct Compiled {
  spirv::Module module;
  /// Warnings and notes.
  std::vector<Diagnostic> diagnostics;
  Matching matching = Matching::Location;
  std::vector<Assumption> assumptions;
};

/// Gives a module without violations. Throws Error with the compiler's messages if it fails.
Compiled compile(const Source& source, DebugLevel level);

/// Whether the debug level can make no difference to the code, because nothing optimises it.
bool is_indifferent_to_debug_level(const Source& source);

/// The text with its includes and macros expanded. Throws Error if the compiler cannot do that.
std::string preprocess(const Source& source);

/// Slang gives a statement that starts with a macro the line of its definition, or none. This is
/// the same source as glslang's preprocessor leaves it, with every line in place; empty if it has
/// no macros. Throws Error if that preprocessor fails.
std::optional<Source> with_macros_expanded(const Source& source);

/// Such as `glslang 16.6.0`. Throws Error if the compiler does not run.
std::string compiler_version(Compiler compiler);

/// $SHADERLENS_DXC, else the one on PATH, in the Vulkan SDK, or from `shaderlens install dxc`.
/// A setting of `none` gives nothing; one that names no program throws Error.
std::optional<std::filesystem::path> find_dxc();

/// The name to show for a file that the compiler or its debug information calls `reported`:
/// the user's own spelling for the input, and a path of the same kind for what it includes.
std::string display_path(const Source& source, const std::string& reported);

/// What differs between compilers. The commands write their result to `output`.
struct Frontend {
  Command (*compile)(const Source& source, DebugLevel level, const std::filesystem::path& output);
  /// This one may print its result instead.
  Command (*preprocess)(const Source& source, const std::filesystem::path& output);
  /// File names stay as the compiler printed them.
  std::vector<Diagnostic> (*read_messages)(const std::string& text);
  std::string (*version)();
  Completion (*run)(const Command& command) = shaderlens::run;
  /// Adds to the module what the compiler wrote elsewhere. May be null.
  void (*complete)(const std::filesystem::path& output, spirv::Module& module) = nullptr;
};

extern const Frontend dxc_frontend;
extern const Frontend slang_frontend;
extern const Frontend glslang_frontend;

/// A file that holds the source's text: the staged one, or else a copy beside `output`.
std::filesystem::path readable_path(const Source& source, const std::filesystem::path& output);

/// -D and -I arguments, which all three spell alike. Folders are absolute.
std::vector<std::string> preprocessor_arguments(const Source& source);

/// The first line that `program` prints when asked for its version with `argument`. It is
/// asked once, unless its file changes.
std::string version_line(const std::filesystem::path& program, const std::string& argument);

/// Takes `:LINE` or `:LINE:COLUMN` off the end of `place`, and the rest as the file.
void read_place(std::string_view place, Diagnostic& diagnostic);

}  // namespace shaderlens
