// What weighing needs to know of a control-flow graph, of SPIR-V or of machine code.
#pragma once

#include <optional>
#include <vector>

#include "shaderlens/listing.hpp"

namespace shaderlens::live {

/// Node 0 is the entry.
struct Graph {
  std::vector<std::vector<Index>> successors;
  /// Whether a run can end at the node.
  std::vector<bool> is_exit;
  /// The innermost loop around the node.
  std::vector<std::optional<Index>> loop;
};

struct Structure {
  /// The reachable nodes, each after all that dominate it.
  std::vector<Index> order;
  /// The immediate dominator. The entry and unreachable nodes have none.
  std::vector<std::optional<Index>> dominator;
  /// The first in `order` of the nodes of the same loop that run as often as this one in any run.
  std::vector<Index> leader;
  std::vector<std::vector<Index>> predecessors;
};

Structure find_structure(const Graph& graph);

}  // namespace shaderlens::live
