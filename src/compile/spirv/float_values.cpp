#include "compile/spirv/float_values.hpp"

#include <spirv/unified1/GLSL.std.450.h>

namespace shaderlens::spirv {

using spv::Op;

FloatShape float_shape_of(const Declarations& declared, Id type) {
  FloatShape shape;
  const Operation* part = &declared[type];
  if (part->opcode == Op::OpTypeMatrix) {
    shape.columns = part->at(2);
    part = &declared[part->at(1)];
  }
  if (part->opcode == Op::OpTypeVector) {
    shape.rows = part->at(2);
    part = &declared[part->at(1)];
  }
  // A further operand names another encoding than IEEE's.
  shape.bits = part->opcode == Op::OpTypeFloat && part->operands.size() == 2 ? part->at(1) : 0;
  return shape;
}

size_t first_arithmetic_operand(const Declarations& declared, const Operation& operation) {
  const Op opcode = operation.opcode;
  if (opcode == Op::OpExtInst) {
    const uint32_t function = operation.at(3);
    const bool takes_values = function < GLSLstd450PackSnorm4x8 ||
                              (function >= GLSLstd450Length && function <= GLSLstd450Refract) ||
                              function >= GLSLstd450NMin;
    const bool splits = function == GLSLstd450Modf || function == GLSLstd450ModfStruct ||
                        function == GLSLstd450Frexp || function == GLSLstd450FrexpStruct;
    return takes_values && !splits && declared[operation.at(2)].string_at(1) == "GLSL.std.450" ? 4
                                                                                               : 0;
  }
  const bool is_arithmetic =
      (opcode >= Op::OpSNegate && opcode <= Op::OpDot) ||
      (opcode >= Op::OpFOrdEqual && opcode <= Op::OpFUnordGreaterThanEqual) ||
      (opcode >= Op::OpDPdx && opcode <= Op::OpFwidthCoarse) || opcode == Op::OpConvertSToF ||
      opcode == Op::OpConvertUToF;
  return is_arithmetic ? 2 : 0;
}

bool points_to_relaxed(const Declarations& declared, Id pointer) {
  constexpr spv::Decoration relaxed = spv::Decoration::RelaxedPrecision;
  const AccessPath path = declared.path_of(pointer);
  if (path.variable == 0) {
    return declared.decoration(pointer, relaxed).has_value();
  }
  bool is_relaxed = declared.decoration(path.variable, relaxed).has_value();
  const Operation* type = &declared.pointee(path.variable);
  for (const Id index : path.indices) {
    const bool has_members = type->opcode == Op::OpTypeStruct;
    const uint32_t member = has_members ? declared.constant(index).value_or(0) : 0;
    is_relaxed |= has_members && declared.decoration(type->at(0), relaxed, member);
    type = &declared[type->at(size_t{1} + member)];
  }
  return is_relaxed;
}

}  // namespace shaderlens::spirv
