// Works out the operations that a Vulkan shader may apply to specialisation constants.
#pragma once

#include <optional>
#include <vector>

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// The bits of a scalar, or of each component of a vector. A truth value is 0 or 1.
using Components = std::vector<uint64_t>;

struct FoldedValue {
  Components components;
  /// In bits; 1 for a truth value.
  unsigned width = 32;
};

struct Folding {
  spv::Op opcode = spv::Op::OpNop;
  /// Of the result.
  unsigned width = 32;
  std::vector<FoldedValue> operands;
  /// The indices that follow them.
  Words literals;
};

/// How many of the operation's operands are values rather than indices.
size_t values_taken_by(spv::Op opcode);

/// Nothing if the result is undefined, or the operation is on floats.
std::optional<Components> fold(const Folding& folding);

int64_t sign_extended(uint64_t bits, unsigned width);

}  // namespace shaderlens::spirv
