#include "compile/spirv/declarations.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Op;

template <typename Map>
std::string text_for(const Map& texts, Id id) {
  const auto found = texts.find(id);
  return found == texts.end() ? "" : found->second;
}

}  // namespace

Declarations::Declarations(const Module& module) {
  for (const Operation& operation : module.operations) {
    if (operation.opcode == Op::OpFunction) {
      break;
    }
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(operation.opcode, &has_result, &has_type);
    if (has_result) {
      by_id_[operation.at(has_type ? 1 : 0)] = &operation;
    }
    if (operation.opcode == Op::OpVariable) {
      variables_.push_back(&operation);
    }
    add_annotation(operation);
  }
}

void Declarations::add_annotation(const Operation& operation) {
  const auto kind = [&](size_t index) { return static_cast<spv::Decoration>(operation.at(index)); };
  if (operation.opcode == Op::OpName) {
    names_[operation.at(0)] = operation.string_at(1);
  } else if (operation.opcode == Op::OpDecorate) {
    decorations_[{operation.at(0), kind(1), std::nullopt}] = operation.at(2);
  } else if (operation.opcode == Op::OpMemberDecorate) {
    decorations_[{operation.at(0), kind(2), operation.at(1)}] = operation.at(3);
  } else if (operation.opcode == Op::OpDecorateString && kind(1) == spv::Decoration::UserSemantic) {
    semantics_[operation.at(0)] = operation.string_at(2);
  }
}

const Operation& Declarations::operator[](Id id) const {
  static const Operation nothing;
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nothing : *found->second;
}

std::optional<uint32_t> Declarations::decoration(Id id, spv::Decoration which,
                                                 std::optional<uint32_t> member) const {
  const auto found = decorations_.find({id, which, member});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::string Declarations::name(Id id) const {
  return text_for(names_, id);
}

std::string Declarations::semantic(Id id) const {
  return text_for(semantics_, id);
}

std::optional<uint32_t> Declarations::constant(Id id) const {
  const Operation& operation = (*this)[id];
  const bool is_plain =
      operation.opcode == Op::OpConstant || operation.opcode == Op::OpSpecConstant;
  return is_plain ? std::optional(operation.at(2)) : std::nullopt;
}

std::set<Id> ids_used_from(const Module& module, Id function) {
  std::map<Id, std::vector<Id>> used_by;
  std::vector<Id>* current = nullptr;
  const std::vector<Shape> shapes = shapes_of(module);
  for (size_t at = 0; at < shapes.size(); ++at) {
    const Operation& operation = module.operations[at];
    if (operation.opcode == Op::OpFunction) {
      current = &used_by[shapes[at].result];
    }
    for (size_t index = 0; current != nullptr && index < operation.operands.size(); ++index) {
      if (shapes[at].is_id[index]) {
        current->push_back(operation.operands[index]);
      }
    }
  }

  std::set<Id> used;
  for (std::vector<Id> open = {function}; !open.empty();) {
    const auto callee = used_by.find(open.back());
    const bool is_new = used.insert(open.back()).second;
    open.pop_back();
    if (is_new && callee != used_by.end()) {
      open.insert(open.end(), callee->second.begin(), callee->second.end());
    }
  }
  return used;
}

}  // namespace shaderlens::spirv
