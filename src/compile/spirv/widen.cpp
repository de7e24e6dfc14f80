#include "compile/spirv/widen.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "compile/spirv/declarations.hpp"
#include "compile/spirv/editor.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Op;

uint32_t single_of_half(uint32_t half) {
  const int exponent = static_cast<int>((half >> 10) & 31);
  const uint32_t fraction = half & 1023;
  const uint32_t sign = (half & 0x8000) << 16;
  if (exponent == 31) {
    return sign | 0x7f800000 | (fraction << 13);
  }
  const auto mantissa = static_cast<float>(exponent == 0 ? fraction : fraction + 1024);
  return sign | std::bit_cast<uint32_t>(std::ldexp(mantissa, std::max(exponent, 1) - 25));
}

bool is_for_16_bits(const Operation& operation) {
  using enum spv::Capability;
  const auto capability = static_cast<spv::Capability>(operation.at(0));
  return (operation.opcode == Op::OpCapability &&
          (capability == Float16 || capability == Int16 || capability == StorageInputOutput16 ||
           capability == UniformAndStorageBuffer16BitAccess)) ||
         (operation.opcode == Op::OpExtension && operation.string_at(0) == "SPV_KHR_16bit_storage");
}

class Widener {
 public:
  explicit Widener(const Module& module) : module_(module), declared_(module) {}

  Module run() {
    Module result{module_.version, module_.generator, module_.bound};
    const std::vector<Shape> shapes = shapes_of(module_);
    for (size_t index = 0; index < shapes.size(); ++index) {
      Operation operation = module_.operations[index];
      note_precision(operation, shapes[index].result);
      for (size_t at = 0; at < operation.operands.size(); ++at) {
        operation.operands[at] =
            shapes[index].is_id[at] ? merged(operation.at(at)) : operation.at(at);
      }
      widen(module_.operations[index], operation);
      if (!is_for_16_bits(operation) && !repeats_type(operation)) {
        result.operations.push_back(std::move(operation));
      }
    }
    std::erase_if(result.operations, [&](const Operation& operation) {
      return (operation.opcode == Op::OpName || operation.opcode == Op::OpDecorate) &&
             merged_.contains(operation.at(0));
    });
    const auto first_type = std::ranges::find_if(result.operations, [](const Operation& each) {
      return each.opcode >= Op::OpTypeVoid && each.opcode <= Op::OpTypeForwardPointer;
    });
    result.operations.insert(first_type, decorations_.begin(), decorations_.end());
    return result;
  }

 private:
  [[nodiscard]] Id merged(Id id) const {
    const auto found = merged_.find(id);
    return found == merged_.end() ? id : found->second;
  }

  /// Of a scalar or a vector, once it has been widened.
  [[nodiscard]] uint32_t width_of(Id type) const {
    const Operation& own = declared_[type];
    return std::max((own.opcode == Op::OpTypeVector ? declared_[own.at(1)] : own).at(1), 32U);
  }

  void note_precision(const Operation& operation, Id result) {
    const uint32_t relaxed = operand(spv::Decoration::RelaxedPrecision);
    switch (operation.opcode) {
      case Op::OpTypeFloat:
      case Op::OpTypeInt:
        if (operation.at(1) == 16) {
          narrow_.insert(result);
        }
        return;
      case Op::OpTypeVector:
      case Op::OpTypeMatrix:
      case Op::OpTypeArray:
      case Op::OpTypePointer:
        if (narrow_.contains(operation.at(operation.opcode == Op::OpTypePointer ? 2 : 1))) {
          narrow_.insert(result);
        }
        return;
      case Op::OpFunction:
        is_in_code_ = true;
        return;
      default:
        break;
    }
    const bool is_comparison =
        operation.opcode >= Op::OpIEqual && operation.opcode <= Op::OpFUnordGreaterThanEqual;
    const Id type = is_comparison ? declared_[operation.at(2)].at(0) : operation.at(0);
    if (result != 0 && (is_in_code_ || operation.opcode == Op::OpVariable) &&
        narrow_.contains(type)) {
      decorations_.push_back({Op::OpDecorate, {result, relaxed}});
    }
  }

  void widen(const Operation& original, Operation& operation) const {
    const Op opcode = operation.opcode;
    if ((opcode == Op::OpTypeFloat || opcode == Op::OpTypeInt) && operation.at(1) == 16) {
      operation.operands[1] = 32;
    } else if (opcode == Op::OpConstant || opcode == Op::OpSpecConstant) {
      const Operation& type = declared_[original.at(0)];
      if (type.opcode == Op::OpTypeFloat && type.at(1) == 16) {
        operation.operands[2] = single_of_half(operation.at(2));
      }
    } else if (opcode == Op::OpFConvert || opcode == Op::OpSConvert || opcode == Op::OpUConvert) {
      const Id from = declared_[original.at(2)].at(0);
      if (width_of(from) == width_of(original.at(0))) {
        operation.opcode = merged(from) == operation.at(0) ? Op::OpCopyObject : Op::OpBitcast;
      }
    }
  }

  /// Only aggregates and pointers may be declared twice.
  bool repeats_type(const Operation& operation) {
    const Op opcode = operation.opcode;
    if ((opcode < Op::OpTypeInt || opcode > Op::OpTypeSampledImage) &&
        opcode != Op::OpTypeFunction) {
      return false;
    }
    const Words operands(operation.operands.begin() + 1, operation.operands.end());
    const auto [entry, is_new] = types_.try_emplace({opcode, operands}, operation.at(0));
    if (!is_new) {
      merged_[operation.at(0)] = entry->second;
    }
    return !is_new;
  }

  const Module& module_;
  Declarations declared_;
  /// The types that had 16 bits, and pointers to them.
  std::unordered_set<Id> narrow_;
  std::map<std::pair<Op, Words>, Id> types_;
  std::unordered_map<Id, Id> merged_;
  std::vector<Operation> decorations_;
  bool is_in_code_ = false;
};

}  // namespace

Module widen_to_relaxed(const Module& module) {
  return Widener(module).run();
}

}  // namespace shaderlens::spirv
