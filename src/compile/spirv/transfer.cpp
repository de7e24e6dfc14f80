// Counterparts are found by value numbering across the two modules. An instruction's fingerprint
// covers its opcode, its literals and the fingerprints of its operands, back to the shader's
// inputs and constants. Instructions with equal fingerprints are paired in order. Those that are
// left, because the builds differ somewhere before them, get a second chance with fingerprints
// that look back only a few steps.
#include "compile/spirv/transfer.hpp"

#include <xxhash.h>

#include <algorithm>
#include <set>
#include <unordered_map>

namespace shaderlens::spirv {
namespace {

using spv::Op;
using Fingerprint = uint64_t;

constexpr unsigned short_look_back = 3;

Fingerprint mix(Fingerprint so_far, uint64_t next) {
  return XXH3_64bits_withSeed(&next, sizeof(next), so_far);
}

bool is_structure(Op opcode) {
  static const std::set<Op> opcodes = {Op::OpFunction,    Op::OpFunctionParameter,
                                       Op::OpFunctionEnd, Op::OpLabel,
                                       Op::OpBranch,      Op::OpSelectionMerge,
                                       Op::OpLoopMerge,   Op::OpReturn,
                                       Op::OpVariable,    Op::OpUndef,
                                       Op::OpUnreachable, Op::OpPhi};
  return opcodes.contains(opcode);
}

class Fingerprinter {
 public:
  Fingerprinter(const Module& module, const DebugInfo& info)
      : module_(module), info_(info), shapes_(shapes_of(module)) {
    const auto first = std::ranges::find(module.operations, Op::OpFunction, &Operation::opcode);
    code_start_ = static_cast<size_t>(first - module.operations.begin());
    for (size_t at = 0; at < code_start_; ++at) {
      const Operation& operation = module.operations[at];
      // Variables of one type differ only in these. They may come in any order.
      if (operation.opcode == Op::OpDecorate || operation.opcode == Op::OpName) {
        const std::span rest = std::span(operation.operands).subspan(1);
        labels_[operation.at(0)] += XXH3_64bits(rest.data(), rest.size_bytes());
      }
      const Id result = shapes_[at].result;
      if (result != 0) {
        const bool is_variable = operation.opcode == Op::OpVariable;
        globals_[result] = mix(fingerprint(at, {}), is_variable ? labels_[result] : 0);
      }
    }
  }

  /// The code's operations by their fingerprints. A look-back of 0 has no limit.
  [[nodiscard]] std::map<Fingerprint, std::vector<size_t>> group(unsigned look_back) const {
    std::map<Fingerprint, std::vector<size_t>> groups;
    Values previous;
    for (unsigned round = 0; round < std::max(look_back, 1U); ++round) {
      Values current;
      groups.clear();
      for (size_t at = code_start_; at < module_.operations.size(); ++at) {
        if (!info_.is_debug[at]) {
          const Fingerprint value = fingerprint(at, look_back == 0 ? current : previous);
          current[shapes_[at].result] = value;
          groups[value].push_back(at);
        }
      }
      previous = std::move(current);
    }
    return groups;
  }

 private:
  using Values = std::unordered_map<Id, Fingerprint>;

  /// Ids that are in neither table, such as those that a loop defines later, all look alike.
  [[nodiscard]] Fingerprint fingerprint(size_t at, const Values& locals) const {
    const Operation& operation = module_.operations[at];
    auto value = static_cast<Fingerprint>(operation.opcode);
    uint64_t unordered = 0;
    for (size_t index = 0; index < operation.operands.size(); ++index) {
      uint64_t part = operation.operands[index];
      if (shapes_[at].is_id[index]) {
        const Values& table = globals_.contains(operation.at(index)) ? globals_ : locals;
        const auto found = table.find(operation.at(index));
        part = found == table.end() || found->first == shapes_[at].result ? 0 : found->second;
      }
      if (operation.opcode == Op::OpPhi) {
        unordered += part;
      } else {
        value = mix(value, part);
      }
    }
    return mix(value, unordered);
  }

  const Module& module_;
  const DebugInfo& info_;
  std::vector<Shape> shapes_;
  size_t code_start_ = 0;
  Values labels_;
  Values globals_;
};

}  // namespace

size_t transfer_places(const Module& debug, const Module& plain, DebugInfo& info) {
  const DebugInfo known = read_debug_info(debug);
  const auto offset = static_cast<Index>(info.chains.size());
  info.chains.insert(info.chains.end(), known.chains.begin(), known.chains.end());
  info.embedded.insert(known.embedded.begin(), known.embedded.end());

  const Fingerprinter from(debug, known);
  const Fingerprinter to(plain, info);
  std::vector<bool> is_taken(debug.operations.size());
  std::vector<bool> is_paired(plain.operations.size());
  size_t missing = 0;
  for (const unsigned look_back : {0U, short_look_back}) {
    auto candidates = from.group(look_back);
    missing = 0;
    for (auto& [fingerprint, wanting] : to.group(look_back)) {
      std::vector<size_t>& offered = candidates[fingerprint];
      std::erase_if(offered, [&](size_t at) { return is_taken[at]; });
      std::erase_if(wanting, [&](size_t at) { return is_paired[at]; });
      // With different numbers there is no telling which is which, unless it makes no difference.
      const bool is_one_place = !offered.empty() && std::ranges::all_of(offered, [&](size_t at) {
        return known.chain_of[at] == known.chain_of[offered.front()];
      });
      for (size_t index = 0; index < wanting.size(); ++index) {
        Index& chain = info.chain_of[wanting[index]];
        if (offered.size() != wanting.size() && !is_one_place) {
          missing += chain == 0 && !is_structure(plain.operations[wanting[index]].opcode) ? 1 : 0;
          continue;
        }
        const size_t counterpart = offered[std::min(index, offered.size() - 1)];
        is_taken[counterpart] = true;
        is_paired[wanting[index]] = true;
        chain = chain != 0 ? chain : offset + known.chain_of[counterpart];
      }
    }
    if (missing == 0) {
      break;
    }
  }
  return missing;
}

}  // namespace shaderlens::spirv
