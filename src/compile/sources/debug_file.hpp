// The PDB of a container that has no debug information of its own.
#pragma once

#include "compile/sources/file_access.hpp"

namespace shaderlens {

/// It lies beside the container, under the name that the container gives, or under its own name
/// with
/// `.pdb` for or after the extension. Letter case does not matter.
std::optional<std::filesystem::path> find_debug_file(const std::filesystem::path& path,
                                                     std::string_view bytes,
                                                     const FileAccess& access);

}  // namespace shaderlens
