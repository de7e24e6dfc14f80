// Runs the translator, which is built on first use, in a child process.
#pragma once

#include <chrono>

#include "compile/direct3d/protocol.hpp"

namespace shaderlens::direct3d {

/// Bytecode, with what the translator says of it.
struct Bytecode {
  /// What messages call it.
  std::string file;
  std::string bytes;
  /// Its PDB, or another build of it that has debug information. Empty for none.
  std::string debug_file;
  Description description;
};

/// Whether the bytes are a container or Direct3D 9 bytecode.
bool is_bytecode(std::string_view bytes);

bool is_translator_built();

/// Such as `dxil-spirv 2.72.1`.
std::string translator_name(bool is_direct3d12);

// These throw Error about the file if it is damaged, holds no shader, or cannot be translated.

Description describe(const Bytecode& bytecode, std::chrono::seconds time_limit);

Translation translate(const Bytecode& bytecode, const Plan& plan, std::chrono::seconds time_limit);

}  // namespace shaderlens::direct3d
