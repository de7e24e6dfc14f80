// Direct3D's root constants, which the front ends compile as uniform buffers.
#pragma once

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

struct RootConstants {
  /// A uniform buffer that is no array.
  Id variable = 0;
  /// Where its first byte is among the push constants.
  unsigned offset = 0;
};

/// Makes these buffers the members of one block of push constants.
void make_push_constants(Module& module, const std::vector<RootConstants>& buffers);

}  // namespace shaderlens::spirv
