// Which events a wait waits for. A counter's events retire in order, so a wait that leaves N
// pending is for all but the newest N, less those that an earlier wait has retired already.
// The search runs backward along every path of the wave, counting events as it passes them.
// Searches that reach a block with the same counts go on as one.
#include <algorithm>
#include <map>

#include "analysis/dependencies.hpp"
#include "analysis/dependency_graph.hpp"
#include "model/predecessors.hpp"

namespace shaderlens {
namespace {

constexpr unsigned unbounded = ~0U;

struct Walk {
  Index block = 0;
  /// How many more events are too new to be waited for.
  unsigned skip = 0;
  /// How many more events can still have been pending, given the waits passed so far.
  unsigned pending = unbounded;

  auto operator<=>(const Walk&) const = default;
};

/// Walks back from just before `end` to the start of the block. Whether to go on from there.
bool walk_block(const Listing& listing, Index counter, Index end, Walk& walk,
                std::vector<DependencyNode>& found) {
  for (Index at = end; at-- > listing.blocks[walk.block].first;) {
    const Instruction& instruction = listing.instructions[at];
    if (std::ranges::count(instruction.signals, counter) != 0) {
      if (walk.skip == 0) {
        found.push_back(at);
      } else {
        --walk.skip;
      }
      walk.pending -= walk.pending == unbounded ? 0 : 1;
    }
    for (const Wait& wait : instruction.waits) {
      if (wait.counter == counter) {
        walk.pending = std::min(walk.pending, wait.leave);
      }
    }
    if (walk.pending <= walk.skip) {
      return false;
    }
  }
  return true;
}

/// The searches of one counter.
class EventFinder {
 public:
  EventFinder(const Listing& listing, const Predecessors& predecessors, Index counter)
      : listing_(listing),
        predecessors_(predecessors),
        counter_(counter),
        graph_{.instruction_count = static_cast<Index>(listing.instructions.size())} {}

  void add_wait(Index at, unsigned leave) {
    for (const DependencyNode node : walk_from(at, {block_of(listing_, at), leave})) {
      graph_.dependents.emplace_back(at, node);
    }
    while (!open_.empty()) {
      const auto [walk, junction] = open_.back();
      open_.pop_back();
      std::vector<DependencyNode> found = walk_from(listing_.blocks[walk.block].end(), walk);
      graph_.links_of(junction) = std::move(found);
    }
  }

  [[nodiscard]] const DependencyGraph& graph() const { return graph_; }

 private:
  /// The events in the block, and a junction for each way on from its start.
  std::vector<DependencyNode> walk_from(Index end, Walk walk) {
    std::vector<DependencyNode> found;
    if (!walk_block(listing_, counter_, end, walk, found)) {
      return found;
    }
    for (const Arrival& arrival : predecessors_[walk.block]) {
      const auto [entry, is_new] = junctions_.try_emplace({arrival.from, walk.skip, walk.pending});
      if (is_new) {
        entry->second = graph_.add_junction();
        open_.emplace_back(*entry);
      }
      found.push_back(entry->second);
    }
    return found;
  }

  const Listing& listing_;
  const Predecessors& predecessors_;
  Index counter_;
  DependencyGraph graph_;
  std::map<Walk, DependencyNode> junctions_;
  std::vector<std::pair<Walk, DependencyNode>> open_;
};

}  // namespace

void add_wait_dependencies(const Listing& listing, Dependencies& dependencies) {
  const Predecessors predecessors = find_predecessors(listing, Scope::Wave);
  std::map<Index, EventFinder> finders;
  for (Index at = 0; at < listing.instructions.size(); ++at) {
    for (const Wait& wait : listing.instructions[at].waits) {
      finders.try_emplace(wait.counter, listing, predecessors, wait.counter)
          .first->second.add_wait(at, wait.leave);
    }
  }
  for (const auto& [counter, finder] : finders) {
    add_dependencies(finder.graph(), DependencyKind::Wait, dependencies);
  }
}

}  // namespace shaderlens
