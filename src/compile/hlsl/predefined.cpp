#include "compile/hlsl/predefined.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace shaderlens::hlsl {
namespace {

struct StageNumber {
  std::string_view name;
  int number;
};

/// In the order of Stage. All the stages of ray tracing are a library's.
constexpr std::array<StageNumber, 9> stage_numbers = {{{"VERTEX", 1},
                                                       {"HULL", 3},
                                                       {"DOMAIN", 4},
                                                       {"GEOMETRY", 2},
                                                       {"AMPLIFICATION", 14},
                                                       {"MESH", 13},
                                                       {"PIXEL", 0},
                                                       {"COMPUTE", 5},
                                                       {"LIBRARY", 6}}};

std::vector<std::string> target_macros(const Source& source) {
  const size_t stage = std::min(static_cast<size_t>(source.stage), stage_numbers.size() - 1);
  const std::string minor = source.profile.substr(source.profile.rfind('_') + 1);
  const bool has_minor =
      !minor.empty() && minor.find_first_not_of("0123456789") == std::string::npos;
  return {fmt::format("__SHADER_TARGET_STAGE={}", stage_numbers.at(stage).number),
          "__SHADER_TARGET_MAJOR=6", "__SHADER_TARGET_MINOR=" + (has_minor ? minor : "6")};
}

}  // namespace

int language_version(const Source& source) {
  const std::vector<std::string>& flags = source.options.flags;
  int version = source.old_profile.empty() ? 2021 : 2018;
  for (size_t at = 0; at < flags.size(); ++at) {
    if (flags[at].starts_with("-HV")) {
      const std::string year =
          flags[at] == "-HV" && at + 1 < flags.size() ? flags[at + 1] : flags[at].substr(3);
      version = year == "202x" ? 2029 : static_cast<int>(std::strtol(year.c_str(), nullptr, 10));
    }
  }
  return version;
}

std::vector<std::string> predefined_macros(const Source& source) {
  std::vector<std::string> macros = target_macros(source);
  macros.insert(macros.end(),
                {"__hlsl_dx_compiler=1", "__DXC_VERSION_MAJOR=1", "__DXC_VERSION_MINOR=9",
                 "__DXC_VERSION_RELEASE=0", "__DXC_VERSION_COMMITS=0",
                 fmt::format("__HLSL_VERSION={}", language_version(source))});
  // A bundled compiler that stands in for a Direct3D build takes that build's branches.
  const bool is_for_direct3d = source.route == Route::Dxil ||
                               (source.compiler != Compiler::Dxc && !source.options.route &&
                                std::ranges::count(source.options.flags, prefer_dxil_flag) != 0);
  if (!is_for_direct3d) {
    macros.insert(macros.end(),
                  {"__spirv__=1", "__SPIRV_MAJOR_VERSION__=1", "__SPIRV_MINOR_VERSION__=5"});
  }
  for (const auto& [name, number] : stage_numbers) {
    macros.push_back(fmt::format("__SHADER_STAGE_{}={}", name, number));
  }
  if (std::ranges::count(source.options.flags, "-enable-16bit-types") != 0) {
    macros.emplace_back("__HLSL_ENABLE_16_BIT=1");
  }
  return macros;
}

}  // namespace shaderlens::hlsl
