#include "compile/spirv/wide_interface.hpp"

#include <algorithm>

#include "compile/spirv/declarations.hpp"
#include "compile/spirv/editor.hpp"

// NOLINTBEGIN(misc-no-recursion): the validator bounds the depth of types.
namespace shaderlens::spirv {
namespace {

using spv::Op;

class InterfaceWidener {
 public:
  InterfaceWidener(const Module& module, const EntryPoint& entry)
      : module_(module), declared_(module), code_(module, entry.function) {}

  Module run() {
    for (size_t at = 0; at < module_.operations.size(); ++at) {
      rewrite(at);
    }
    Module result = code_.finish(0);
    // Their types are declared last.
    result.operations.insert(
        std::ranges::find(result.operations, Op::OpFunction, &Operation::opcode),
        variables_.begin(), variables_.end());
    return result;
  }

 private:
  /// The type itself if it holds nothing of 16 bits.
  Id widened(Id type) {
    if (const auto known = wide_types_.find(type); known != wide_types_.end()) {
      return known->second;
    }
    const Operation& own = declared_[type];
    const Words old(own.operands.begin() + 1, own.operands.end());
    Words operands = old;
    if (own.opcode == Op::OpTypeStruct) {
      std::ranges::transform(old, operands.begin(), [&](Id member) { return widened(member); });
    } else if (own.opcode == Op::OpTypeVector || own.opcode == Op::OpTypeMatrix ||
               own.opcode == Op::OpTypeArray) {
      operands[0] = widened(old[0]);
    } else if ((own.opcode == Op::OpTypeFloat || own.opcode == Op::OpTypeInt) && old[0] == 16) {
      operands[0] = 32;
    }
    if (operands == old) {
      return wide_types_[type] = type;
    }
    return wide_types_[type] = own.opcode == Op::OpTypeStruct ? structure_like(type, operands)
                                                              : code_.type(own.opcode, operands);
  }

  Id structure_like(Id model, const Words& members) {
    const Id type = code_.new_type(Op::OpTypeStruct, members);
    code_.copy_decorations(model, type);
    for (const Operation& each : module_.operations) {
      if (each.opcode == Op::OpMemberDecorate && each.at(0) == model) {
        code_.decorate_member(type, each.at(1), static_cast<spv::Decoration>(each.at(2)),
                              each.operands.size() > 3 ? std::optional(each.at(3)) : std::nullopt);
      }
    }
    return type;
  }

  Id converted(Id value, Id narrow_type, bool widens) {
    const Id wide_type = widened(narrow_type);
    if (wide_type == narrow_type) {
      return value;
    }
    const Id to = widens ? wide_type : narrow_type;
    const Operation& type = declared_[narrow_type];
    const Operation& scalar = type.opcode == Op::OpTypeVector ? declared_[type.at(1)] : type;
    if (scalar.opcode == Op::OpTypeFloat) {
      return code_.compute(Op::OpFConvert, to, {value});
    }
    if (scalar.opcode == Op::OpTypeInt) {
      return code_.compute(scalar.at(2) != 0 ? Op::OpSConvert : Op::OpUConvert, to, {value});
    }
    Words parts(type.operands.begin() + 1, type.operands.end());
    if (type.opcode != Op::OpTypeStruct) {
      parts = Words(type.opcode == Op::OpTypeArray ? declared_.length_of(narrow_type) : type.at(2),
                    type.at(1));
    }
    for (uint32_t index = 0; index < parts.size(); ++index) {
      const Id from = widens ? parts[index] : widened(parts[index]);
      parts[index] = converted(code_.compute(Op::OpCompositeExtract, from, {value, index}),
                               parts[index], widens);
    }
    return code_.compute(Op::OpCompositeConstruct, to, parts);
  }

  [[nodiscard]] Id pointee_of(Id pointer) const { return declared_.pointee(pointer).at(0); }

  /// The instruction that defines a pointer, with its new type. Empty if that stays.
  std::optional<Operation> retyped(Operation operation) {
    const auto storage = static_cast<spv::StorageClass>(declared_[operation.at(0)].at(1));
    const Id old = pointee_of(operation.at(1));
    if ((storage != spv::StorageClass::Input && storage != spv::StorageClass::Output) ||
        widened(old) == old) {
      return std::nullopt;
    }
    wide_pointers_.insert(operation.at(1));
    operation.operands[0] = code_.pointer_type(storage, widened(old));
    return operation;
  }

  Id load(Id pointer) {
    const Id type = pointee_of(pointer);
    return wide_pointers_.contains(pointer)
               ? converted(code_.compute(Op::OpLoad, widened(type), {pointer}), type, false)
               : code_.compute(Op::OpLoad, type, {pointer});
  }

  void store(Id pointer, Id value) {
    code_.perform(Op::OpStore, {pointer, wide_pointers_.contains(pointer)
                                             ? converted(value, pointee_of(pointer), true)
                                             : value});
  }

  void move_variable(size_t at) {
    if (std::optional<Operation> variable = retyped(module_.operations[at])) {
      // Compilers start an output with zeros, if at all.
      if (variable->operands.size() > 3) {
        variable->operands[3] =
            code_.constant_of(Op::OpConstantNull, widened(pointee_of(variable->at(1))));
      }
      variables_.push_back(*variable);
      code_.remove(at);
    }
  }

  void rewrite(size_t at) {
    const Operation& operation = module_.operations[at];
    const auto is_wide = [&](size_t index) { return wide_pointers_.contains(operation.at(index)); };
    const Op opcode = operation.opcode;
    if (opcode == Op::OpCapability &&
        operation.at(0) == operand(spv::Capability::StorageInputOutput16)) {
      code_.remove(at);
    } else if ((opcode == Op::OpTypeFloat || opcode == Op::OpTypeInt) && operation.at(1) == 16) {
      code_.require(opcode == Op::OpTypeInt ? spv::Capability::Int16 : spv::Capability::Float16);
    } else if (opcode == Op::OpVariable) {
      move_variable(at);
    } else if ((opcode == Op::OpAccessChain || opcode == Op::OpInBoundsAccessChain ||
                opcode == Op::OpCopyObject) &&
               is_wide(2)) {
      if (const std::optional<Operation> step = retyped(operation)) {
        code_.replace(at, [&] { code_.perform(opcode, step->operands); });
      }
    } else if (opcode == Op::OpLoad && is_wide(2)) {
      code_.redefine(at, [&] { return load(operation.at(2)); });
    } else if (opcode == Op::OpStore && is_wide(0)) {
      code_.replace(at, [&] { store(operation.at(0), operation.at(1)); });
    } else if (opcode == Op::OpCopyMemory && (is_wide(0) || is_wide(1))) {
      code_.replace(at, [&] { store(operation.at(0), load(operation.at(1))); });
    } else if (opcode == Op::OpExtInst && is_wide(4)) {
      // An interpolation at another place.
      const Words operands(operation.operands.begin() + 2, operation.operands.end());
      const Id type = operation.at(0);
      code_.redefine(at, [&] {
        return converted(code_.compute(opcode, widened(type), operands), type, false);
      });
    }
  }

  const Module& module_;
  Declarations declared_;
  Editor code_;
  std::map<Id, Id> wide_types_;
  std::set<Id> wide_pointers_;
  std::vector<Operation> variables_;
};

}  // namespace

Module widen_interface(const Module& module, const EntryPoint& entry) {
  const std::vector<spv::Capability> capabilities = capabilities_of(module);
  return std::ranges::count(capabilities, spv::Capability::StorageInputOutput16) == 0
             ? module
             : InterfaceWidener(module, entry).run();
}

}  // namespace shaderlens::spirv
// NOLINTEND(misc-no-recursion)
