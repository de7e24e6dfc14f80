// Unreal Engine's shader debug dumps: a preprocessed shader, with how to compile it in a batch file
// beside it, or in its last lines.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compile/sources/file_access.hpp"

namespace shaderlens {

/// How Unreal compiled the shader.
struct UnrealDump {
  /// The batch file that says so. Empty if the shader's last lines do.
  std::filesystem::path script;
  std::string entry;
  std::string profile;
  std::vector<std::string> defines;
  /// Only such as data/compiler_flags.json has, and none that names a file.
  std::vector<std::string> flags;
  /// The batch file's other arguments, but for those of output.
  std::vector<std::string> left_out;
};

/// Whether its name is that of a Windows batch file.
bool is_batch_file(const std::string& path);

/// The shader that the batch file compiles, which must be beside it, spelled like `path`. Throws
/// Error if there is none.
std::string shader_of_script(const std::string& path, const FileAccess& access);

/// Nothing if the shader at `path` is no dump. `script` is the batch file to follow; if it is
/// empty, one is looked for. Throws Error if that file's line is incomplete.
std::optional<UnrealDump> read_unreal_dump(const std::filesystem::path& path,
                                           const std::string& text, const std::string& script,
                                           const FileAccess& access);

/// The input with the dump's entry point and profile, where it has not said otherwise.
Input as_dumped(Input input, const UnrealDump& dump);

/// Whether a search for shaders should take this batch file, because the shader that it compiles
/// has no extension to be found by.
bool stands_for_dump(const std::filesystem::path& path);

/// Whether it is one of the earlier forms of a shader that Unreal leaves beside the final one.
bool is_draft_of_dump(const std::filesystem::path& path);

}  // namespace shaderlens
