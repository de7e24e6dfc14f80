// Reaching definitions, as in the construction of SSA form: a junction stands for a register's
// value at the start of each block where it is live, and after each write that may leave the old
// value.
#include <algorithm>
#include <array>

#include "analysis/dependencies.hpp"
#include "analysis/dependency_graph.hpp"
#include "model/predecessors.hpp"

namespace shaderlens {
namespace {

/// The parts of one register that an instruction accesses, in each scope. Each trace reads these,
/// which lie together in memory, and not the instructions.
struct Use {
  Index instruction = 0;
  uint64_t undefined = 0;
  uint64_t written = 0;
  std::array<uint64_t, 2> read{};
  std::array<uint64_t, 2> replaced{};
};

using Uses = std::vector<Use>;

constexpr size_t slot_of(Scope scope) {
  return scope == Scope::Lane ? 0 : 1;
}

/// For each register, ascending.
std::vector<Uses> find_uses(const Listing& listing) {
  std::vector<Uses> uses(listing.registers.size());
  for (Index at = 0; at < listing.instructions.size(); ++at) {
    const auto use_of = [&](const Access& access) -> Use& {
      Uses& own = uses[access.reg];
      return own.empty() || own.back().instruction != at ? own.emplace_back(at) : own.back();
    };
    const Instruction& instruction = listing.instructions[at];
    for (const Access& access : instruction.undefines) {
      use_of(access).undefined |= access.parts;
    }
    for (const Access& read : instruction.reads) {
      use_of(read).read[slot_of(scope_of(read))] |= read.parts;
    }
    for (const Access& write : instruction.writes) {
      Use& use = use_of(write);
      use.written |= write.parts;
      for (const Scope scope : {Scope::Lane, Scope::Wave}) {
        use.replaced[slot_of(scope)] |= replaces(write, scope) ? write.parts : 0;
      }
    }
  }
  return uses;
}

/// For each register, groups of its parts such that no access takes only some of a group.
std::vector<std::vector<uint64_t>> group_parts(const Listing& listing) {
  std::vector<std::vector<uint64_t>> groups(listing.registers.size(), {~uint64_t{0}});
  const auto split_by = [&](const std::vector<Access>& accesses) {
    for (const Access& access : accesses) {
      std::vector<uint64_t>& own = groups[access.reg];
      for (size_t index = own.size(); index-- > 0;) {
        const uint64_t inside = own[index] & access.parts;
        if (inside != 0 && inside != own[index]) {
          own[index] &= ~inside;
          own.push_back(inside);
        }
      }
    }
  };
  for (const Instruction& instruction : listing.instructions) {
    split_by(instruction.undefines);
    split_by(instruction.reads);
    split_by(instruction.writes);
  }
  for (const Block& block : listing.blocks) {
    for (const Scope scope : {Scope::Lane, Scope::Wave}) {
      for (const Edge& edge : edges_of(block, scope)) {
        split_by(edge.undefines);
      }
    }
  }
  return groups;
}

/// One group of a register's parts, as the readers of one scope see it.
struct TracedValue {
  Index reg = 0;
  uint64_t parts = 0;
  Scope scope = Scope::Lane;
};

/// Takes `reaching` from before the instruction to after it.
void step_over(const Use& use, const TracedValue& value, std::optional<DependencyNode>& reaching,
               DependencyGraph& graph) {
  if ((use.undefined & value.parts) != 0) {
    reaching.reset();
  }
  if (reaching && (use.read[slot_of(value.scope)] & value.parts) != 0) {
    graph.dependents.emplace_back(use.instruction, *reaching);
  }
  if ((use.written & value.parts) != 0) {
    const bool may_stay = (use.replaced[slot_of(value.scope)] & value.parts) == 0;
    reaching =
        reaching && may_stay ? graph.add_junction({*reaching, use.instruction}) : use.instruction;
  }
}

DependencyGraph trace_value(const Listing& listing, const Liveness& liveness,
                            const TracedValue& value, const Uses& uses) {
  DependencyGraph graph{.instruction_count = static_cast<Index>(listing.instructions.size())};
  std::vector<std::optional<DependencyNode>> entering(listing.blocks.size());
  for (Index block = 0; block < listing.blocks.size(); ++block) {
    if (liveness.blocks[block].live_in[value.reg]) {
      entering[block] = graph.add_junction();
    }
  }
  auto next = uses.begin();
  for (Index block = 0; block < listing.blocks.size(); ++block) {
    std::optional<DependencyNode> reaching = entering[block];
    for (; next != uses.end() && next->instruction < listing.blocks[block].end(); ++next) {
      step_over(*next, value, reaching, graph);
    }
    for (const Edge& edge : edges_of(listing.blocks[block], value.scope)) {
      const std::optional<DependencyNode> onward = entering[edge.block];
      if (reaching && onward && (parts_of(edge.undefines, value.reg) & value.parts) == 0) {
        graph.links_of(*onward).push_back(*reaching);
      }
    }
  }
  return graph;
}

}  // namespace

void add_data_dependencies(const Listing& listing, const Liveness& liveness,
                           Dependencies& dependencies) {
  const std::vector<Uses> uses = find_uses(listing);
  const std::vector<std::vector<uint64_t>> groups = group_parts(listing);
  for (const Scope scope : {Scope::Lane, Scope::Wave}) {
    for (Index reg = 0; reg < uses.size(); ++reg) {
      for (const uint64_t parts : groups[reg]) {
        const auto reads_it = [&](const Use& use) {
          return (use.read[slot_of(scope)] & parts) != 0;
        };
        if (std::ranges::any_of(uses[reg], reads_it)) {
          add_dependencies(trace_value(listing, liveness, {reg, parts, scope}, uses[reg]),
                           DependencyKind::Data, dependencies);
        }
      }
    }
  }
}

}  // namespace shaderlens
