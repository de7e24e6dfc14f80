// Radeon GPU Analyzer's command line. docs/rga.md says what becomes of each option.
#pragma once

#include <CLI/App.hpp>
#include <map>
#include <string>
#include <vector>

#include "shaderlens/shaderlens.hpp"

namespace shaderlens::rga {

/// What -s chooses.
enum class Mode : uint8_t { GlslOffline, SpirvOffline, Vulkan, Dx11, Dx12 };

constexpr bool is_direct3d(Mode mode) {
  return mode == Mode::Dx11 || mode == Mode::Dx12;
}

/// What RGA calls a stage. A name is empty where it has none.
struct StageNames {
  Stage stage = Stage::Vertex;
  /// In options and file names.
  std::string vulkan;
  /// In options and profiles.
  std::string direct3d;
  /// In the names of DX12's code and statistics; and in those of its analyses.
  std::string dx12_code;
  std::string dx12_analysis;
  unsigned dx12_mask = 0;
};

/// In pipeline order.
const std::vector<StageNames>& stage_names();

/// Throws Error for a stage that RGA has no option for.
const StageNames& names_of(Stage stage);

struct Arguments {
  Mode mode = Mode::GlslOffline;
  /// By the long name of each option given, without its dashes. A flag has one empty value.
  std::map<std::string, std::vector<std::string>> options;
  std::vector<std::string> files;

  [[nodiscard]] bool has(const std::string& name) const { return options.contains(name); }
  /// The last one; empty if the option was not given.
  [[nodiscard]] std::string value(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> values(const std::string& name) const;
};

/// Parsing then fills in `arguments`, or throws Error at an option that cannot be honoured.
void define_options(CLI::App& command, Arguments& arguments);

/// Reads -s, and removes the options that change nothing in that mode, with a note for each.
/// Throws Error if there is no such mode here.
std::vector<Diagnostic> settle_mode(Arguments& arguments);

}  // namespace shaderlens::rga
