// A compiler flattens branches, unrolls and rotates loops, and moves code up and down, so no single
// instruction tells how often its block runs. Instead, blocks that always run together form a
// region, on both sides, and regions are matched:
//
// 1. A machine loop is the outermost counted loop whose exit test it holds.
// 2. Each instruction votes for the counted region it came from. Votes from another loop, or for a
//    region that a dominator has taken, are for code that was moved. The winner gives way to a
//    region around it that has votes too, since then its branch was flattened.
// 3. Copies of a region, in an unrolled loop, share its count evenly.
// 4. What flows into a block flows out, which settles some regions that have no votes. The rest are
//    unmatched, and run as often as the code around them, as in the static cost.
#include "analysis/counts/weights.hpp"

#include <algorithm>
#include <set>

#include "analysis/counts/graph.hpp"

namespace shaderlens::live {
namespace {

using Votes = std::map<Index, unsigned>;

Graph graph_of(const spirv::CountedBlocks& counted) {
  Graph graph;
  for (const spirv::CountedBlock& block : counted.blocks) {
    graph.successors.push_back(block.successors);
    graph.is_exit.push_back(block.is_exit || block.successors.empty());
    graph.loop.push_back(block.loop);
  }
  return graph;
}

/// Whether lanes part only by real branches, so that no block runs with all lanes masked off.
bool branches_for_real(const Listing& listing) {
  std::set<Index> reached = {0};
  for (const Block& block : listing.blocks) {
    for (const Edge& edge : block.lane_edges) {
      if (std::ranges::count(block.wave_edges, edge.block, &Edge::block) == 0) {
        return false;
      }
      reached.insert(edge.block);
    }
  }
  return reached.size() == listing.blocks.size();
}

/// Where a block can run, and cost its cycles, with no lanes, it takes the wave's edges. Elsewhere
/// those only say which side of a branch runs first.
Graph graph_of(const Listing& listing, const ControlFlow& flow) {
  const auto edges = branches_for_real(listing) ? &Block::lane_edges : &Block::wave_edges;
  Graph graph;
  for (Index index = 0; index < listing.blocks.size(); ++index) {
    std::set<Index> successors;
    for (const Edge& edge : listing.blocks[index].*edges) {
      successors.insert(edge.block);
    }
    graph.successors.emplace_back(successors.begin(), successors.end());
    graph.is_exit.push_back(successors.empty());
    graph.loop.push_back(flow.blocks[index].loop);
  }
  return graph;
}

/// The counted side. A region goes by its leader.
struct Counted {
  Counted(const CountedStage& stage, const StageCounts& stage_counts)
      : blocks(stage.graph.blocks),
        loops(stage.graph.loops),
        counts(stage_counts),
        structure(find_structure(graph_of(stage.graph))),
        goes_round(blocks.size()) {
    for (Index index = 0; index < blocks.size(); ++index) {
      for (const BlockOrigin& each : stage.origins[index]) {
        block_of_origin[each.origin] = index;
      }
    }
    for (Index loop = 0; loop < loops.size(); ++loop) {
      mark_cycle(loop);
    }
  }

  /// Without waves, lanes are taken to agree.
  [[nodiscard]] double per_wave(Index counter) const {
    const auto member = counts.has_waves ? &Executions::waves : &Executions::invocations;
    return static_cast<double>(counts.counters[counter].*member) /
           static_cast<double>(counts.counters.front().*member);
  }

  [[nodiscard]] double runs(Index block) const { return per_wave(blocks[block].counter); }

  /// Whether `inner` is `outer` or lies within it. No loop stands for the whole shader.
  [[nodiscard]] bool is_within(std::optional<Index> inner, std::optional<Index> outer) const {
    while (inner && inner != outer) {
      inner = loops[*inner].parent;
    }
    return inner == outer;
  }

  [[nodiscard]] bool is_exit_test(Index index) const {
    const spirv::CountedBlock& block = blocks[index];
    return goes_round[index] && std::ranges::any_of(block.successors, [&](Index next) {
             return blocks[next].loop == block.loop ? !goes_round[next]
                                                    : !is_within(blocks[next].loop, block.loop);
           });
  }

  const std::vector<spirv::CountedBlock>& blocks;
  const std::vector<spirv::CountedLoop>& loops;
  const StageCounts& counts;
  Structure structure;
  /// It can lead to another trip of its innermost loop, unlike the code before a `break`.
  std::vector<bool> goes_round;
  std::map<uint32_t, Index> block_of_origin;

 private:
  void mark_cycle(Index loop) {
    std::set<Index> seen;
    for (std::vector<Index> open = {loops[loop].header}; !open.empty();) {
      const Index block = open.back();
      open.pop_back();
      goes_round[block] = goes_round[block] || blocks[block].loop == loop;
      for (const Index from : structure.predecessors[block]) {
        if (is_within(blocks[from].loop, loop) && seen.insert(from).second) {
          open.push_back(from);
        }
      }
    }
  }
};

/// Settles the unknown runs that follow from the known ones.
class FlowSolver {
 public:
  FlowSolver(const Graph& graph, const Structure& structure,
             std::vector<std::optional<double>>& runs)
      : structure_(structure), runs_(runs) {
    for (bool changed = true; changed;) {
      changed = false;
      for (const Index node : structure.order) {
        changed |= balance(node, graph.successors[node], true);
        changed |= node != 0 && balance(node, structure.predecessors[node], false);
      }
    }
  }

 private:
  bool balance(Index node, const std::vector<Index>& others, bool is_outward) {
    double sum = 0;
    std::vector<std::pair<Index, Index>> unknown;
    for (const Index other : others) {
      const std::pair edge = is_outward ? std::pair(node, other) : std::pair(other, node);
      if (const auto known = edges_.find(edge); known != edges_.end()) {
        sum += known->second;
      } else {
        unknown.push_back(edge);
      }
    }
    std::optional<double>& own = runs_[structure_.leader[node]];
    if (own && unknown.size() == 1) {
      edges_[unknown.front()] = std::max(0.0, *own - sum);
      return true;
    }
    if (!own && unknown.empty() && !others.empty()) {
      own = sum;
      return true;
    }
    return false;
  }

  const Structure& structure_;
  std::vector<std::optional<double>>& runs_;
  std::map<std::pair<Index, Index>, double> edges_;
};

class RegionMatcher {
 public:
  RegionMatcher(const Listing& listing, const ControlFlow& flow, const Counted& counted)
      : listing_(listing),
        flow_(flow),
        counted_(counted),
        graph_(graph_of(listing, flow)),
        structure_(find_structure(graph_)),
        matches_(flow.loops.size()),
        votes_(listing.blocks.size()),
        taken_(listing.blocks.size()),
        choices_(listing.blocks.size()) {
    for (Index loop = 0; loop < flow.loops.size(); ++loop) {
      match_loop(loop);
    }
    for (const Index block : structure_.order) {
      collect_votes(block);
    }
    for (const Index block : structure_.order) {
      if (structure_.leader[block] == block) {
        choose(block);
      }
    }
  }

  [[nodiscard]] MeasuredRuns weigh(const Runs& assumed) const {
    const size_t size = listing_.blocks.size();
    MeasuredRuns result{.blocks = std::vector<double>(size),
                        .bases = std::vector(size, RunBasis::Derived)};
    std::vector<std::optional<double>> runs = chosen_runs(result.bases);
    const FlowSolver solver(graph_, structure_, runs);
    for (const Index block : structure_.order) {
      const Index leader = structure_.leader[block];
      if (leader != block) {
        result.blocks[block] = result.blocks[leader];
        result.bases[block] = result.bases[leader];
      } else {
        settle(block, runs[block], assumed, result);
      }
    }
    for (Index block = 0; block < size; ++block) {
      result.blocks[block] *= listing_.blocks[block].preamble ? 0 : 1;
    }
    std::ranges::transform(matches_, std::back_inserter(result.trips),
                           [&](std::optional<Index> loop) { return trips_of(loop); });
    return result;
  }

 private:
  [[nodiscard]] std::optional<double> trips_of(std::optional<Index> match) const {
    if (!match) {
      return std::nullopt;
    }
    const spirv::CountedLoop& loop = counted_.loops[*match];
    const double entries = counted_.per_wave(loop.entries);
    return entries == 0 ? 0 : counted_.runs(loop.body) / entries;
  }

  /// The counted blocks of its instructions. Copies belong to the join that they are made for.
  [[nodiscard]] std::vector<Index> sources_of(Index index) const {
    std::vector<Index> sources;
    const Block& block = listing_.blocks[index];
    for (Index at = block.first; at < block.end(); ++at) {
      const Instruction& instruction = listing_.instructions[at];
      for (const uint32_t origin : instruction.origins) {
        const auto found = counted_.block_of_origin.find(origin);
        if (found != counted_.block_of_origin.end() && instruction.role != Role::Copy &&
            instruction.role != Role::Spill && instruction.role != Role::Wait) {
          sources.push_back(found->second);
        }
      }
    }
    return sources;
  }

  /// The counted loop of the nearest machine loop that has one.
  [[nodiscard]] std::optional<Index> match_around(std::optional<Index> loop) const {
    while (loop && !matches_[*loop]) {
      loop = flow_.loops[*loop].parent;
    }
    return loop ? matches_[*loop] : std::nullopt;
  }

  void match_loop(Index loop) {
    const std::optional<Index> outer = match_around(flow_.loops[loop].parent);
    std::optional<Index>& match = matches_[loop];
    for (const Index block : flow_.loops[loop].blocks) {
      for (const Index source :
           graph_.loop[block] == loop ? sources_of(block) : std::vector<Index>()) {
        const std::optional<Index> own = counted_.blocks[source].loop;
        if (counted_.is_exit_test(source) && own != outer && counted_.is_within(own, outer) &&
            (!match || counted_.is_within(match, own))) {
          match = own;
        }
      }
    }
    if (match) {
      ++loop_copies_[*match];
    }
  }

  /// The nearest loop that is still a loop in the machine code.
  [[nodiscard]] std::optional<Index> kept_loop(std::optional<Index> loop) const {
    while (loop && !loop_copies_.contains(*loop)) {
      loop = counted_.loops[*loop].parent;
    }
    return loop;
  }

  [[nodiscard]] bool is_unrolled(Index source) const {
    return kept_loop(counted_.blocks[source].loop) != counted_.blocks[source].loop;
  }

  [[nodiscard]] bool may_have_copies(Index source) const {
    for (auto loop = counted_.blocks[source].loop; loop; loop = counted_.loops[*loop].parent) {
      if (const auto copies = loop_copies_.find(*loop);
          copies == loop_copies_.end() || copies->second > 1) {
        return true;
      }
    }
    return false;
  }

  void collect_votes(Index block) {
    const std::optional<Index> loop = graph_.loop[block];
    if (loop && !matches_[*loop]) {
      return;
    }
    for (const Index source : sources_of(block)) {
      const std::optional<Index> own = counted_.blocks[source].loop;
      // The code before a `break` may end up on either side of the loop's end.
      const bool has_left = own && !counted_.goes_round[source] &&
                            kept_loop(counted_.loops[*own].parent) == match_around(loop);
      if (has_left || kept_loop(own) == match_around(loop)) {
        ++votes_[structure_.leader[block]][counted_.structure.leader[source]];
      }
    }
  }

  [[nodiscard]] bool is_header(Index block) const {
    const std::optional<Index> loop = graph_.loop[block];
    return loop && flow_.loops[*loop].header == block;
  }

  /// If the loop was rotated, its first test is before it and its header starts the body.
  void choose_for_header(Index block, const spirv::CountedLoop& loop) {
    const Index test = counted_.structure.leader[loop.header];
    const Votes& votes = votes_[block];
    const bool holds_latch = std::ranges::any_of(structure_.predecessors[block], [&](Index from) {
      return structure_.leader[from] == block;
    });
    const Index body = counted_.structure.leader[loop.body];
    const auto votes_for_body = [&](const Votes& own) {
      return own.contains(body) ? own.at(body) : 0;
    };
    const bool is_body_elsewhere = std::ranges::any_of(
        votes_, [&](const Votes& other) { return votes_for_body(other) > votes_for_body(votes); });
    const bool is_rotated =
        !votes.contains(test) || (holds_latch && votes.size() > 1 && !is_body_elsewhere);
    choices_[block] = is_rotated ? body : test;
    taken_[block].insert(test);
  }

  void choose_by_votes(Index block) {
    Votes votes = votes_[block];
    for (auto above = structure_.dominator[block]; above; above = structure_.dominator[*above]) {
      for (const Index region : taken_[structure_.leader[*above]]) {
        votes.erase(region);
      }
    }
    if (votes.empty()) {
      return;
    }
    Index choice = std::ranges::max_element(votes, {}, &Votes::value_type::second)->first;
    const Structure& source = counted_.structure;
    for (auto above = source.dominator[choice]; above; above = source.dominator[*above]) {
      const Index region = source.leader[*above];
      const bool is_outer = counted_.blocks[region].loop != counted_.blocks[choice].loop;
      if (votes.contains(region) &&
          counted_.is_within(counted_.blocks[choice].loop, counted_.blocks[region].loop) &&
          (is_outer || counted_.runs(region) > counted_.runs(choice))) {
        choice = region;
      }
    }
    choices_[block] = choice;
  }

  void choose(Index block) {
    const std::optional<Index> loop = graph_.loop[block];
    const std::optional<Index> match = loop ? matches_[*loop] : std::nullopt;
    if (match && is_header(block)) {
      choose_for_header(block, counted_.loops[*match]);
    } else if (block == 0 && !loop) {
      choices_[block] = 0;
    } else {
      choose_by_votes(block);
    }
    // One copy of an unrolled trip may dominate the next, and must leave it the same choice.
    if (const std::optional<Index> choice = choices_[block]; choice && !is_unrolled(*choice)) {
      taken_[block].insert(*choice);
      for (const auto& [region, count] : votes_[block]) {
        if (is_unrolled(region) && region == leader_of_trip(region)) {
          taken_[block].insert(region);
        }
      }
    }
  }

  /// Of the code that every trip of an unrolled loop starts with: its test, or its body.
  [[nodiscard]] Index leader_of_trip(Index region) const {
    const spirv::CountedLoop& loop = counted_.loops[counted_.blocks[region].loop.value_or(0)];
    const Index body = counted_.structure.leader[loop.body];
    return region == body ? body : counted_.structure.leader[loop.header];
  }

  [[nodiscard]] std::vector<std::optional<double>> chosen_runs(std::vector<RunBasis>& bases) const {
    std::vector<std::optional<double>> runs(choices_.size());
    std::map<std::optional<Index>, unsigned> takers;
    for (const std::optional<Index> choice : choices_) {
      ++takers[choice];
    }
    for (const Index block : structure_.order) {
      const std::optional<Index> above = structure_.dominator[block];
      if (const std::optional<Index> choice = choices_[block]) {
        const unsigned copies = may_have_copies(*choice) ? takers[choice] : 1;
        runs[block] = counted_.runs(*choice) / copies;
        bases[block] = copies > 1 ? RunBasis::Averaged : RunBasis::Counted;
      } else if (above && listing_.blocks[*above].guard && graph_.successors[*above].size() == 2 &&
                 structure_.predecessors[block].size() == 1) {
        // Only a wave with no work would skip it, and those are not counted.
        runs[block] = runs[structure_.leader[*above]];
      }
    }
    return runs;
  }

  /// Those of the nearest dominator that the static cost weighs no higher. So code on the way out
  /// of a loop counts once, as it does there.
  [[nodiscard]] double runs_of_peer(Index block, const Runs& assumed,
                                    const MeasuredRuns& result) const {
    std::optional<Index> above = structure_.dominator[block];
    while (above && assumed.blocks[*above] > assumed.blocks[block]) {
      above = structure_.dominator[*above];
    }
    return above ? result.blocks[*above] : 1;
  }

  /// Outside a header, a block runs no more often than a dominator that is in no deeper loop.
  void settle(Index block, std::optional<double> runs, const Runs& assumed,
              MeasuredRuns& result) const {
    const std::optional<Index> loop = graph_.loop[block];
    const unsigned depth = flow_.blocks[block].loop_depth - (is_header(block) ? 1 : 0);
    std::optional<Index> above = structure_.dominator[block];
    while (above && flow_.blocks[*above].loop_depth > depth) {
      above = structure_.dominator[*above];
    }
    const double most = above ? result.blocks[*above] : 1;
    if (loop && is_header(block)) {
      result.blocks[block] = runs.value_or(most * assumed.loops[*loop].trips);
    } else {
      // Code on the way out of a loop runs for each trip in which some lane leaves.
      const std::optional<Index> nearest = structure_.dominator[block];
      result.blocks[block] = runs ? std::min(*runs, nearest ? result.blocks[*nearest] : 1)
                                  : std::min(most, runs_of_peer(block, assumed, result));
    }
    if (!runs && result.blocks[block] > 0) {
      result.bases[block] = RunBasis::Unmatched;
    }
  }

  const Listing& listing_;
  const ControlFlow& flow_;
  const Counted& counted_;
  Graph graph_;
  Structure structure_;
  /// For each machine loop, the counted one.
  std::vector<std::optional<Index>> matches_;
  std::map<Index, unsigned> loop_copies_;
  // These three are for the leaders of machine regions, and hold counted regions.
  std::vector<Votes> votes_;
  std::vector<std::set<Index>> taken_;
  std::vector<std::optional<Index>> choices_;
};

}  // namespace

MeasuredRuns weigh_blocks(const Listing& listing, const ControlFlow& flow, const Runs& assumed,
                          const CountedStage& stage, const StageCounts& counts) {
  const Counted counted(stage, counts);
  return RegionMatcher(listing, flow, counted).weigh(assumed);
}

}  // namespace shaderlens::live
