// A captured pipeline with its SPIR-V and settings.
#pragma once

#include "compile/spirv/module.hpp"
#include "features/capture/contents.hpp"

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
};

/// Throws Error if a module is missing or invalid.
LoadedPipeline load_pipeline(const Capture& capture, Index pipeline);

/// Throws Error if the SPIR-V is invalid, or lacks the entry point.
spirv::Module read_valid_module(const std::string& bytes, Stage stage, const std::string& entry);

}  // namespace shaderlens::capture
