// What instructions depend on, as a graph in which their searches share their work. Searching from
// each by itself would take the square of the size wherever a value passes a chain of branches.
#pragma once

#include "shaderlens/analysis.hpp"

namespace shaderlens {

/// An instruction, by its index, or a junction, which stands for all that it is linked to.
using DependencyNode = Index;

/// The links may form cycles.
struct DependencyGraph {
  Index instruction_count = 0;
  /// For each junction, the nodes that it is linked to.
  std::vector<std::vector<DependencyNode>> junctions;
  /// Instructions, each with a node that it depends on.
  std::vector<std::pair<Index, DependencyNode>> dependents;

  DependencyNode add_junction(std::vector<DependencyNode> links = {}) {
    junctions.push_back(std::move(links));
    return instruction_count + static_cast<Index>(junctions.size()) - 1;
  }

  std::vector<DependencyNode>& links_of(DependencyNode junction) {
    return junctions[junction - instruction_count];
  }
};

/// Appends to `depends_on`, `depends_on_sets` and `sets`, in any order and with repeats. A junction
/// that leads to many instructions becomes a set.
void add_dependencies(const DependencyGraph& graph, DependencyKind kind,
                      Dependencies& dependencies);

}  // namespace shaderlens
