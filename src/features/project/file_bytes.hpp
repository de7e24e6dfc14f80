// Between the bytes of a project's files and their texts.
#pragma once

#include "shaderlens/project.hpp"

namespace shaderlens {

/// Whether the bytes are Direct3D bytecode or a PDB.
bool is_binary_file(const std::string& bytes);

/// Throws Error about `path` if they are neither that nor text.
ProjectFile file_of(const std::string& name, const std::string& bytes, const std::string& path);

/// What is to be written in the place of `old`, which may be just that.
std::string stored_bytes(const ProjectFile& file, const std::optional<std::string>& old);

/// What a compiler is to read. Throws Error if a binary file's text is not hexadecimal.
std::string bytes_of(const ProjectFile& file);

}  // namespace shaderlens
