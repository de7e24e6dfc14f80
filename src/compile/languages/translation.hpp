// Direct3D's route: from bytecode, or from HLSL through DXIL, to SPIR-V as Proton makes it. The
// stages of a pipeline take it together, since they share a root signature.
#pragma once

#include "compile/direct3d/placement.hpp"
#include "compile/languages/tracing.hpp"

namespace shaderlens {

struct TranslatedPipeline {
  /// One for each source. The modules have the translator's tags for sets and bindings.
  std::vector<Traced> traced;
  direct3d::Layout layout;
  /// For each of the layout's stages, the index of its source.
  std::vector<size_t> sources;
  /// As in direct3d::Translation.
  std::vector<unsigned> wave_size;
  unsigned guessed_wave_size = 0;
  /// Such as `HLSL > DXIL > dxil-spirv`.
  std::string route;
};

bool takes_direct3d_route(const Source& source);

/// Throws Error unless all the sources take that route, compile and can be translated.
TranslatedPipeline translate_pipeline(const std::vector<Source>& sources, const Request& request);

}  // namespace shaderlens
