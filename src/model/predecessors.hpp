// The lanes' or the wave's edges, reversed.
#pragma once

#include "shaderlens/analysis.hpp"

namespace shaderlens {

struct Arrival {
  Index from = 0;
  const Edge* edge = nullptr;
};

using Predecessors = std::vector<std::vector<Arrival>>;

inline const std::vector<Edge>& edges_of(const Block& block, Scope scope) {
  return scope == Scope::Lane ? block.lane_edges : block.wave_edges;
}

/// The edges that the value of an access follows.
inline Scope scope_of(const Access& access) {
  return access.whole_wave ? Scope::Wave : Scope::Lane;
}

/// The parts of `reg` that `accesses` touch.
inline uint64_t parts_of(const std::vector<Access>& accesses, Index reg) {
  uint64_t parts = 0;
  for (const Access& access : accesses) {
    parts |= access.reg == reg ? access.parts : 0;
  }
  return parts;
}

/// Whether `write` ends the earlier value for a reader that follows `scope`. A write under the
/// execution mask leaves the other lanes as they were, and a whole-wave read sees those.
inline bool replaces(const Access& write, Scope scope) {
  return !write.conditional && (write.whole_wave || scope == Scope::Lane);
}

/// The result points into `listing`.
inline Predecessors find_predecessors(const Listing& listing, Scope scope) {
  Predecessors predecessors(listing.blocks.size());
  for (Index block = 0; block < listing.blocks.size(); ++block) {
    for (const Edge& edge : edges_of(listing.blocks[block], scope)) {
      predecessors[edge.block].push_back({block, &edge});
    }
  }
  return predecessors;
}

}  // namespace shaderlens
