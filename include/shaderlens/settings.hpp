// How a pipeline is compiled and costed, apart from which files it has.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shaderlens/request.hpp"

namespace shaderlens {

/// What a command line, an entry of a manifest, a manifest or a project says. Each field may be
/// left unset.
struct Settings {
  /// Cards, card files or targets; the default if empty.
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
  Defaulted<bool> relaxed_as_half;
  PipelineOptions state;
  Workload workload;
  std::optional<Route> route;
};

/// `first`, with whatever it leaves unset taken from `fallback`. Lists of defines, constants, pins,
/// channels, trips and the workload's inputs are joined, and `first` counts where both have an
/// entry for the same thing.
Settings merge_settings(Settings first, const Settings& fallback);

/// Adds the settings to `request`. What that has set already comes first, but for its targets.
/// Relative include folders, card files and files of the workload start at `folder`.
void apply_settings(const Settings& settings, const std::string& folder, Request& request);

}  // namespace shaderlens
