// Loops are found as Tarjan does it: a depth-first search marks the edges that lead back to an
// ancestor, and a loop is whatever reaches such an edge from below that ancestor.
#include <algorithm>

#include "model/predecessors.hpp"
#include "shaderlens/analysis.hpp"

namespace shaderlens {
namespace {

constexpr Index unvisited = ~Index{0};

struct SearchTree {
  /// The blocks in the order they were first reached.
  std::vector<Index> order;
  /// For each block, its position in `order` and that of its last descendant.
  std::vector<Index> entered;
  std::vector<Index> left;

  [[nodiscard]] bool is_below(Index block, Index ancestor) const {
    return entered[ancestor] <= entered[block] && entered[block] <= left[ancestor];
  }
};

SearchTree search(const Listing& listing) {
  const size_t count = listing.blocks.size();
  SearchTree tree{.entered = std::vector(count, unvisited), .left = std::vector(count, unvisited)};
  std::vector<std::pair<Index, size_t>> stack;
  const auto enter = [&](Index block) {
    if (tree.entered[block] == unvisited) {
      tree.entered[block] = static_cast<Index>(tree.order.size());
      tree.order.push_back(block);
      stack.emplace_back(block, 0);
    }
  };
  for (Index root = 0; root < count; ++root) {
    enter(root);
    while (!stack.empty()) {
      auto& [block, next] = stack.back();
      const std::vector<Edge>& edges = listing.blocks[block].wave_edges;
      if (next < edges.size()) {
        enter(edges[next++].block);
      } else {
        tree.left[block] = static_cast<Index>(tree.order.size() - 1);
        stack.pop_back();
      }
    }
  }
  return tree;
}

/// Empty if `header` heads no loop.
std::vector<Index> loop_body(Index header, const SearchTree& tree, const Predecessors& predecessors,
                             std::vector<Index>& claimed_by) {
  std::vector<Index> body;
  const auto add_predecessors = [&](Index block) {
    for (const Arrival& arrival : predecessors[block]) {
      if (tree.is_below(arrival.from, header) && claimed_by[arrival.from] != header) {
        claimed_by[arrival.from] = header;
        body.push_back(arrival.from);
      }
    }
  };
  add_predecessors(header);
  for (size_t next = 0; next < body.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
    add_predecessors(body[next]);
  }
  std::ranges::sort(body);
  return body;
}

void find_loops(const Listing& listing, ControlFlow& flow) {
  const SearchTree tree = search(listing);
  const Predecessors predecessors = find_predecessors(listing, Scope::Wave);
  std::vector<Index> claimed_by(listing.blocks.size(), unvisited);
  for (const Index header : tree.order) {
    Loop loop{.header = header,
              .blocks = loop_body(header, tree, predecessors, claimed_by),
              .parent = flow.blocks[header].loop,
              .depth = flow.blocks[header].loop_depth + 1};
    for (const Index block : loop.blocks) {
      flow.blocks[block].loop = static_cast<Index>(flow.loops.size());
      flow.blocks[block].loop_depth = loop.depth;
      for (Successor& successor : flow.blocks[block].successors) {
        successor.back |= successor.block == header;
      }
    }
    if (!loop.blocks.empty()) {
      flow.loops.push_back(std::move(loop));
    }
  }
}

std::vector<Successor> merge_edges(const Block& block) {
  std::vector<Successor> successors;
  successors.reserve(block.wave_edges.size());
  for (const Edge& edge : block.wave_edges) {
    successors.push_back({edge.block, edge.kind, Scope::Wave});
  }
  for (const Edge& edge : block.lane_edges) {
    const auto same = std::ranges::find(successors, edge.block, &Successor::block);
    if (same == successors.end()) {
      successors.push_back({edge.block, edge.kind, Scope::Lane});
    } else if (same->scope == Scope::Wave) {
      same->scope = Scope::Both;
    }
  }
  return successors;
}

}  // namespace

ControlFlow compute_control_flow(const Listing& listing) {
  ControlFlow flow{.blocks = std::vector<BlockFlow>(listing.blocks.size())};
  for (Index block = 0; block < listing.blocks.size(); ++block) {
    flow.blocks[block].successors = merge_edges(listing.blocks[block]);
    for (const Successor& successor : flow.blocks[block].successors) {
      std::vector<Index>& predecessors = flow.blocks[successor.block].predecessors;
      if (predecessors.empty() || predecessors.back() != block) {
        predecessors.push_back(block);
      }
    }
  }
  find_loops(listing, flow);
  return flow;
}

}  // namespace shaderlens
