#include "compile/spirv/raw_blocks.hpp"

namespace shaderlens::spirv {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): types nest only as deep as the validator allows.
void add_named_parts(const Declarations& declared, const NamedPart& whole,
                     std::vector<NamedPart>& parts) {
  const Operation& type = declared[whole.type];
  if (type.opcode != spv::Op::OpTypeStruct) {
    parts.push_back(whole);
  }
  for (uint32_t member = 0;
       type.opcode == spv::Op::OpTypeStruct && member + 1 < type.operands.size(); ++member) {
    const uint32_t offset =
        declared.decoration(whole.type, spv::Decoration::Offset, member).value_or(0);
    add_named_parts(declared,
                    {whole.type, member, type.at(member + 1), whole.offset + offset,
                     whole.path + "." + declared.member_name(whole.type, member)},
                    parts);
  }
}

}  // namespace

RawPlace place_of(const Declarations& declared, Id pointer) {
  const AccessPath path = declared.path_of(pointer);
  RawPlace place{.variable = path.variable};
  if (path.variable == 0) {
    return place;
  }
  const Operation* type = &declared.pointee(path.variable);
  for (const Id step : path.indices) {
    const std::optional<uint32_t> index = declared.constant(step);
    if (type->opcode == spv::Op::OpTypeStruct) {
      place.offset += declared.decoration(type->at(0), spv::Decoration::Offset, index).value_or(0);
      type = &declared[type->at(size_t{1} + index.value_or(0))];
      continue;
    }
    // An array of blocks has no stride.
    const uint64_t stride =
        type->opcode == spv::Op::OpTypeVector
            ? declared[type->at(1)].at(1) / 8
            : declared.decoration(type->at(0), spv::Decoration::ArrayStride).value_or(0);
    place.offset += stride * index.value_or(0);
    place.is_dynamic |= stride != 0 && !index;
    type = &declared[type->at(1)];
  }
  return place;
}

std::vector<NamedPart> innermost_members(const Declarations& declared, Id structure) {
  std::vector<NamedPart> parts;
  add_named_parts(declared, {.type = structure}, parts);
  return parts;
}

std::vector<NamedPart> named_parts(const Declarations& declared, Id structure) {
  std::vector<NamedPart> parts = innermost_members(declared, structure);
  std::erase_if(parts, [&](const NamedPart& part) {
    const spv::Op kind = declared[part.type].opcode;
    return kind != spv::Op::OpTypeInt && kind != spv::Op::OpTypeFloat &&
           kind != spv::Op::OpTypeVector;
  });
  return parts;
}

uint32_t component_count(const Declarations& declared, Id type) {
  return declared[type].opcode == spv::Op::OpTypeVector ? declared[type].at(2) : 1;
}

const Operation& scalar_of(const Declarations& declared, Id type) {
  return declared[declared[type].opcode == spv::Op::OpTypeVector ? declared[type].at(1) : type];
}

}  // namespace shaderlens::spirv
