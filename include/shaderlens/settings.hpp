// How a pipeline is compiled and costed, apart from which files it has.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shaderlens/request.hpp"

namespace shaderlens {

/// How a pipeline is compiled and costed, as projects and manifests store it.
struct Settings {
  /// The default if empty.
  std::vector<std::string> targets;
  std::optional<Compiler> compiler;
  /// From the folder of the project or manifest.
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;
  /// As on a compiler's command line.
  std::vector<std::string> flags;
  std::optional<unsigned> wave_size;
  std::vector<Setting> constants;
  std::vector<Setting> pins;
  std::vector<Setting> channels;
  /// As add_trips() takes them.
  std::vector<std::string> trips;
  bool relaxed_as_half = false;
  PipelineOptions state;
};

/// Adds the settings to `request`. What that has set already comes first, but for its targets.
/// Relative include folders start at `folder`.
void apply_settings(const Settings& settings, const std::string& folder, Request& request);

}  // namespace shaderlens
