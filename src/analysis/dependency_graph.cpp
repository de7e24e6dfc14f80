// The junctions of a cycle all lead to the same instructions. Tarjan's search finds each strongly
// connected component after those that it is linked to, so that it can sum up their lists.
#include "analysis/dependency_graph.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "analysis/indices.hpp"

namespace shaderlens {
namespace {

constexpr size_t longest_junction_list = 32;

class JunctionResolver {
 public:
  JunctionResolver(const DependencyGraph& graph, DependencyKind kind,
                   std::vector<DependencySet>& sets)
      : graph_(graph), kind_(kind), sets_(sets), states_(graph.junctions.size()) {}

  /// Instructions, and after them sets, whose indices are raised by the number of instructions.
  const std::vector<Index>& list_of(Index junction) {
    if (states_[junction].entered == 0) {
      search(junction);
    }
    return lists_[states_[junction].list];
  }

 private:
  struct State {
    /// From 1, in the order of the search; and the lowest such number that it leads back to.
    Index entered = 0;
    Index lowest = 0;
    Index next_link = 0;
    bool is_resolved = false;
    Index list = 0;
  };

  void enter(Index junction) {
    states_[junction].entered = states_[junction].lowest = ++entered_;
    path_.push_back(junction);
    unresolved_.push_back(junction);
  }

  void search(Index root) {
    for (enter(root); !path_.empty();) {
      const Index junction = path_.back();
      State& state = states_[junction];
      const std::vector<DependencyNode>& links = graph_.junctions[junction];
      if (state.next_link == links.size()) {
        path_.pop_back();
        if (state.lowest == state.entered) {
          resolve_component(junction);
        }
        continue;
      }
      if (const DependencyNode link = links[state.next_link]; link >= graph_.instruction_count) {
        const State& other = states_[link - graph_.instruction_count];
        if (other.entered == 0) {
          enter(link - graph_.instruction_count);
          continue;
        }
        state.lowest = other.is_resolved ? state.lowest : std::min(state.lowest, other.lowest);
      }
      ++state.next_link;
    }
  }

  void resolve_component(Index first) {
    const auto start = std::ranges::find(unresolved_ | std::views::reverse, first).base() - 1;
    const std::span<const Index> component(start, unresolved_.end());
    const Index list = join_lists(component);
    for (const Index junction : component) {
      states_[junction].is_resolved = true;
      states_[junction].list = list;
    }
    unresolved_.erase(start, unresolved_.end());
  }

  Index join_lists(std::span<const Index> component) {
    std::vector<Index> items;
    std::vector<Index> lists;
    for (const Index junction : component) {
      for (const DependencyNode link : graph_.junctions[junction]) {
        if (link < graph_.instruction_count) {
          items.push_back(link);
        } else if (const State& other = states_[link - graph_.instruction_count];
                   other.is_resolved) {
          lists.push_back(other.list);
        }
      }
    }
    sort_indices(lists);
    if (items.empty() && lists.size() == 1) {
      return lists.front();
    }
    for (const Index list : lists) {
      items.insert(items.end(), lists_[list].begin(), lists_[list].end());
    }
    sort_indices(items);
    lists_.push_back(items.size() > longest_junction_list ? std::vector{add_set(items)} : items);
    return static_cast<Index>(lists_.size() - 1);
  }

  Index add_set(const std::vector<Index>& items) {
    DependencySet& set = sets_.emplace_back(kind_);
    for (const Index item : items) {
      if (item < graph_.instruction_count) {
        set.instructions.push_back(item);
      } else {
        set.sets.push_back(item - graph_.instruction_count);
      }
    }
    return graph_.instruction_count + static_cast<Index>(sets_.size() - 1);
  }

  const DependencyGraph& graph_;
  DependencyKind kind_;
  std::vector<DependencySet>& sets_;
  std::vector<State> states_;
  std::vector<std::vector<Index>> lists_;
  std::vector<Index> path_;
  std::vector<Index> unresolved_;
  Index entered_ = 0;
};

}  // namespace

void add_dependencies(const DependencyGraph& graph, DependencyKind kind,
                      Dependencies& dependencies) {
  JunctionResolver resolver(graph, kind, dependencies.sets);
  const Index count = graph.instruction_count;
  for (const auto& [at, node] : graph.dependents) {
    if (node < count) {
      dependencies.depends_on[at].push_back({node, kind});
      continue;
    }
    for (const Index item : resolver.list_of(node - count)) {
      if (item < count) {
        dependencies.depends_on[at].push_back({item, kind});
      } else {
        dependencies.depends_on_sets[at].push_back(item - count);
      }
    }
  }
}

}  // namespace shaderlens
