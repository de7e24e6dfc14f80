#include "compile/direct3d/nodes.hpp"

#include "compile/spirv/editor.hpp"
#include "compile/spirv/raw_blocks.hpp"

namespace shaderlens::direct3d {

void settle_launch(spirv::Module& module, Translation& translation) {
  using spv::Op;
  const spirv::Module original = module;
  const spirv::Declarations declared(original);
  const std::vector<unsigned> origins = std::exchange(translation.origins, {});
  module.operations.clear();
  for (size_t at = 0; at < original.operations.size(); ++at) {
    spirv::Operation own = original.operations[at];
    if (own.opcode == Op::OpDecorate && own.at(1) == spirv::operand(spv::Decoration::SpecId)) {
      continue;
    }
    const auto given = [&](uint32_t usual) {
      const auto found = translation.constants.find(
          declared.decoration(own.at(1), spv::Decoration::SpecId).value_or(~0U));
      return found == translation.constants.end() ? usual : found->second;
    };
    if (own.opcode == Op::OpSpecConstant) {
      own = {Op::OpConstant, {own.at(0), own.at(1), given(own.at(2))}};
    } else if (own.opcode == Op::OpSpecConstantTrue || own.opcode == Op::OpSpecConstantFalse) {
      const bool is_true = given(own.opcode == Op::OpSpecConstantTrue ? 1 : 0) != 0;
      own.opcode = is_true ? Op::OpConstantTrue : Op::OpConstantFalse;
    } else if (own.opcode == Op::OpSpecConstantComposite &&
               declared.decoration(own.at(1), spv::Decoration::BuiltIn)) {
      own.opcode = Op::OpConstantComposite;
    }
    module.operations.push_back(std::move(own));
    translation.origins.push_back(origins.at(at));
  }
}

void supply_records(spirv::Module& module, unsigned record_bytes) {
  using spv::Op;
  // Where the push constants have the addresses of the first record's index and of the end, and
  // the stride.
  constexpr uint64_t first_offset = 8;
  constexpr uint64_t end_offset = 16;
  constexpr uint64_t stride_offset = 24;
  const spirv::Module original = module;
  const spirv::Declarations declared(original);
  const auto source_of = [&](spirv::Id value) {
    const spirv::RawPlace place = declared[value].opcode == Op::OpLoad
                                      ? place_of(declared, declared[value].at(2))
                                      : spirv::RawPlace();
    const bool is_pushed =
        declared[place.variable].at(2) == spirv::operand(spv::StorageClass::PushConstant);
    return is_pushed ? place.offset : 0;
  };
  spirv::Editor editor(module, entry_points(original).front().function);
  for (spirv::Operation& own : module.operations) {
    const spirv::Operation& pointer = declared[own.at(2)];
    const bool is_load = own.opcode == Op::OpLoad && pointer.opcode == Op::OpAccessChain;
    const uint64_t offset = is_load ? source_of(pointer.at(2)) : 0;
    if (offset == first_offset || offset == end_offset) {
      own = {Op::OpCopyObject, {own.at(0), own.at(1), editor.word(offset == end_offset ? ~0U : 0)}};
    } else if (own.opcode == Op::OpCompositeExtract && source_of(own.at(2)) == stride_offset) {
      own = {Op::OpCopyObject, {own.at(0), own.at(1), editor.word(record_bytes)}};
    }
  }
  module = editor.finish(0);
}

}  // namespace shaderlens::direct3d
