// The code that every kind of record is made with.
#pragma once

#include "compile/spirv/instrument.hpp"

namespace shaderlens::spirv {

class Recorder : public Editor {
 public:
  Recorder(const Module& module, const EntryPoint& entry, RecordPlace place)
      : Editor(module, entry.function),
        is_fragment_(entry.stage == Stage::Fragment),
        first_word_(place.first_word),
        address_(place.address) {
    const Id array = new_type(spv::Op::OpTypeRuntimeArray, {word_type()});
    decorate(array, spv::Decoration::ArrayStride, {sizeof(uint32_t)});
    const Id block = new_type(spv::Op::OpTypeStruct, {array});
    decorate(block, spv::Decoration::Block);
    decorate_member(block, 0, spv::Decoration::Offset, 0);
    if (address_ != 0) {
      use_addresses();
      block_pointer_ = pointer_type(spv::StorageClass::PhysicalStorageBuffer, block);
      return;
    }
    buffer_ = variable(spv::StorageClass::StorageBuffer, block);
    decorate(buffer_, spv::Decoration::DescriptorSet, {place.set});
    decorate(buffer_, spv::Decoration::Binding, {place.binding});
  }

  Id add(Id value, uint32_t amount) {
    return compute(spv::Op::OpIAdd, word_type(), {value, word(amount)});
  }

  Id times(Id value, uint32_t factor) {
    return compute(spv::Op::OpIMul, word_type(), {value, word(factor)});
  }

  Id load(Id variable) { return compute(spv::Op::OpLoad, word_type(), {variable}); }

  /// To the word `offset` after that at `index`.
  Id pointer_to(Id index, uint32_t offset) {
    const spv::StorageClass storage =
        address_ == 0 ? spv::StorageClass::StorageBuffer : spv::StorageClass::PhysicalStorageBuffer;
    return compute(spv::Op::OpAccessChain, pointer_type(storage, word_type()),
                   {buffer(), word(0), add(index, first_word_ + offset)});
  }

  /// On that word. Gives its old value.
  Id atomic(spv::Op opcode, Id index, uint32_t offset, Id value) {
    const Id pointer = pointer_to(index, offset);
    // Under Vulkan's memory model the device scope is a feature of its own.
    const spv::Scope scope =
        has(spv::Capability::VulkanMemoryModel) ? spv::Scope::QueueFamily : spv::Scope::Device;
    return compute(opcode, word_type(), {pointer, word(operand(scope)), word(0), value});
  }

  void add_with_carry(Id index, uint32_t offset, Id amount) {
    const Id old = atomic(spv::Op::OpAtomicIAdd, index, offset, amount);
    const Id sum = compute(spv::Op::OpIAdd, word_type(), {old, amount});
    when(compute(spv::Op::OpULessThan, bool_type(), {sum, old}),
         [&] { atomic(spv::Op::OpAtomicIAdd, index, offset + 1, word(1)); });
  }

  /// A helper lane's atomics do nothing, so it must not be the one that is elected.
  void in_real_lanes(const std::function<void()>& body) {
    if (!is_fragment_) {
      body();
      return;
    }
    when(is_real(truth(true)), body);
  }

  /// Whether `condition` holds, in a lane that is no helper.
  Id is_real(Id condition) {
    if (!is_fragment_) {
      return condition;
    }
    const Id is_helper = has(spv::Capability::DemoteToHelperInvocation)
                             ? compute(spv::Op::OpIsHelperInvocationEXT, bool_type(), {})
                             : load_built_in(spv::BuiltIn::HelperInvocation, bool_type());
    return compute(spv::Op::OpSelect, bool_type(), {is_helper, truth(false), condition});
  }

  Id across_wave(spv::Op opcode, Id type, Words operands) {
    require(spv::Capability::GroupNonUniform);
    require(spv::Capability::GroupNonUniformBallot);
    operands.insert(operands.begin(), word(operand(spv::Scope::Subgroup)));
    return compute(opcode, type, std::move(operands));
  }

  void in_one_lane(const std::function<void()>& body) {
    when(across_wave(spv::Op::OpGroupNonUniformElect, bool_type(), {}), body);
  }

  /// One lane works it out, and all active lanes get it in `variable`.
  void share(Id variable, const std::function<Id()>& value) {
    in_one_lane([&] { perform(spv::Op::OpStore, {variable, value()}); });
    perform(spv::Op::OpStore, {variable, across_wave(spv::Op::OpGroupNonUniformBroadcastFirst,
                                                     word_type(), {load(variable)})});
  }

  /// The active lanes in which `condition` holds: all, or those before this one.
  Id count_lanes(Id condition, spv::GroupOperation which) {
    const Id ballot = across_wave(spv::Op::OpGroupNonUniformBallot,
                                  type(spv::Op::OpTypeVector, {word_type(), 4}), {condition});
    return across_wave(spv::Op::OpGroupNonUniformBallotBitCount, word_type(),
                       {operand(which), ballot});
  }

  /// The low and the high word.
  std::pair<Id, Id> clock() {
    require(spv::Capability::ShaderClockKHR, "SPV_KHR_shader_clock");
    const Id both = compute(spv::Op::OpReadClockKHR, type(spv::Op::OpTypeVector, {word_type(), 2}),
                            {word(operand(spv::Scope::Device))});
    const Id low = compute(spv::Op::OpCompositeExtract, word_type(), {both, 0});
    return {low, compute(spv::Op::OpCompositeExtract, word_type(), {both, 1})};
  }

  /// As finish(), with `entry` in the place of the entry point's function if it is not 0.
  [[nodiscard]] Module recorded(Id entry = 0) const {
    // The first version with subgroup operations and the storage buffer class.
    Module result = finish(0x10300);
    for (Operation& operation : result.operations) {
      const bool is_mode = operation.opcode == spv::Op::OpExecutionMode ||
                           operation.opcode == spv::Op::OpExecutionModeId;
      if (entry != 0 && (is_mode || operation.opcode == spv::Op::OpEntryPoint)) {
        operation.operands[is_mode ? 0 : 1] = entry;
      }
    }
    return result;
  }

 private:
  Id buffer() {
    if (address_ == 0) {
      return buffer_;
    }
    const Words halves = {word(static_cast<uint32_t>(address_)),
                          word(static_cast<uint32_t>(address_ >> 32))};
    const Id pair = type(spv::Op::OpTypeVector, {word_type(), 2});
    return compute(spv::Op::OpBitcast, block_pointer_,
                   {compute(spv::Op::OpCompositeConstruct, pair, halves)});
  }

  bool is_fragment_;
  uint32_t first_word_;
  uint64_t address_;
  Id block_pointer_ = 0;
  Id buffer_ = 0;
};

}  // namespace shaderlens::spirv
