// A captured pipeline with its SPIR-V and settings.
#pragma once

#include "base/temporary_folder.hpp"
#include "compile/spirv/module.hpp"
#include "features/capture/draw_state.hpp"

namespace shaderlens::capture {

struct LoadedStage {
  Stage stage = Stage::Vertex;
  std::string entry;
  /// That of its SPIR-V text, which no other stage has.
  std::string file;
  /// It has no violation. Constants that the settings cannot hold are its defaults.
  spirv::Module module;
};

struct LoadedPipeline {
  std::vector<LoadedStage> stages;
  Settings settings;
  std::vector<std::string> notes;
  /// Only for one event, with what a replay of it does not carry over.
  EventState draw;
  std::vector<std::string> caveats;
};

/// `drawn` is the dynamic state of one event; without it, that of the pipeline's first draw counts.
/// Throws Error if a module is missing or invalid.
LoadedPipeline load_pipeline(const Capture& capture, Index pipeline, const Tree& drawn = {});

void add_spirv_stage(const LoadedStage& stage, Revision& revision);

/// The revision `captured`.
Revision spirv_revision(const LoadedPipeline& pipeline);

/// For no target, and with no file of this machine.
Request confined_request(const Revision& revision, const TemporaryFolder& empty);

/// Throws Error if the capture lacks it.
std::string module_bytes(const CaptureContents& contents, const CapturedStage& stage);

/// Throws Error if the SPIR-V is invalid, or lacks the entry point.
spirv::Module read_valid_module(const std::string& bytes, Stage stage, const std::string& entry);

}  // namespace shaderlens::capture
