#include "compile/direct3d/places.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <unordered_map>

#include "base/files.hpp"

namespace shaderlens::direct3d {
namespace {

/// Compilers spell one file in several ways.
std::string normal_name(const std::string& written) {
  std::string name = decode_text(written);
  std::ranges::replace(name, '\\', '/');
  return std::filesystem::path(name).lexically_normal();
}

/// The translator makes a function for an operation when it first meets one, and calls it for all.
/// Its code belongs to each call, and not to the first.
void clear_shared_functions(const spirv::Module& module, std::vector<unsigned>& origins) {
  const spirv::Id entry = entry_points(module).front().function;
  std::set<unsigned> own;
  size_t first = 0;
  for (size_t at = 0; at < origins.size(); ++at) {
    if (module.operations[at].opcode == spv::Op::OpFunction) {
      first = at;
      own = {0};
    }
    own.insert(origins[at]);
    if (module.operations[at].opcode == spv::Op::OpFunctionEnd && own.size() == 2 &&
        module.operations[first].at(1) != entry) {
      std::ranges::fill(std::span(origins).subspan(first, at - first), 0);
    }
  }
}

/// Giving the code a structure adds branches, which belong to what they test. A merge instruction
/// goes with the branch after it.
void place_branches(const spirv::Module& module, std::vector<Index>& chain_of) {
  std::unordered_map<spirv::Id, Index> by_result;
  for (size_t at = 1; at < chain_of.size(); ++at) {
    const spirv::Operation& operation = module.operations[at];
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(operation.opcode, &has_result, &has_type);
    if (has_result && has_type) {
      by_result[operation.at(1)] = chain_of[at];
    }
    if (chain_of[at] == 0 && (operation.opcode == spv::Op::OpBranchConditional ||
                              operation.opcode == spv::Op::OpSwitch)) {
      chain_of[at] = by_result[operation.at(0)];
    }
    const spv::Op before = module.operations[at - 1].opcode;
    if (before == spv::Op::OpSelectionMerge || before == spv::Op::OpLoopMerge) {
      chain_of[at - 1] = chain_of[at];
    }
  }
}

}  // namespace

spirv::DebugInfo places_of(const spirv::Module& module, const Translation& translation,
                           const std::string& listing) {
  const Trace& trace = translation.trace;
  spirv::DebugInfo info;
  std::vector<std::string> names;
  for (const SourceFile& file : trace.files) {
    names.push_back(trace.is_disassembly ? listing : normal_name(file.name));
    if (!file.text.empty()) {
      info.embedded[names.back()] = file.text;
    }
  }
  std::vector<unsigned> origins = translation.origins;
  origins.resize(module.operations.size());
  clear_shared_functions(module, origins);
  std::map<spirv::Chain, Index> known = {{{}, 0}};
  std::unordered_map<unsigned, Index> by_origin;
  for (const auto& [origin, places] : trace.chains) {
    spirv::Chain chain;
    for (const Place& place : places) {
      chain.push_back(
          {names.at(place.file), place.line, place.column, decode_text(place.function)});
    }
    const auto [entry, is_new] = known.try_emplace(chain, info.chains.size());
    if (is_new) {
      info.chains.push_back(std::move(chain));
    }
    by_origin[origin] = entry->second;
  }
  for (size_t at = 0; at < origins.size(); ++at) {
    const spv::Op opcode = module.operations[at].opcode;
    info.is_debug.push_back(opcode == spv::Op::OpSource);
    info.chain_of.push_back(origins[at] == 0 ? 0 : by_origin[origins[at]]);
  }
  place_branches(module, info.chain_of);
  return info;
}

}  // namespace shaderlens::direct3d
