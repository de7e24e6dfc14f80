#include "compile/spirv/origins.hpp"

#include <algorithm>
#include <set>

#include "compile/spirv/constructs.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Op;

bool is_merge(Op opcode) {
  return opcode == Op::OpSelectionMerge || opcode == Op::OpLoopMerge;
}

bool makes_no_code(Op opcode) {
  return opcode == Op::OpFunction || opcode == Op::OpFunctionParameter || opcode == Op::OpLabel ||
         opcode == Op::OpFunctionEnd;
}

/// Whether it belongs to the sections that come before OpString.
bool precedes_strings(const Operation& operation) {
  static const std::set<Op> early = {Op::OpCapability,     Op::OpExtension,  Op::OpExtInstImport,
                                     Op::OpMemoryModel,    Op::OpEntryPoint, Op::OpExecutionMode,
                                     Op::OpExecutionModeId};
  return early.contains(operation.opcode);
}

/// Removes the names of the `dropped` instructions, and the strings that only they used. Those hold
/// paths, which would make the driver's hash of the pipeline differ from run to run.
void drop_leftovers(Module& module, const std::set<Id>& dropped) {
  std::set<Id> arguments;
  for (const Operation& operation : module.operations) {
    if (operation.opcode == Op::OpExtInst) {
      arguments.insert(operation.operands.begin(), operation.operands.end());
    }
  }
  std::erase_if(module.operations, [&](const Operation& operation) {
    return (operation.opcode == Op::OpName && dropped.contains(operation.at(0))) ||
           (operation.opcode == Op::OpString && !arguments.contains(operation.at(0)));
  });
}

}  // namespace

class Origins::Stamper {
 public:
  Stamper(const Module& module, const DebugInfo& info, Id entry, std::vector<Function>& functions)
      : module_(module),
        info_(info),
        constructs_(find_constructs(module, entry)),
        functions_(functions),
        origins_(module.operations.size()) {
    for (size_t index = 0; index < module.operations.size(); ++index) {
      if (module.operations[index].opcode == Op::OpFunction) {
        starts_[module.operations[index].at(1)] = index;
      }
    }
  }

  /// Numbers a function after all that it calls, and gives its index.
  size_t number(Id id, uint64_t base) {  // NOLINT(misc-no-recursion): valid shaders never recurse.
    if (const auto known = numbered_.find(id); known != numbered_.end()) {
      return known->second;
    }
    Function function;
    constexpr Index no_chain = ~Index{0};
    Index current = no_chain;
    for (size_t at = starts_.at(id); opcode(at) != Op::OpFunctionEnd; ++at) {
      if (opcode(at) == Op::OpLabel) {
        current = no_chain;
      }
      if (info_.is_debug[at] || makes_no_code(opcode(at))) {
        continue;
      }
      const Index chain = chain_at(at);
      const bool is_call = opcode(at) == Op::OpFunctionCall;
      const Construct& construct = constructs_[at];
      // Advice counts the code of each slow operation and each store apart.
      const bool stands_alone = is_call || construct.components != 0 || construct.store_group != 0;
      if (stands_alone || chain != current || construct != function.slots.back().construct) {
        Slot slot{.origin = ++function.size, .chain = info_.chains[chain], .construct = construct};
        origins_[at] = base + slot.origin;
        current = chain;
        if (is_call) {
          const size_t callee = number(module_.operations[at].at(2), 0);
          slot.callee = callee;
          function.size += functions_[callee].size;
          current = no_chain;
        }
        function.slots.push_back(std::move(slot));
      }
      if (base + function.size >= stand_in_origin) {
        throw Error(Status::InputFailed, "the shader is too large once its calls are inlined");
      }
    }
    functions_.push_back(std::move(function));
    return numbered_[id] = functions_.size() - 1;
  }

  [[nodiscard]] Module rewrite() const {
    const Id file = module_.bound;
    Module result{.version = module_.version, .generator = module_.generator, .bound = file + 1};
    std::set<Id> dropped;
    for (size_t at = 0; at < module_.operations.size(); ++at) {
      if (origins_[at] != 0) {
        result.operations.push_back({Op::OpLine, {file, static_cast<uint32_t>(origins_[at]), 0}});
      }
      if (!info_.is_debug[at]) {
        result.operations.push_back(module_.operations[at]);
      } else if (opcode(at) == Op::OpExtInst) {
        dropped.insert(module_.operations[at].at(1));
      }
    }
    drop_leftovers(result, dropped);
    result.operations.insert(std::ranges::find_if_not(result.operations, precedes_strings),
                             {Op::OpString, {file, 0}});
    return result;
  }

 private:
  [[nodiscard]] Op opcode(size_t at) const { return module_.operations[at].opcode; }

  /// Nothing may come between a merge instruction and its branch, so they share a place.
  [[nodiscard]] Index chain_at(size_t at) const {
    size_t merge = at;
    while (merge > 0 && info_.is_debug[merge - 1]) {
      --merge;
    }
    return info_.chain_of[merge > 0 && is_merge(opcode(merge - 1)) ? merge - 1 : at];
  }

  const Module& module_;
  const DebugInfo& info_;
  std::vector<Construct> constructs_;
  std::vector<Function>& functions_;
  std::map<Id, size_t> starts_;
  std::map<Id, size_t> numbered_;
  /// For each operation, the origin that starts at it, or 0.
  std::vector<uint64_t> origins_;
};

Module Origins::stamp(const Module& module, const DebugInfo& info, Id entry) {
  Stamper stamper(module, info, entry, functions_);
  const size_t function = stamper.number(entry, used_);
  entries_[used_] = function;
  used_ += functions_[function].size + 1;
  return stamper.rewrite();
}

Chain Origins::resolve(uint32_t origin) const {
  Chain chain;
  for (const Slot* slot : slots_of(origin)) {
    chain.insert(chain.end(), slot->chain.begin(), slot->chain.end());
  }
  return chain;
}

const Construct* Origins::construct_of(uint32_t origin) const {
  const std::vector<const Slot*> slots = slots_of(origin);
  return slots.empty() || slots.back()->construct == Construct() ? nullptr
                                                                 : &slots.back()->construct;
}

std::vector<const Origins::Slot*> Origins::slots_of(uint32_t origin) const {
  auto entry = entries_.lower_bound(origin);
  if (entry == entries_.begin() || origin >= used_) {
    return {};
  }
  --entry;
  std::vector<const Slot*> found;
  uint64_t rest = origin - entry->first;
  for (std::optional<size_t> function = entry->second; function;) {
    const std::vector<Slot>& slots = functions_[*function].slots;
    const auto next = std::ranges::upper_bound(slots, rest, {}, &Slot::origin);
    if (next == slots.begin()) {
      break;
    }
    const Slot& slot = *std::prev(next);
    found.push_back(&slot);
    rest -= slot.origin;
    if (rest == 0) {
      return found;
    }
    function = slot.callee;
  }
  return {};
}

}  // namespace shaderlens::spirv
