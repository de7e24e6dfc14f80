#include "programs/worker/renumbering.hpp"

#include <algorithm>
#include <set>

#include "compile/spirv/module.hpp"

namespace shaderlens {
namespace {

/// Gaps between bindings take no room in a set, so closing them changes no code.
constexpr uint32_t highest_kept_binding = 4095;

}  // namespace

Renumbering::Renumbering(const PipelineState& state, uint32_t most_sets) {
  std::map<uint32_t, std::set<uint32_t>> sets;
  for (const Descriptor& descriptor : state.descriptors) {
    sets[descriptor.set].insert(descriptor.binding);
  }
  if (!state.may_renumber || sets.empty()) {
    return;
  }
  joins_sets_ = sets.size() > most_sets;
  const bool keeps_sets = sets.rbegin()->first < most_sets;
  std::map<uint32_t, uint32_t> next_binding;
  uint32_t rank = 0;
  for (const auto& [set, bindings] : sets) {
    const uint32_t new_set = keeps_sets ? set : std::min(rank++, most_sets - 1);
    const bool is_joined = joins_sets_ && new_set == most_sets - 1;
    const bool keeps_bindings = !is_joined && *bindings.rbegin() <= highest_kept_binding;
    for (const uint32_t binding : bindings) {
      const Place moved(new_set, keeps_bindings ? binding : next_binding[new_set]++);
      if (moved != Place(set, binding)) {
        moves_[{set, binding}] = moved;
      }
    }
  }
}

void Renumbering::apply(uint32_t& set, uint32_t& binding) const {
  if (const auto found = moves_.find({set, binding}); found != moves_.end()) {
    std::tie(set, binding) = found->second;
  }
}

void Renumbering::apply(Job& job) const {
  if (moves_.empty()) {
    return;
  }
  for (Descriptor& descriptor : job.state.descriptors) {
    apply(descriptor.set, descriptor.binding);
  }
  for (StageCode& stage : job.stages) {
    apply(stage);
  }
}

void Renumbering::apply(StageCode& stage) const {
  spirv::Module module = spirv::from_words(stage.spirv);
  std::map<spirv::Id, uint32_t*> sets;
  std::map<spirv::Id, uint32_t*> bindings;
  for (spirv::Operation& operation : module.operations) {
    if (operation.decorates(spv::Decoration::DescriptorSet)) {
      sets[operation.at(0)] = &operation.operands.at(2);
    } else if (operation.decorates(spv::Decoration::Binding)) {
      bindings[operation.at(0)] = &operation.operands.at(2);
    }
  }
  for (const auto& [variable, set] : sets) {
    if (bindings.contains(variable)) {
      apply(*set, *bindings[variable]);
    }
  }
  stage.spirv = spirv::to_words(module);
}

}  // namespace shaderlens
