// A build on Direct3D's route has two forms of the same code. The drivers get Proton's. Scenes,
// counts and real devices get one in which each resource has a binding and a name.
#pragma once

#include "compile/direct3d/jobs.hpp"
#include "compile/spirv/raw_pins.hpp"
#include "model/targets.hpp"

namespace shaderlens {

struct TranslatedJob {
  /// With the translator's tags.
  Job tagged;
  direct3d::Layout layout;
  direct3d::CodeIndices codes;
  /// For each of the layout's stages; empty without pins.
  std::vector<spirv::PinnedLoads> pins;
  /// As in direct3d::Translation.
  unsigned guessed_wave_size = 0;
};

/// `options` with what Direct3D implies where they say nothing.
PipelineOptions with_direct3d_defaults(PipelineOptions options, const direct3d::Layout& layout);

/// Adds those defaults and the layout to the report's assumptions and state.
void state_layout(const direct3d::Layout& layout, const PipelineOptions& given, Report& report);

/// Finds the request's pins, and applies them to `named`.
void pin_translated(TranslatedJob& translated, direct3d::NamedJob& named, const Request& request,
                    Report& report);

Job proton_job_for(const TranslatedJob& translated, const Device& device, bool is_pinned);

}  // namespace shaderlens
