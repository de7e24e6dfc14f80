#include "compile/spirv/early_tests.hpp"

#include <algorithm>

#include "compile/spirv/counted_blocks.hpp"
#include "compile/spirv/declarations.hpp"
#include "compile/spirv/editor.hpp"

namespace shaderlens::spirv {
namespace {

/// Whether it matters if the depth test comes before the shader or after it.
bool needs_late_tests(const Module& module) {
  using spv::Op;
  const Declarations declarations(module);
  const auto can_write = [&](const Operation* variable) {
    const auto storage = static_cast<spv::StorageClass>(variable->at(2));
    Id type = declarations[variable->at(0)].at(2);
    while (declarations[type].opcode == Op::OpTypeArray ||
           declarations[type].opcode == Op::OpTypeRuntimeArray) {
      type = declarations[type].at(1);
    }
    const bool is_buffer = storage == spv::StorageClass::StorageBuffer ||
                           declarations.decoration(type, spv::Decoration::BufferBlock);
    bool is_read_only = true;
    for (uint32_t index = 0; is_buffer && index + 1 < declarations[type].operands.size(); ++index) {
      is_read_only =
          is_read_only && declarations.decoration(type, spv::Decoration::NonWritable, index);
    }
    return (storage == spv::StorageClass::Output &&
            declarations.decoration(variable->at(1), spv::Decoration::BuiltIn)) ||
           (!is_read_only &&
            !declarations.decoration(variable->at(1), spv::Decoration::NonWritable));
  };
  return std::ranges::any_of(declarations.variables(), can_write) ||
         std::ranges::any_of(module.operations, [](const Operation& each) {
           return is_discard(each.opcode) || each.opcode == Op::OpImageWrite ||
                  each.opcode == Op::OpImageTexelPointer ||
                  (each.opcode == Op::OpMemoryModel &&
                   each.at(0) != operand(spv::AddressingModel::Logical)) ||
                  (each.opcode == Op::OpExecutionMode &&
                   each.at(1) == operand(spv::ExecutionMode::EarlyFragmentTests));
         });
}

}  // namespace

void keep_early_tests(const Module& original, Module& module) {
  if (needs_late_tests(original)) {
    return;
  }
  const auto entry =
      std::ranges::find(module.operations, spv::Op::OpEntryPoint, &Operation::opcode);
  module.operations.insert(
      std::next(entry),
      {spv::Op::OpExecutionMode, {entry->at(1), operand(spv::ExecutionMode::EarlyFragmentTests)}});
}

}  // namespace shaderlens::spirv
