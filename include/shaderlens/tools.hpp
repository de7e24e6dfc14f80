// The compilers and drivers that an analysis runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shaderlens/request.hpp"
#include "shaderlens/targets.hpp"

namespace shaderlens {

/// Whether its driver is built.
bool is_ready(const Target& target);

/// Those that are installed, the default first.
std::vector<Compiler> hlsl_compilers();

enum class Health : uint8_t {
  Working,
  /// Optional, or set up on first use.
  Absent,
  Broken,
};

struct ToolCheck {
  std::string name;
  Health health = Health::Broken;
  /// Its version, or what is wrong and what to do.
  std::string detail;
};

/// Runs each compiler and driver that is there. Installs nothing.
std::vector<ToolCheck> check_tools();

/// The names that install() takes.
std::vector<std::string> installable_tools();

/// Downloads or builds a tool now. Throws Error if that fails.
void install(const std::string& tool);

}  // namespace shaderlens
