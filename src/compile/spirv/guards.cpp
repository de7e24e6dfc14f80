// All buffers that have addresses lie in one arena, between two margins. A stray read goes to the
// first margin, and a stray write to the last. The access is made anew from a moved copy of the
// pointer that it started at, so it keeps the layout and the qualifiers of its members.
#include "compile/spirv/guards.hpp"

#include <algorithm>
#include <ranges>

#include "compile/spirv/counted_blocks.hpp"
#include "compile/spirv/declarations.hpp"
#include "compile/spirv/editor.hpp"
#include "model/run.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Op;

struct PointerUse {
  size_t operand = 0;
  bool writes = false;
};

std::vector<PointerUse> pointer_uses(Op opcode) {
  switch (opcode) {
    case Op::OpLoad:
    case Op::OpAtomicLoad:
    case Op::OpCooperativeMatrixLoadKHR:
      return {{2, false}};
    case Op::OpStore:
    case Op::OpAtomicStore:
    case Op::OpCooperativeMatrixStoreKHR:
      return {{0, true}};
    case Op::OpCopyMemory:
      return {{0, true}, {1, false}};
    default:
      return is_atomic(opcode) ? std::vector<PointerUse>{{2, true}} : std::vector<PointerUse>();
  }
}

bool is_chain_step(Op opcode) {
  return opcode == Op::OpAccessChain || opcode == Op::OpInBoundsAccessChain ||
         opcode == Op::OpPtrAccessChain || opcode == Op::OpCopyObject;
}

spv::StorageClass storage_of(const Declarations& declared, Id pointer) {
  return static_cast<spv::StorageClass>(declared[declared[pointer].at(0)].at(1));
}

class Guard {
 public:
  Guard(const StageCode& code, const PipelineState& state,
        std::span<const ShortBuffer> short_buffers, std::span<const AddressRange> captured)
      : original_(from_words(code.spirv)),
        declared_(original_),
        module_(original_),
        code_(module_, entry_point_of(original_, code).function),
        state_(state),
        short_buffers_(short_buffers),
        captured_(captured) {}

  /// Empty if there is nothing to guard.
  std::optional<Module> run(bool checks_addresses) {
    for (size_t at = 0; at < module_.operations.size(); ++at) {
      Operation& operation = module_.operations[at];
      code_.insert_before(at, [&] {
        if (operation.opcode == Op::OpAccessChain ||
            operation.opcode == Op::OpInBoundsAccessChain) {
          wrap_index(operation);
          wrap_elements(operation);
        } else if (operation.opcode == Op::OpArrayLength) {
          give_whole_length(operation);
        }
        for (const PointerUse use : pointer_uses(operation.opcode)) {
          if ((checks_addresses || !captured_.empty()) &&
              storage_of(declared_, operation.at(use.operand)) ==
                  spv::StorageClass::PhysicalStorageBuffer) {
            confine(operation, use);
          }
        }
      });
    }
    return has_changed_ ? std::optional(code_.finish(0)) : std::nullopt;
  }

 private:
  /// 0 unless it points to an array of descriptors.
  [[nodiscard]] uint32_t descriptors_at(Id pointer) const {
    const Operation& array = declared_.pointee(pointer);
    const std::optional<uint32_t> binding = declared_.decoration(pointer, spv::Decoration::Binding);
    if (array.opcode == Op::OpTypeArray) {
      return binding || storage_of(declared_, pointer) == spv::StorageClass::UniformConstant
                 ? declared_.length_of(array.at(0))
                 : 0;
    }
    for (const Descriptor& descriptor : state_.descriptors) {
      if (array.opcode == Op::OpTypeRuntimeArray && binding == descriptor.binding &&
          declared_.decoration(pointer, spv::Decoration::DescriptorSet) == descriptor.set) {
        return descriptor.count;
      }
    }
    return 0;
  }

  void wrap_index(Operation& chain) {
    const uint32_t count = descriptors_at(chain.at(2));
    const Id index = chain.at(3);
    if (count == 0 || index == 0 || declared_.constant(index).value_or(count) < count) {
      return;
    }
    chain.operands[3] = wrapped(index, count);
  }

  Id wrapped(Id index, uint32_t count) {
    const Id word = code_.word_type();
    const Operation& type = declared_[declared_[index].at(0)];
    const Id own =
        type.at(0) == word
            ? index
            : code_.compute(type.at(1) == 32 ? Op::OpBitcast : Op::OpUConvert, word, {index});
    const Id result = code_.compute(Op::OpUMod, word, {own, code_.word(count)});
    if (declared_.decoration(index, spv::Decoration::NonUniform)) {
      code_.decorate(result, spv::Decoration::NonUniform);
    }
    has_changed_ = true;
    return result;
  }

  [[nodiscard]] const ShortBuffer* short_buffer_at(Id pointer) const {
    const Id variable = short_buffers_.empty() ? 0 : declared_.path_of(pointer).variable;
    const auto found = std::ranges::find_if(short_buffers_, [&](const ShortBuffer& each) {
      return declared_.decoration(variable, spv::Decoration::DescriptorSet) == each.set &&
             declared_.decoration(variable, spv::Decoration::Binding) == each.binding;
    });
    return found == short_buffers_.end() ? nullptr : &*found;
  }

  /// Within half of what is held, which leaves room for the members before the array.
  void wrap_elements(Operation& chain) {
    const ShortBuffer* buffer = short_buffer_at(chain.at(2));
    const Operation* type = &declared_.pointee(chain.at(2));
    for (size_t at = 3; buffer != nullptr && at < chain.operands.size(); ++at) {
      const uint32_t stride =
          declared_.decoration(type->at(0), spv::Decoration::ArrayStride).value_or(0);
      if (type->opcode == Op::OpTypeRuntimeArray && stride != 0) {
        chain.operands[at] = wrapped(
            chain.at(at), std::max(static_cast<uint32_t>(buffer->held_bytes / 2 / stride), 1U));
        return;
      }
      const bool has_members = type->opcode == Op::OpTypeStruct;
      type = &declared_[type->at(1 +
                                 (has_members ? declared_.constant(chain.at(at)).value_or(0) : 0))];
    }
  }

  void give_whole_length(Operation& length) {
    if (const ShortBuffer* buffer = short_buffer_at(length.at(2))) {
      const Operation& block = declared_.pointee(length.at(2));
      const uint32_t member = length.at(3);
      const uint64_t bytes =
          buffer->whole_bytes -
          declared_.decoration(block.at(0), spv::Decoration::Offset, member).value_or(0);
      const uint32_t stride =
          declared_.decoration(block.at(size_t{1} + member), spv::Decoration::ArrayStride)
              .value_or(1);
      length = {
          Op::OpCopyObject,
          {length.at(0), length.at(1),
           code_.constant(length.at(0), static_cast<uint32_t>(bytes / std::max(stride, 1U)))}};
      has_changed_ = true;
    }
  }

  /// A GPU may fault on an access that is not aligned as it says.
  [[nodiscard]] uint32_t alignment_of(const Operation& access, PointerUse use) const {
    const size_t mask = access.opcode == Op::OpLoad ? 3 : 2;
    const bool has_mask = access.opcode == Op::OpLoad || access.opcode == Op::OpStore ||
                          access.opcode == Op::OpCopyMemory;
    if (has_mask && (access.at(mask) & operand(spv::MemoryAccessMask::Aligned)) != 0) {
      return access.at(mask + 1);
    }
    const Operation& pointee = declared_.pointee(access.at(use.operand));
    return pointee.opcode == Op::OpTypeInt || pointee.opcode == Op::OpTypeFloat ? pointee.at(1) / 8
                                                                                : 1;
  }

  Id arena_constant(ArenaConstant which, Id wide) {
    Id& id = constants_[which];
    if (id == 0) {
      id = code_.setting(wide, {0, 0}, operand(which));
    }
    return id;
  }

  /// From the start of the arena.
  Id translated(Id address, Id wide) {
    const auto number = [&](uint64_t value) {
      return code_.compute(Op::OpBitcast, wide,
                           {code_.compute(Op::OpCompositeConstruct,
                                          code_.type(Op::OpTypeVector, {code_.word_type(), 2}),
                                          {code_.word(static_cast<uint32_t>(value)),
                                           code_.word(static_cast<uint32_t>(value >> 32U))})});
    };
    Id shift = number(captured_.front().offset - captured_.front().first);
    for (const AddressRange& range : captured_.subspan(1)) {
      shift = code_.compute(
          Op::OpSelect, wide,
          {code_.compute(Op::OpULessThan, code_.bool_type(), {address, number(range.first)}), shift,
           number(range.offset - range.first)});
    }
    return code_.compute(Op::OpIAdd, wide, {address, shift});
  }

  void confine(Operation& access, PointerUse use) {
    code_.require(spv::Capability::Int64);
    const Id wide = code_.type(Op::OpTypeInt, {64, 0});
    const auto number = [&](uint32_t value) {
      return code_.compute(Op::OpUConvert, wide, {code_.word(value)});
    };
    const auto combine = [&](Op opcode, Id left, Id right) {
      return code_.compute(opcode, wide, {left, right});
    };
    Id root = access.at(use.operand);
    const Id last = arena_constant(ArenaConstant::LastMargin, wide);
    const Id address = code_.compute(Op::OpConvertPtrToU, wide, {root});
    const Id given = combine(Op::OpISub, address, arena_constant(ArenaConstant::Start, wide));
    const Id offset = captured_.empty() ? given : translated(address, wide);
    const Id aligned = combine(Op::OpBitwiseAnd, offset, number(~(alignment_of(access, use) - 1)));
    const Id safe =
        code_.compute(Op::OpSelect, wide,
                      {code_.compute(Op::OpULessThan, code_.bool_type(), {offset, last}), aligned,
                       use.writes ? last : number(0)});
    std::vector<const Operation*> steps;
    for (; is_chain_step(declared_[root].opcode); root = declared_[root].at(2)) {
      steps.push_back(&declared_[root]);
    }
    Id moved = code_.compute(Op::OpConvertUToPtr, declared_[root].at(0),
                             {combine(Op::OpIAdd, code_.compute(Op::OpConvertPtrToU, wide, {root}),
                                      combine(Op::OpISub, safe, given))});
    for (const Operation* step : steps | std::views::reverse) {
      Words operands(step->operands.begin() + 2, step->operands.end());
      operands.front() = moved;
      moved = code_.compute(step->opcode, step->at(0), operands);
    }
    access.operands[use.operand] = moved;
    has_changed_ = true;
  }

  Module original_;
  Declarations declared_;
  /// Its operations change in place.
  Module module_;
  Editor code_;
  const PipelineState& state_;
  std::span<const ShortBuffer> short_buffers_;
  std::span<const AddressRange> captured_;
  std::map<ArenaConstant, Id> constants_;
  bool has_changed_ = false;
};

}  // namespace

void add_guards(Job& job, bool checks_addresses, std::span<const ShortBuffer> short_buffers,
                std::span<const AddressRange> captured) {
  for (StageCode& code : job.stages) {
    if (const std::optional<Module> guarded =
            Guard(code, job.state, short_buffers, captured).run(checks_addresses)) {
      code.spirv = to_words(*guarded);
    }
  }
}

AddressUse use_of_addresses(const Module& module) {
  const Declarations declared(module);
  AddressUse all;
  for (const Operation& operation : module.operations) {
    for (const PointerUse use : pointer_uses(operation.opcode)) {
      if (storage_of(declared, operation.at(use.operand)) ==
          spv::StorageClass::PhysicalStorageBuffer) {
        all = {true, all.writes || use.writes};
      }
    }
  }
  return all;
}

}  // namespace shaderlens::spirv
