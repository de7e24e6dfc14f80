// Taint spreads from everything that can differ between runs: through operands, through private
// variables, and through the branches that decide whether a store happens. A table that stays clean
// is constant. The order of stores plays no part, so this errs towards taint.
#include <algorithm>

#include "compile/spirv/constructs.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Op;

class Taint {
 public:
  Taint(const Module& module, const std::vector<Shape>& shapes, const Declarations& declarations)
      : declarations_(declarations) {
    for (size_t known = ~size_t{0}; known != ids_.size();) {
      known = ids_.size();
      for (size_t at = 0; at < module.operations.size(); ++at) {
        spread(module.operations[at], shapes[at]);
      }
    }
  }

  [[nodiscard]] bool has(Id id) const { return ids_.contains(id); }

 private:
  /// A construct is known by the label at which it ends.
  [[nodiscard]] bool is_conditional() const {
    return std::ranges::any_of(open_, [&](Id end) { return has(end); });
  }

  [[nodiscard]] bool reads_taint(const Operation& operation, const Shape& shape) const {
    for (size_t index = 0; index < operation.operands.size(); ++index) {
      const Id id = operation.operands[index];
      if (shape.is_id[index] && has(id) &&
          (operation.opcode == Op::OpPhi || declarations_[id].opcode != Op::OpLabel)) {
        return true;
      }
    }
    return false;
  }

  void spread(const Operation& operation, const Shape& shape) {
    switch (operation.opcode) {
      case Op::OpLabel:
        label_ = shape.result;
        std::erase(open_, label_);
        return;
      case Op::OpSelectionMerge:
      case Op::OpLoopMerge:
        open_.push_back(operation.at(0));
        return;
      case Op::OpBranchConditional:
      case Op::OpSwitch:
        // It may leave any construct that it is in.
        if (has(operation.at(0))) {
          ids_.insert(open_.begin(), open_.end());
        }
        return;
      case Op::OpStore:
      case Op::OpCopyMemory:
        if (reads_taint(operation, shape) || is_conditional()) {
          ids_.insert(declarations_.path_of(operation.at(0)).variable);
        }
        return;
      case Op::OpFunctionCall:
        for (size_t index = 3; index < operation.operands.size(); ++index) {
          ids_.insert(declarations_.path_of(operation.at(index)).variable);
        }
        break;
      default:
        break;
    }
    const bool is_source =
        operation.opcode == Op::OpFunctionCall || operation.opcode == Op::OpFunctionParameter ||
        (operation.opcode == Op::OpVariable && !declarations_.is_private(shape.result)) ||
        (operation.opcode == Op::OpPhi && (has(label_) || is_conditional()));
    if (shape.result != 0 && (is_source || reads_taint(operation, shape))) {
      ids_.insert(shape.result);
    }
  }

  const Declarations& declarations_;
  std::set<Id> ids_;
  std::vector<Id> open_;
  Id label_ = 0;
};

}  // namespace

std::set<Id> find_constant_tables(const Module& module, const std::vector<Shape>& shapes,
                                  const Declarations& declarations, Id entry) {
  std::set<Id> tables;
  std::set<Id> read;
  std::set<Id> changing;
  Id function = 0;
  for (const Operation& operation : module.operations) {
    function = operation.opcode == Op::OpFunction ? operation.at(1) : function;
    if (operation.opcode == Op::OpLoad) {
      read.insert(declarations.path_of(operation.at(2)).variable);
    }
    const Id variable =
        operation.opcode == Op::OpStore ? declarations.path_of(operation.at(0)).variable : 0;
    if (!declarations.is_private(variable) ||
        declarations.pointee(variable).opcode != Op::OpTypeArray) {
      continue;
    }
    // Storing a whole constant is how front ends spell a table that is declared constant already.
    const bool is_declared =
        variable == operation.at(0) && declarations.is_constant(operation.at(1));
    const bool is_global =
        static_cast<spv::StorageClass>(declarations[variable].at(2)) == spv::StorageClass::Private;
    (read.contains(variable) || is_declared || (is_global && function != entry) ? changing : tables)
        .insert(variable);
  }
  if (!tables.empty()) {
    const Taint taint(module, shapes, declarations);
    std::erase_if(tables, [&](Id table) { return changing.contains(table) || taint.has(table); });
  }
  return tables;
}

}  // namespace shaderlens::spirv
