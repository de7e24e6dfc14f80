#include "compile/spirv/declarations.hpp"

#include <fmt/format.h>

#include <utility>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Op;

template <typename Map>
std::string text_for(const Map& texts, const typename Map::key_type& key) {
  const auto found = texts.find(key);
  return found == texts.end() ? "" : found->second;
}

bool is_composite(const Operation& operation) {
  return operation.opcode == Op::OpConstantComposite ||
         operation.opcode == Op::OpSpecConstantComposite;
}

}  // namespace

Declarations::Declarations(const Module& module) {
  bool is_global = true;
  for (const Operation& operation : module.operations) {
    is_global &= operation.opcode != Op::OpFunction;
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(operation.opcode, &has_result, &has_type);
    if (has_result) {
      by_id_[operation.at(has_type ? 1 : 0)] = &operation;
    }
    if (operation.opcode == Op::OpVariable && is_global) {
      variables_.push_back(&operation);
    } else if (operation.opcode == Op::OpSpecConstantOp) {
      compute(operation);
    }
    add_annotation(operation);
  }
}

void Declarations::add_annotation(const Operation& operation) {
  const auto kind = [&](size_t index) { return static_cast<spv::Decoration>(operation.at(index)); };
  if (operation.opcode == Op::OpName) {
    names_[operation.at(0)] = operation.string_at(1);
  } else if (operation.opcode == Op::OpMemberName) {
    member_names_[{operation.at(0), operation.at(1)}] = operation.string_at(2);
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

std::string Declarations::member_name(Id type, uint32_t member) const {
  return text_for(member_names_, {type, member});
}

std::string Declarations::text(Id id) const {
  const Operation& operation = (*this)[id];
  return operation.opcode == Op::OpString ? operation.string_at(1) : "";
}

unsigned Declarations::width_of(Id value) const {
  const Operation* type = &(*this)[(*this)[value].at(0)];
  type = type->opcode == Op::OpTypeVector ? &(*this)[type->at(1)] : type;
  return type->opcode == Op::OpTypeInt || type->opcode == Op::OpTypeFloat ? type->at(1) : 1;
}

std::optional<uint64_t> Declarations::scalar_of(Id id) const {
  const Operation& operation = (*this)[id];
  switch (operation.opcode) {
    case Op::OpConstant:
    case Op::OpSpecConstant:
      return operation.at(2) | (uint64_t{operation.at(3)} << 32);
    case Op::OpConstantTrue:
    case Op::OpSpecConstantTrue:
      return 1;
    case Op::OpConstantFalse:
    case Op::OpSpecConstantFalse:
    case Op::OpConstantNull:
      return 0;
    default:
      const auto found = computed_.find(id);
      const bool is_scalar = found != computed_.end() && found->second.size() == 1;
      return is_scalar ? std::optional(found->second.front()) : std::nullopt;
  }
}

std::optional<Components> Declarations::components_of(Id id) const {
  if (const auto found = computed_.find(id); found != computed_.end()) {
    return found->second;
  }
  const Operation& operation = (*this)[id];
  const Operation& type = (*this)[operation.at(0)];
  const bool is_vector = type.opcode == Op::OpTypeVector;
  Components components;
  for (uint32_t index = 0; index < (is_vector ? std::min(type.at(2), 16U) : 1); ++index) {
    const std::optional<uint64_t> bits =
        scalar_of(is_composite(operation) ? operation.at(2 + index) : id);
    // Any value will do for an undefined one.
    if (!bits && operation.opcode != Op::OpUndef) {
      return std::nullopt;
    }
    components.push_back(bits.value_or(0));
  }
  return components;
}

void Declarations::compute(const Operation& operation) {
  Folding folding{.opcode = static_cast<Op>(operation.at(2)), .width = width_of(operation.at(1))};
  const std::span operands =
      std::span(operation.operands).subspan(std::min<size_t>(3, operation.operands.size()));
  const size_t count = std::min(values_taken_by(folding.opcode), operands.size());
  Words values(operands.begin(), operands.begin() + static_cast<long>(count));
  folding.literals.assign(operands.begin() + static_cast<long>(count), operands.end());
  // Only scalars and vectors have values here, so a way into an array or structure is walked.
  while (folding.opcode == Op::OpCompositeExtract && !folding.literals.empty() &&
         is_composite((*this)[values.front()])) {
    values.front() = (*this)[values.front()].at(size_t{2} + folding.literals.front());
    folding.literals.erase(folding.literals.begin());
  }
  for (const Id value : values) {
    const std::optional<Components> components = components_of(value);
    if (!components) {
      return;
    }
    folding.operands.push_back({*components, width_of(value)});
  }
  if (const std::optional<Components> result = fold(folding)) {
    computed_[operation.at(1)] = *result;
  }
}

std::optional<uint32_t> Declarations::constant(Id id) const {
  const std::optional<uint64_t> bits = scalar_of(id);
  return bits ? std::optional(static_cast<uint32_t>(*bits)) : std::nullopt;
}

uint32_t Declarations::length_of(Id array) const {
  const Id length = (*this)[array].at(2);
  const std::optional<uint64_t> bits = scalar_of(length);
  if (!bits) {
    throw Error(Status::InputFailed,
                "the length of an array cannot be worked out from the specialisation constants; it "
                "may divide by 0");
  }
  const bool is_signed = (*this)[(*this)[length].at(0)].at(2) != 0;
  const int64_t number =
      is_signed ? sign_extended(*bits, width_of(length)) : static_cast<int64_t>(*bits);
  if (number < 1 || !std::in_range<uint32_t>(number)) {
    throw Error(
        Status::InputFailed,
        fmt::format("with these specialisation constants, an array has a length of {}", number));
  }
  return static_cast<uint32_t>(number);
}

AccessPath Declarations::path_of(Id pointer) const {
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

const Operation& Declarations::pointee(Id pointer) const {
  return (*this)[(*this)[(*this)[pointer].at(0)].at(2)];
}

bool Declarations::is_private(Id variable) const {
  const Operation& operation = (*this)[variable];
  const auto storage = static_cast<spv::StorageClass>(operation.at(2));
  return operation.opcode == Op::OpVariable &&
         (storage == spv::StorageClass::Function || storage == spv::StorageClass::Private);
}

bool Declarations::is_constant(Id id) const {
  const Op opcode = (*this)[id].opcode;
  return opcode >= Op::OpConstantTrue && opcode <= Op::OpSpecConstantOp;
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
