// Dominators are found by Cooper, Harvey and Kennedy's iteration. Two nodes run equally often if
// every cycle holds both or neither, once the exits lead back to the entry. To tell, each edge
// outside a spanning tree gets a random number, and a tree edge the exclusive or of those whose
// cycles pass through it.
#include "analysis/counts/graph.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <ranges>

namespace shaderlens::live {
namespace {

/// Also gives the node that each was first reached from.
std::vector<Index> reverse_postorder(const Graph& graph,
                                     std::vector<std::optional<Index>>& parent) {
  std::vector<Index> order;
  std::vector<std::pair<Index, size_t>> stack = {{0, 0}};
  while (!stack.empty()) {
    const auto [node, done] = stack.back();
    if (done == graph.successors[node].size()) {
      order.push_back(node);
      stack.pop_back();
      continue;
    }
    ++stack.back().second;
    if (const Index next = graph.successors[node][done]; next != 0 && !parent[next]) {
      parent[next] = node;
      stack.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

/// Starts from the tree of the search, in which every dominator is an ancestor.
void refine_dominators(Structure& structure) {
  std::vector<size_t> rank(structure.dominator.size());
  for (size_t position = 0; position < structure.order.size(); ++position) {
    rank[structure.order[position]] = position;
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (const Index node : structure.order) {
      Index shared = structure.dominator[node].value_or(0);
      for (Index other : structure.predecessors[node]) {
        while (other != shared) {
          Index& later = rank[other] > rank[shared] ? other : shared;
          later = structure.dominator[later].value_or(0);
        }
      }
      if (node != 0 && structure.dominator[node] != shared) {
        structure.dominator[node] = shared;
        changed = true;
      }
    }
  }
}

/// What flows through a node is what leaves it: by edges outside the tree, or to its children,
/// less what reaches those children otherwise.
std::vector<uint64_t> cycle_marks(const Graph& graph, const std::vector<Index>& order,
                                  const std::vector<std::optional<Index>>& parent) {
  std::mt19937_64 random;
  std::vector<uint64_t> through(parent.size());
  std::vector<uint64_t> arriving(parent.size());
  for (const Index node : order) {
    through[node] = graph.is_exit[node] ? random() : 0;
    for (const Index next : graph.successors[node]) {
      const uint64_t mark = parent[next] == node ? 0 : random();
      through[node] ^= mark;
      arriving[next] ^= mark;
    }
  }
  for (const Index node : order | std::views::reverse) {
    if (const std::optional<Index> from = parent[node]) {
      through[*from] ^= through[node] ^ arriving[node];
    }
  }
  return through;
}

}  // namespace

Structure find_structure(const Graph& graph) {
  const size_t size = graph.successors.size();
  std::vector<std::optional<Index>> parent(size);
  Structure structure{.order = reverse_postorder(graph, parent),
                      .dominator = parent,
                      .leader = std::vector<Index>(size),
                      .predecessors = std::vector<std::vector<Index>>(size)};
  for (const Index node : structure.order) {
    for (const Index next : graph.successors[node]) {
      structure.predecessors[next].push_back(node);
    }
  }
  refine_dominators(structure);
  const std::vector<uint64_t> marks = cycle_marks(graph, structure.order, parent);
  std::iota(structure.leader.begin(), structure.leader.end(), 0);
  std::map<std::pair<uint64_t, std::optional<Index>>, Index> leaders;
  for (const Index node : structure.order) {
    structure.leader[node] =
        leaders.try_emplace({marks[node], graph.loop[node]}, node).first->second;
  }
  return structure;
}

}  // namespace shaderlens::live
