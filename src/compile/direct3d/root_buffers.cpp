// The translator loads an address from the push constants, casts it to a pointer to a block, and
// indexes that. The cast goes, and a uniform buffer of the block's type takes its place.
#include "compile/direct3d/root_buffers.hpp"

#include "compile/spirv/editor.hpp"
#include "compile/spirv/raw_blocks.hpp"

namespace shaderlens::direct3d {

spirv::Id root_variable(const spirv::Declarations& declared) {
  spirv::Id pushed = 0;
  for (const spirv::Operation* variable : declared.variables()) {
    const spirv::Id id = variable->at(1);
    if (declared.decoration(id, spv::Decoration::DescriptorSet) == spirv::operand(Tag::Root)) {
      return id;
    }
    pushed = variable->at(2) == spirv::operand(spv::StorageClass::PushConstant) ? id : pushed;
  }
  return pushed;
}

spirv::Module with_root_buffers_bound(const spirv::Module& module, const PlacedStage& stage) {
  using spirv::Id;
  using spv::Op;
  constexpr auto uniform = spv::StorageClass::Uniform;
  // By the offsets of their addresses.
  std::map<uint64_t, uint32_t> bindings;
  for (uint32_t index = 0; index < stage.placements.size(); ++index) {
    if (stage.placements[index].kind == Placement::Kind::Address &&
        stage.bytecode.description.bindings[index].kind == 'b') {
      bindings[8ULL * stage.placements[index].index] = index;
    }
  }
  if (bindings.empty()) {
    return module;
  }
  const spirv::Declarations declared(module);
  const Id root = root_variable(declared);
  spirv::Module changed = module;
  spirv::Editor editor(changed, entry_points(module).front().function);
  std::map<std::pair<uint32_t, Id>, Id> variables;
  std::map<Id, Id> by_cast;
  for (spirv::Operation& operation : changed.operations) {
    if (operation.opcode == Op::OpBitcast &&
        declared[operation.at(0)].opcode == Op::OpTypePointer &&
        declared[operation.at(2)].opcode == Op::OpLoad) {
      const spirv::RawPlace place = place_of(declared, declared[operation.at(2)].at(2));
      const auto binding = bindings.find(place.offset);
      if (binding == bindings.end() || place.variable != root) {
        continue;
      }
      const Id block = declared[operation.at(0)].at(2);
      Id& variable = variables[{binding->second, block}];
      if (variable == 0) {
        variable = editor.variable(uniform, block);
        editor.decorate(variable, spv::Decoration::DescriptorSet, {spirv::operand(Tag::Binding)});
        editor.decorate(variable, spv::Decoration::Binding, {binding->second});
      }
      by_cast[operation.at(1)] = variable;
      operation.opcode = Op::OpNop;
    } else if (operation.opcode == Op::OpInBoundsAccessChain && by_cast.contains(operation.at(2))) {
      operation.opcode = Op::OpAccessChain;
      operation.operands[0] = editor.pointer_type(uniform, declared[operation.at(0)].at(2));
      operation.operands[2] = by_cast[operation.at(2)];
    }
  }
  spirv::Module result = editor.finish(0);
  std::erase_if(result.operations,
                [](const spirv::Operation& each) { return each.opcode == Op::OpNop; });
  return result;
}

}  // namespace shaderlens::direct3d
