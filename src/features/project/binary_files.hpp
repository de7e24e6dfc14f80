// A project's files that cannot be edited.
#pragma once

#include "shaderlens/project.hpp"

namespace shaderlens {

/// Whether the bytes are Direct3D bytecode or a PDB.
bool is_binary_file(const std::string& bytes);

ProjectFile as_binary_file(const std::string& name, const std::string& bytes);

/// What a compiler is to read. Throws Error if a binary file's text is not hexadecimal.
std::string bytes_of(const ProjectFile& file);

}  // namespace shaderlens
