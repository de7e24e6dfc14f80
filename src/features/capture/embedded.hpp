// The source and compile options that a module's debug information holds.
#pragma once

#include "features/capture/loaded.hpp"

namespace shaderlens::capture {

struct EmbeddedSource {
  /// Their names are plain relative paths, whatever the module called them, and their `#include`
  /// lines lead to one another.
  std::vector<ProjectFile> files;
  ProjectStage stage;
  std::optional<Compiler> compiler;
};

/// Empty if the module lacks the text of its main file, or that is in a language that we lack.
std::optional<EmbeddedSource> find_embedded_source(const LoadedStage& stage);

}  // namespace shaderlens::capture
