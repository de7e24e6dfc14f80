#include "compile/direct3d/nodes.hpp"

#include "compile/spirv/editor.hpp"
#include "compile/spirv/raw_blocks.hpp"

namespace shaderlens::direct3d {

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
