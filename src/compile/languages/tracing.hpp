// A source's SPIR-V as it would ship, with the place of each instruction.
#pragma once

#include "compile/compilers/compiler.hpp"
#include "compile/spirv/debug_info.hpp"
#include "model/provenance.hpp"

namespace shaderlens {

struct Traced {
  /// Its diagnostics say where the places fall short.
  Compiled compiled;
  spirv::DebugInfo places;
  Tracing tracing = Tracing::Off;
  /// Name and version.
  std::string compiler;
};

/// With `trace` false there are no places, and nothing is compiled with debug information.
/// Throws Error if the source does not compile.
Traced compile_and_trace(const Source& source, bool trace);

}  // namespace shaderlens
