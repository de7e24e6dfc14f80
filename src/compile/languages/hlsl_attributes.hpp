// What HLSL says for Direct3D, and its compilers leave out of SPIR-V.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compile/languages/tokens.hpp"
#include "compile/pipeline/root_signature.hpp"

namespace shaderlens {

struct HlslAttributes {
  /// By the name of the resource.
  std::map<std::string, HlslRegister> registers;
  std::string root_signature;
  /// The numbers in `[WaveSize]`: one; or the least, the most, and perhaps the preferred.
  std::vector<unsigned> wave_size;
  /// It places resources with `vk::` attributes, so its registers are not what Vulkan sees.
  bool has_vulkan_bindings = false;
};

/// `expanded` has been through the preprocessor. Throws Error about `file` for a wave size that is
/// no number.
HlslAttributes read_hlsl_attributes(Tokens expanded, const std::string& entry,
                                    const std::string& file);

/// The strings among `tokens`, joined.
std::string joined_strings(Tokens tokens);

}  // namespace shaderlens
