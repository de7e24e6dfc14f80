// Each use of a buffer's variable becomes one of its member in the new block, and every pointer
// that derives from it gets a type of the new storage class.
#include "compile/spirv/root_constants.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "compile/spirv/declarations.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Op;

class PushConstantMaker {
 public:
  PushConstantMaker(const Module& module, const std::vector<RootConstants>& buffers)
      : module_(module),
        shapes_(shapes_of(module)),
        declarations_(module),
        bound_(module.bound),
        variable_(bound_++) {
    const Id block = bound_++;
    Words members = {block};
    for (const RootConstants& buffer : buffers) {
      const auto member = static_cast<uint32_t>(members.size() - 1);
      members.push_back(declarations_.pointee(buffer.variable).at(0));
      indices_[buffer.variable] = bound_++;
      declared_.push_back({Op::OpConstant, {integer_type(), indices_[buffer.variable], member}});
      decorated_.push_back(
          {Op::OpMemberDecorate, {block, member, word(spv::Decoration::Offset), buffer.offset}});
      member_types_.push_back(members.back());
    }
    declared_.push_back({Op::OpTypeStruct, members});
    decorated_.push_back({Op::OpDecorate, {block, word(spv::Decoration::Block)}});
    const Id pointer = pointer_to(block);
    declared_.push_back(
        {Op::OpVariable, {pointer, variable_, word(spv::StorageClass::PushConstant)}});
  }

  Module run() {
    const auto& operations = module_.operations;
    const size_t first_function =
        std::ranges::find(operations, Op::OpFunction, &Operation::opcode) - operations.begin();
    std::vector<Operation> code;
    for (size_t at = first_function; at < operations.size(); ++at) {
      convert(at, code);
    }
    Module result{.version = module_.version, .generator = module_.generator, .bound = bound_};
    for (size_t at = 0; at < first_function; ++at) {
      if (operations[at].opcode == Op::OpDecorate) {
        std::ranges::move(std::exchange(decorated_, {}), std::back_inserter(result.operations));
      }
      if (!is_obsolete(operations[at])) {
        result.operations.push_back(with_new_interface(at));
      }
    }
    std::ranges::move(declared_, std::back_inserter(result.operations));
    std::ranges::move(code, std::back_inserter(result.operations));
    return result;
  }

 private:
  static uint32_t word(auto value) { return static_cast<uint32_t>(value); }

  Id integer_type() {
    for (const auto* list : {&module_.operations, &std::as_const(declared_)}) {
      for (const Operation& operation : *list) {
        if (operation.opcode == Op::OpTypeInt && operation.at(1) == 32) {
          return operation.at(0);
        }
      }
    }
    declared_.push_back({Op::OpTypeInt, {bound_, 32, 0}});
    return bound_++;
  }

  Id pointer_to(Id type) {
    const auto [entry, is_new] = pointers_.try_emplace(type, bound_);
    if (is_new) {
      declared_.push_back(
          {Op::OpTypePointer, {bound_++, word(spv::StorageClass::PushConstant), type}});
    }
    return entry->second;
  }

  void convert(size_t at, std::vector<Operation>& code) {
    Operation operation = module_.operations[at];
    const bool is_pointer = operation.opcode == Op::OpAccessChain ||
                            operation.opcode == Op::OpInBoundsAccessChain ||
                            operation.opcode == Op::OpCopyObject;
    if (is_pointer && indices_.contains(declarations_.path_of(operation.at(1)).variable)) {
      operation.operands[0] = pointer_to(declarations_[operation.at(0)].at(2));
    }
    for (size_t index = 0; index < operation.operands.size(); ++index) {
      Id& operand = operation.operands[index];
      if (shapes_[at].is_id[index] && indices_.contains(operand)) {
        const Id type = pointer_to(declarations_.pointee(operand).at(0));
        code.push_back({Op::OpAccessChain, {type, bound_, variable_, indices_[operand]}});
        operand = bound_++;
      }
    }
    code.push_back(std::move(operation));
  }

  /// A block cannot be a member of another, but stays one if a uniform buffer still has its type.
  [[nodiscard]] bool is_obsolete(const Operation& operation) const {
    if (operation.decorates(spv::Decoration::Block) &&
        std::ranges::count(member_types_, operation.at(0)) != 0) {
      return std::ranges::none_of(module_.operations, [&](const Operation& other) {
        return other.opcode == Op::OpVariable && !indices_.contains(other.at(1)) &&
               declarations_.pointee(other.at(1)).at(0) == operation.at(0);
      });
    }
    const bool annotates = operation.opcode == Op::OpName || operation.opcode == Op::OpDecorate ||
                           operation.opcode == Op::OpDecorateString;
    return (annotates && indices_.contains(operation.at(0))) ||
           (operation.opcode == Op::OpVariable && indices_.contains(operation.at(1)));
  }

  /// From SPIR-V 1.4 on, an entry point lists every variable that it uses.
  [[nodiscard]] Operation with_new_interface(size_t at) const {
    Operation operation = module_.operations[at];
    if (operation.opcode != Op::OpEntryPoint) {
      return operation;
    }
    Words& words = operation.operands;
    const auto first =
        words.begin() + 3 + static_cast<ptrdiff_t>(operation.string_at(2).size() / 4);
    const auto end =
        std::remove_if(first, words.end(), [&](Id id) { return indices_.contains(id); });
    if (end != words.end()) {
      words.erase(end, words.end());
      words.push_back(variable_);
    }
    return operation;
  }

  const Module& module_;
  std::vector<Shape> shapes_;
  Declarations declarations_;
  Id bound_;
  Id variable_;
  /// By a buffer's variable, the constant that is its index in the block.
  std::map<Id, Id> indices_;
  std::map<Id, Id> pointers_;
  std::vector<Id> member_types_;
  std::vector<Operation> declared_;
  std::vector<Operation> decorated_;
};

}  // namespace

void make_push_constants(Module& module, const std::vector<RootConstants>& buffers) {
  if (!buffers.empty()) {
    module = PushConstantMaker(module, buffers).run();
  }
}

}  // namespace shaderlens::spirv
