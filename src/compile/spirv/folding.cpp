#include "compile/spirv/folding.hpp"

#include <algorithm>

namespace shaderlens::spirv {

namespace {

using spv::Op;

uint64_t truncated(uint64_t bits, unsigned width) {
  return width >= 64 ? bits : bits & ((uint64_t{1} << width) - 1);
}

std::optional<uint64_t> fold_division(Op opcode, uint64_t left, uint64_t right, unsigned width) {
  if (right == 0) {
    return std::nullopt;
  }
  if (opcode == Op::OpUDiv || opcode == Op::OpUMod) {
    return opcode == Op::OpUDiv ? left / right : left % right;
  }
  const int64_t dividend = sign_extended(left, width);
  const int64_t divisor = sign_extended(right, width);
  if (divisor == -1) {
    // The least number over -1 would trap.
    return opcode == Op::OpSDiv ? -left : 0;
  }
  const int64_t remainder = dividend % divisor;
  const bool wraps = opcode == Op::OpSMod && remainder != 0 && (remainder < 0) != (divisor < 0);
  return opcode == Op::OpSDiv ? dividend / divisor : remainder + (wraps ? divisor : 0);
}

/// `width` is that of `left`.
std::optional<uint64_t> fold_scalars(Op opcode, uint64_t left, uint64_t right, unsigned width) {
  const int64_t signed_left = sign_extended(left, width);
  const int64_t signed_right = sign_extended(right, width);
  // A longer shift is undefined; drivers take its low bits.
  const uint64_t shift = right % std::clamp(width, 1U, 64U);
  // clang-format off
  switch (opcode) {
    case Op::OpUConvert: return left;
    case Op::OpSConvert: return signed_left;
    case Op::OpSNegate: return -left;
    case Op::OpNot: case Op::OpLogicalNot: return ~left;
    case Op::OpIAdd: return left + right;
    case Op::OpISub: return left - right;
    case Op::OpIMul: return left * right;
    case Op::OpUDiv: case Op::OpUMod: case Op::OpSDiv: case Op::OpSRem: case Op::OpSMod:
      return fold_division(opcode, left, right, width);
    case Op::OpShiftLeftLogical: return left << shift;
    case Op::OpShiftRightLogical: return left >> shift;
    case Op::OpShiftRightArithmetic: return signed_left >> shift;
    case Op::OpBitwiseOr: case Op::OpLogicalOr: return left | right;
    case Op::OpBitwiseAnd: case Op::OpLogicalAnd: return left & right;
    case Op::OpBitwiseXor: return left ^ right;
    case Op::OpIEqual: case Op::OpLogicalEqual: return left == right;
    case Op::OpINotEqual: case Op::OpLogicalNotEqual: return left != right;
    case Op::OpULessThan: return left < right;
    case Op::OpULessThanEqual: return left <= right;
    case Op::OpUGreaterThan: return left > right;
    case Op::OpUGreaterThanEqual: return left >= right;
    case Op::OpSLessThan: return signed_left < signed_right;
    case Op::OpSLessThanEqual: return signed_left <= signed_right;
    case Op::OpSGreaterThan: return signed_left > signed_right;
    case Op::OpSGreaterThanEqual: return signed_left >= signed_right;
    default: return std::nullopt;
  }
  // clang-format on
}

/// A scalar stands for every component.
uint64_t component(const FoldedValue& value, size_t index) {
  return truncated(value.components[index % value.components.size()], value.width);
}

/// The components that the indices pick from those of all operands. Any other index gives 0.
Components pick(const Folding& folding) {
  Components all;
  for (const FoldedValue& value : folding.operands) {
    all.insert(all.end(), value.components.begin(), value.components.end());
  }
  Components picked;
  for (const uint32_t index : folding.literals) {
    picked.push_back(index < all.size() ? all[index] : 0);
  }
  return picked.empty() ? all : picked;
}

}  // namespace

int64_t sign_extended(uint64_t bits, unsigned width) {
  const unsigned unused = 64 - std::clamp(width, 1U, 64U);
  return static_cast<int64_t>(bits << unused) >> unused;
}

size_t values_taken_by(Op opcode) {
  if (opcode == Op::OpCompositeExtract) {
    return 1;
  }
  return opcode == Op::OpCompositeInsert || opcode == Op::OpVectorShuffle ? 2 : 3;
}

std::optional<Components> fold(const Folding& folding) {
  const std::vector<FoldedValue>& operands = folding.operands;
  if (operands.empty() || std::ranges::any_of(operands, [](const FoldedValue& each) {
        return each.components.empty();
      })) {
    return std::nullopt;
  }
  if (folding.opcode == Op::OpCompositeExtract || folding.opcode == Op::OpVectorShuffle) {
    return pick(folding);
  }
  Components result = operands.back().components;
  if (folding.opcode == Op::OpCompositeInsert) {
    if (folding.literals.size() != 1 || folding.literals[0] >= result.size()) {
      return std::nullopt;
    }
    result[folding.literals[0]] = component(operands[0], 0);
    return result;
  }
  for (size_t index = 0; index < result.size(); ++index) {
    const uint64_t first = component(operands.front(), index);
    const uint64_t last = component(operands.back(), index);
    std::optional<uint64_t> bits = fold_scalars(folding.opcode, first, last, operands[0].width);
    if (folding.opcode == Op::OpSelect && operands.size() == 3) {
      bits = first != 0 ? component(operands[1], index) : last;
    }
    if (!bits) {
      return std::nullopt;
    }
    result[index] = truncated(*bits, folding.width);
  }
  return result;
}

}  // namespace shaderlens::spirv
