// What the compilers' command lines and output have in common.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "compile/sources/shader_source.hpp"

namespace shaderlens {

/// A file that holds `prelude` and the source's text: the staged one, or a copy beside `output`.
std::filesystem::path readable_path(const Source& source, const std::filesystem::path& output,
                                    const std::string& prelude = {});

/// -D for each of `defines`, and the source's -I. Folders are absolute.
std::vector<std::string> preprocessor_arguments(const Source& source,
                                                const std::vector<std::string>& defines);

/// The first line that a run of `program` printed. Throws Error if it failed or printed none.
std::string first_line_of(const std::filesystem::path& program, const Completion& completion);

/// The first line that `program` prints when asked for its version with `argument`. It is
/// asked once, unless its file changes.
std::string version_line(const std::filesystem::path& program, const std::string& argument);

/// Takes `:LINE` or `:LINE:COLUMN` off the end of `place`, and the rest as the file.
void read_place(std::string_view place, Diagnostic& diagnostic);

/// Where a command that writes `output` is to list the files that it read.
std::filesystem::path dependency_path(const std::filesystem::path& output);

/// The prerequisites of the rule for Make that is there; none if there is no such file.
std::vector<std::string> read_dependencies(const std::filesystem::path& output);

/// The folder and the arguments, each ended by a zero byte, for a warm compiler.
std::string as_job(const Command& command);

}  // namespace shaderlens
