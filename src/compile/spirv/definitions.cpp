#include "compile/spirv/definitions.hpp"

namespace shaderlens::spirv {

using spv::Op;

Definitions::Definitions(const Module& module) : shapes_(shapes_of(module)) {
  for (size_t at = 0; at < shapes_.size(); ++at) {
    if (shapes_[at].result != 0) {
      by_id_[shapes_[at].result] = &module.operations[at];
    }
  }
}

const Operation& Definitions::operator[](Id id) const {
  static const Operation nothing;
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nothing : *found->second;
}

AccessPath Definitions::path_of(Id pointer) const {
  AccessPath path;
  const Operation* step = &(*this)[pointer];
  while (step->opcode == Op::OpAccessChain || step->opcode == Op::OpInBoundsAccessChain ||
         step->opcode == Op::OpCopyObject) {
    path.indices.insert(path.indices.begin(), step->operands.begin() + 3, step->operands.end());
    step = &(*this)[step->at(2)];
  }
  path.variable = step->opcode == Op::OpVariable ? step->at(1) : 0;
  return path;
}

const Operation& Definitions::pointee(Id pointer) const {
  return (*this)[(*this)[(*this)[pointer].at(0)].at(2)];
}

bool Definitions::is_private(Id variable) const {
  const Operation& operation = (*this)[variable];
  const auto storage = static_cast<spv::StorageClass>(operation.at(2));
  return operation.opcode == Op::OpVariable &&
         (storage == spv::StorageClass::Function || storage == spv::StorageClass::Private);
}

bool Definitions::is_constant(Id id) const {
  const Op opcode = (*this)[id].opcode;
  return opcode >= Op::OpConstantTrue && opcode <= Op::OpSpecConstantOp;
}

}  // namespace shaderlens::spirv
