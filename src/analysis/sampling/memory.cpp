// Variables, pointers, loads, stores and atomics. Where a pointer leads is settled here, apart
// from its indices, and from buffer addresses.
#include <algorithm>
#include <bit>
#include <map>

#include "analysis/sampling/translation.hpp"

namespace shaderlens::sampling {

namespace {

using spv::Op;
using spv::StorageClass;

Reference reference_of(Translation& state, spirv::Id pointer) {
  const Value& value = state.values.at(pointer);
  if (value.reference.home != Home::None) {
    return value.reference;
  }
  return {.home = Home::Buffer,
          .position = {state.declared[value.type].at(2), Packing::Bytes},
          .moving = value.scalars.empty() ? 0 : value.scalars.front()};
}

Slot offset_of(Emitter& code, const Reference& reference, uint64_t further = 0) {
  return code.apply(Code::Add, reference.moving, code.word(reference.position.offset + further),
                    64);
}

bool is_array(const spirv::Operation& type) {
  return type.opcode == Op::OpTypeArray || type.opcode == Op::OpTypeRuntimeArray;
}

/// A block that is no array of descriptors is a buffer.
void settle_descriptor(const Translation& state, Reference& reference) {
  if (reference.home == Home::Descriptor &&
      state.declared[reference.position.type].opcode == Op::OpTypeStruct) {
    reference.home = Home::Buffer;
    reference.position = {reference.position.type, Packing::Bytes,
                          Contents::address_of(reference.object)};
  }
}

void advance(Translation& state, Reference& reference, const Value& index, uint64_t stride) {
  Emitter& code = state.code;
  const Slot wide = code.apply(Code::SignExtend, index.scalars.at(0), 0,
                               state.layouts.scalar_of(index.type).width);
  const Slot distance = code.apply(Code::Multiply, wide, code.word(stride), 64);
  if (const std::optional<Bits> fixed = code.constant(distance)) {
    reference.position.offset += *fixed;
  } else {
    reference.moving =
        reference.moving == 0 ? distance : code.apply(Code::Add, reference.moving, distance, 64);
  }
}

void follow_chain(Translation& state, const spirv::Operation& operation) {
  Reference reference = reference_of(state, operation.at(2));
  size_t at = 3;
  if (operation.opcode == Op::OpPtrAccessChain ||
      operation.opcode == Op::OpInBoundsPtrAccessChain) {
    const auto stride =
        state.declared.decoration(state.value(operation, 2).type, spv::Decoration::ArrayStride);
    advance(state, reference, state.value(operation, at++), stride.value_or(0));
  }
  for (; at < operation.operands.size(); ++at) {
    const spirv::Operation& type = state.declared[reference.position.type];
    if (reference.home == Home::Descriptor) {
      reference.descriptor = state.scalar(operation, at);
      reference.position.type = is_array(type) ? type.at(1) : reference.position.type;
      settle_descriptor(state, reference);
    } else if (type.opcode == Op::OpTypeStruct) {
      reference.structure = reference.position.type;
      reference.member = state.declared.constant(operation.at(at)).value_or(0);
      reference.position = state.layouts.part_of(reference.position, reference.member);
    } else {
      advance(state, reference, state.value(operation, at),
              state.layouts.stride_of(reference.position));
      reference.position = state.layouts.part_of(reference.position, 0);
    }
  }
  const bool is_address = static_cast<StorageClass>(state.declared[operation.at(0)].at(1)) ==
                          StorageClass::PhysicalStorageBuffer;
  state.define(operation, {is_address ? offset_of(state.code, reference) : 0}, reference);
}

/// Gives the site's index, unless the access needs no record.
std::optional<Index> record(Translation& state, const Reference& reference, AccessKind kind,
                            const std::vector<Leaf>& leaves) {
  const bool is_own = reference.home == Home::Array || reference.home == Home::Table;
  const bool is_fixed =
      state.code.constant(reference.moving) && state.code.constant(reference.descriptor);
  if (is_fixed && (is_own || reference.is_uniform)) {
    return std::nullopt;
  }
  Site site{.sample = {.space = MemorySpace::Buffer, .kind = kind}};
  Slot address = offset_of(
      state.code, reference,
      reference.home == Home::Shared ? state.program.storages[reference.object].address : 0);
  for (const Leaf& leaf : leaves) {
    site.sample.bytes = std::max<double>(
        site.sample.bytes, is_own ? 4 * (leaf.offset + 1) : leaf.offset + (leaf.width / 8));
  }
  if (is_own) {
    address = state.code.apply(Code::Multiply, address, state.code.word(4));
  }
  if (reference.home == Home::Shared) {
    site.sample.space = MemorySpace::Shared;
  } else if (reference.home == Home::Array) {
    site.sample.space = MemorySpace::Private;
    site.sample.array_length = static_cast<double>(state.program.storages[reference.object].size);
  } else if (reference.home == Home::Table || reference.is_uniform) {
    site.sample.space = MemorySpace::Constant;
  }
  return state.touch(std::move(site), {address, 0, 0, 0, reference.descriptor});
}

Slot read_buffer(Translation& state, const Reference& reference, const Leaf& leaf) {
  Emitter& code = state.code;
  const Slot address = offset_of(code, reference, leaf.offset);
  const std::optional<Bits> fixed = code.constant(address);
  const WordSource source =
      state.contents.source_at(fixed.value_or(reference.position.offset + leaf.offset));
  const std::string& buffer = state.contents[reference.object].name;
  const auto name = [&] {
    if (const std::string own = fixed ? state.contents.member_name(*fixed) : ""; !own.empty()) {
      return buffer + own;
    }
    const std::string member = state.declared.member_name(reference.structure, reference.member);
    return member.empty() ? buffer : buffer + "." + member;
  };
  if (fixed && source != WordSource::Unwritten) {
    const Bits bits = state.contents.read(*fixed, leaf.width, leaf.is_float);
    // An address is as good as any other.
    if (source == WordSource::Known || (leaf.width == 64 && (bits >> address_shift) != 0)) {
      return code.seeded(bits, on_workload);
    }
    const Slot slot = code.seeded(bits, on_uniform, name());
    state.program.seeds.back().address = leaf.width == 32 ? *fixed : 0;
    state.program.seeds.back().is_float = leaf.is_float;
    return slot;
  }
  const Slot value =
      code.compute({Code::ReadBuffer, leaf.width, false, 0, {address}, leaf.is_float ? 1U : 0U});
  if (source == WordSource::Known) {
    return code.marked(value, on_workload);
  }
  return reference.is_uniform ? code.marked(value, on_uniform, name())
                              : code.marked(value, on_data, buffer);
}

/// A vector or matrix may be indexed by a variable too.
template <typename Visit>
void each_candidate(Translation& state, const Reference& reference, const Leaf& leaf, Visit visit) {
  const Slot offset = offset_of(state.code, reference, leaf.offset);
  for (uint32_t index = 0; index < reference.slots; ++index) {
    visit(reference.slot + index, state.code.apply(Code::Equal, offset, state.code.word(index)));
  }
}

Slot read_scalar(Translation& state, const Reference& reference, const Leaf& leaf) {
  Emitter& code = state.code;
  const auto copy = [&](Slot variable) {
    return code.compute({.code = Code::Copy, .operands = {variable}});
  };
  const uint64_t offset = reference.position.offset + leaf.offset;
  if (reference.home == Home::Buffer) {
    return read_buffer(state, reference, leaf);
  }
  if (reference.home != Home::Scalars) {
    const bool is_shared = reference.home == Home::Shared;
    const Slot value =
        code.compute({.code = is_shared ? Code::ReadShared : Code::ReadArray,
                      .operands = {offset_of(code, reference, leaf.offset), reference.slot},
                      .detail = reference.object});
    return is_shared ? code.marked(value, on_lane) : value;
  }
  if (reference.moving == 0) {
    return offset < reference.slots ? copy(static_cast<Slot>(reference.slot + offset)) : 0;
  }
  Slot value = 0;
  each_candidate(state, reference, leaf, [&](Slot variable, Slot is_it) {
    value = code.select(is_it, copy(variable), value);
  });
  return value;
}

void write_scalar(Translation& state, const Reference& reference, const Leaf& leaf, Slot value) {
  Emitter& code = state.code;
  const uint64_t offset = reference.position.offset + leaf.offset;
  if (reference.home == Home::Buffer || reference.home == Home::Output) {
    code.output({value});
  } else if (reference.home != Home::Scalars) {
    code.perform({.code = reference.home == Home::Shared ? Code::WriteShared : Code::WriteArray,
                  .result = reference.slot,
                  .operands = {offset_of(code, reference, leaf.offset), value},
                  .detail = reference.object});
  } else if (reference.moving != 0) {
    each_candidate(state, reference, leaf, [&](Slot variable, Slot is_it) {
      code.assign(
          variable,
          code.select(is_it, value, code.compute({.code = Code::Copy, .operands = {variable}})));
    });
  } else if (offset < reference.slots) {
    code.assign(static_cast<Slot>(reference.slot + offset), value);
  }
}

bool is_recorded(Home home) {
  return home != Home::Scalars && home != Home::Output;
}

Slots load(Translation& state, const Reference& reference) {
  if (reference.home == Home::Descriptor) {
    return {};
  }
  const std::vector<Leaf> leaves = state.layouts.leaves_of(reference.position);
  const std::optional<Index> site = is_recorded(reference.home)
                                        ? record(state, reference, AccessKind::Load, leaves)
                                        : std::nullopt;
  Slots result;
  for (const Leaf& leaf : leaves) {
    result.push_back(reference.home == Home::Output
                         ? state.code.opaque({}, leaf.is_float, leaf.width)
                         : read_scalar(state, reference, leaf));
    if (site && reference.home == Home::Buffer) {
      state.program.sites[*site].parts.push_back({result.back(), leaf.offset, leaf.width / 8U});
    }
  }
  return result;
}

void store(Translation& state, const Reference& reference, const Slots& values) {
  if (reference.home == Home::Table || reference.home == Home::Descriptor) {
    return;
  }
  if (reference.is_output) {
    state.code.output(values);
  }
  const std::vector<Leaf> leaves = state.layouts.leaves_of(reference.position);
  if (is_recorded(reference.home)) {
    record(state, reference, AccessKind::Store, leaves);
  }
  for (size_t index = 0; index < std::min(leaves.size(), values.size()); ++index) {
    write_scalar(state, reference, leaves[index], values[index]);
  }
}

std::optional<Code> atomic_code(Op opcode) {
  using enum Code;
  static const std::map<Op, Code> codes = {
      {Op::OpAtomicExchange, Copy},    {Op::OpAtomicCompareExchange, Select},
      {Op::OpAtomicIIncrement, Add},   {Op::OpAtomicIDecrement, Subtract},
      {Op::OpAtomicIAdd, Add},         {Op::OpAtomicISub, Subtract},
      {Op::OpAtomicSMin, MinSigned},   {Op::OpAtomicUMin, MinUnsigned},
      {Op::OpAtomicSMax, MaxSigned},   {Op::OpAtomicUMax, MaxUnsigned},
      {Op::OpAtomicAnd, And},          {Op::OpAtomicOr, Or},
      {Op::OpAtomicXor, Xor},          {Op::OpAtomicFAddEXT, FloatAdd},
      {Op::OpAtomicFMinEXT, FloatMin}, {Op::OpAtomicFMaxEXT, FloatMax}};
  const auto found = codes.find(opcode);
  return found == codes.end() ? std::nullopt : std::optional(found->second);
}

void update_atomically(Translation& state, const spirv::Operation& operation, Code which) {
  Emitter& code = state.code;
  const Reference reference = reference_of(state, operation.at(2));
  const Leaf leaf = state.layouts.scalar_of(operation.at(0));
  const bool compares = which == Code::Select;
  const bool is_shared = reference.home == Home::Shared;
  const Slot value =
      operation.operands.size() > 5 ? state.scalar(operation, compares ? 6 : 5) : code.word(1);
  const std::optional<Index> site = record(state, reference, AccessKind::Atomic, {leaf});
  const AtomicUpdate update{which, is_shared,
                            static_cast<uint16_t>(is_shared ? reference.object : 0)};
  const Slot old =
      code.compute({Code::Atomic,
                    leaf.width,
                    false,
                    0,
                    {offset_of(code, reference), value, compares ? state.scalar(operation, 7) : 0,
                     is_shared ? reference.slot : 0},
                    std::bit_cast<uint32_t>(update)});
  if (site) {
    state.program.sites[*site].parts = {{old, 0, leaf.width / 8U}};
  }
  if (is_shared) {
    // So that whoever needs the variable needs this step.
    code.assign(reference.slot, old);
  } else {
    code.output({value});
  }
  state.define(operation, {code.marked(old, on_lane)});
}

Slot array_length(Translation& state, const spirv::Operation& operation) {
  const Reference block = reference_of(state, operation.at(2));
  const Position array =
      state.layouts.part_of({block.position.type, Packing::Bytes}, operation.at(3));
  const BufferData& data = state.contents[block.object].buffer;
  const uint64_t length = (std::max(data.size, array.offset) - array.offset) /
                          std::max<uint64_t>(state.layouts.stride_of(array), 1);
  const bool is_made_up = data.may_shrink && static_cast<double>(length) < state.launch.invocations;
  return state.code.seeded(length, is_made_up ? on_data : on_workload);
}

Reference own_variable(Translation& state, spirv::Id type) {
  const uint64_t size = state.take_scalars(type);
  Reference reference{.home = Home::Scalars, .position = {type}, .slot = state.program.slots};
  if (state.layouts.holds_array(type)) {
    reference.home = Home::Array;
    reference.object = static_cast<Index>(state.program.storages.size());
    state.program.storages.push_back({size});
    state.code.variable();
  } else {
    reference.slots = static_cast<uint32_t>(size);
    state.code.variable(reference.slots);
  }
  return reference;
}

Reference shared_variable(Translation& state, spirv::Id type) {
  const auto object = static_cast<Index>(state.program.storages.size());
  const uint64_t size = state.layouts.size_of(type, Packing::Bytes);
  state.program.storages.push_back({size, state.shared_bytes});
  state.shared_bytes += (size + 15) / 16 * 16;
  return {.home = Home::Shared,
          .position = {type, Packing::Bytes},
          .object = object,
          .slot = state.code.variable()};
}

Reference bound_variable(Translation& state, spirv::Id variable, spirv::Id type,
                         StorageClass storage) {
  const spirv::Declarations& declared = state.declared;
  spirv::Id block = type;
  while (is_array(declared[block])) {
    block = declared[block].at(1);
  }
  const std::optional<uint32_t> binding = declared.decoration(variable, spv::Decoration::Binding);
  Reference reference{.home = Home::Descriptor,
                      .position = {type},
                      .object = storage == StorageClass::PushConstant
                                    ? state.contents.push_constants()
                                    : state.contents.unknown()};
  if (binding) {
    reference.object = state.contents.find(
        declared.decoration(variable, spv::Decoration::DescriptorSet).value_or(0), *binding);
  }
  reference.is_uniform = storage == StorageClass::PushConstant ||
                         (storage == StorageClass::Uniform &&
                          !declared.decoration(block, spv::Decoration::BufferBlock));
  settle_descriptor(state, reference);
  return reference;
}

}  // namespace

void declare_variable(Translation& state, const spirv::Operation& variable, spirv::Id table) {
  const spirv::Id type = state.declared[variable.at(0)].at(2);
  const auto storage = static_cast<StorageClass>(variable.at(2));
  Reference reference{.home = Home::Output, .position = {type}};
  if (storage == StorageClass::Function || storage == StorageClass::Private ||
      storage == StorageClass::Input) {
    reference = own_variable(state, type);
    if (storage == StorageClass::Input) {
      store(state, reference, input_values(state, variable));
    } else if (table != 0 || variable.at(3) != 0) {
      store(state, reference, state.values.at(table != 0 ? table : variable.at(3)).scalars);
    }
    if (table != 0 && reference.home == Home::Array) {
      reference.home = Home::Table;
      state.program.storages.back().is_table = true;
    }
  } else if (storage == StorageClass::Output && !state.layouts.holds_array(type)) {
    reference = own_variable(state, type);
    reference.is_output = true;
  } else if (storage == StorageClass::Workgroup) {
    reference = shared_variable(state, type);
  } else if (storage == StorageClass::UniformConstant || storage == StorageClass::Uniform ||
             storage == StorageClass::StorageBuffer || storage == StorageClass::PushConstant) {
    reference = bound_variable(state, variable.at(1), type, storage);
  }
  state.define(variable, {}, reference);
}

void store_through(Translation& state, spirv::Id pointer, const Slots& values) {
  store(state, reference_of(state, pointer), values);
}

bool translate_memory(Translation& state, const spirv::Operation& operation) {
  switch (operation.opcode) {
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
    case Op::OpPtrAccessChain:
    case Op::OpInBoundsPtrAccessChain:
      follow_chain(state, operation);
      return true;
    case Op::OpLoad:
    case Op::OpAtomicLoad: {
      Reference reference = reference_of(state, operation.at(2));
      reference.position.type = operation.at(0);
      state.define(operation, load(state, reference),
                   reference.home == Home::Descriptor ? reference : Reference());
      return true;
    }
    case Op::OpStore:
    case Op::OpAtomicStore: {
      const Value& value = state.value(operation, operation.opcode == Op::OpStore ? 1 : 3);
      Reference reference = reference_of(state, operation.at(0));
      reference.position.type = value.type;
      store(state, reference, value.scalars);
      return true;
    }
    case Op::OpCopyMemory:
      store(state, reference_of(state, operation.at(0)),
            load(state, reference_of(state, operation.at(1))));
      return true;
    case Op::OpArrayLength:
      state.define(operation, {array_length(state, operation)});
      return true;
    default:
      break;
  }
  const std::optional<Code> atomic = atomic_code(operation.opcode);
  if (!atomic || !is_recorded(reference_of(state, operation.at(2)).home)) {
    return false;
  }
  update_atomically(state, operation, *atomic);
  return true;
}

}  // namespace shaderlens::sampling
