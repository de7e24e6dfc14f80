// Locations form a tree: each chain of inlined calls is entered once, callers first.
#include "analysis/correlation.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace shaderlens {
namespace {

void add_once(std::vector<Index>& indices, Index index) {
  if (indices.empty() || indices.back() != index) {
    indices.push_back(index);
  }
}

std::vector<SourceLine> index_lines(const Correlation& correlation) {
  std::map<std::pair<std::string, unsigned>, SourceLine> lines;
  std::vector<SourceLine*> line_of;
  line_of.reserve(correlation.locations.size());
  for (const Location& location : correlation.locations) {
    const SourceLine line{.file = location.file, .line = location.line};
    line_of.push_back(&lines.try_emplace({location.file, location.line}, line).first->second);
  }
  for (Index at = 0; at < correlation.by_instruction.size(); ++at) {
    for (const Index innermost : correlation.by_instruction[at]) {
      add_once(line_of[innermost]->instructions, at);
      for (std::optional<Index> caller = correlation.locations[innermost].caller; caller;
           caller = correlation.locations[*caller].caller) {
        add_once(line_of[*caller]->inlined, at);
      }
    }
  }
  std::vector<SourceLine> sorted;
  sorted.reserve(lines.size());
  for (auto& [place, line] : lines) {
    sorted.push_back(std::move(line));
  }
  return sorted;
}

/// Front ends that load all inputs at the start give those loads no line. They take that of the
/// first instruction that has one and reads them, directly or not.
void place_inputs(const Listing& listing, const Dependencies& dependencies,
                  Correlation& correlation) {
  std::vector<std::vector<Index>> served = correlation.by_instruction;
  for (auto at = static_cast<Index>(served.size()); at-- > 0;) {
    for (const Dependency& reader : dependencies.dependents[at]) {
      if (served[at].empty() && reader.kind == DependencyKind::Data) {
        served[at] = served[reader.instruction];
      }
    }
    if (listing.instructions[at].role == Role::Input) {
      correlation.by_instruction[at] = served[at];
    }
  }
}

}  // namespace

std::vector<Index> locations_of(const Correlation& correlation,
                                const std::vector<Index>& instructions) {
  std::set<Index> found;
  for (const Index at : instructions) {
    found.insert(correlation.by_instruction[at].begin(), correlation.by_instruction[at].end());
  }
  return {found.begin(), found.end()};
}

Correlation correlate(const Listing& listing, const Dependencies& dependencies,
                      const Provenance& provenance) {
  Correlation correlation;
  std::map<Location, Index> known;
  const auto enter = [&](uint32_t origin) {
    std::optional<Index> innermost;
    const auto chain = provenance.chains.find(origin);
    if (chain == provenance.chains.end()) {
      return innermost;
    }
    for (Location location : chain->second) {
      location.caller = innermost;
      const auto [entry, is_new] = known.try_emplace(location, static_cast<Index>(known.size()));
      if (is_new) {
        correlation.locations.push_back(std::move(location));
      }
      innermost = entry->second;
    }
    return innermost;
  };

  std::map<uint32_t, std::optional<Index>> by_origin;
  for (const Instruction& instruction : listing.instructions) {
    std::vector<Index>& own = correlation.by_instruction.emplace_back();
    for (const uint32_t origin : instruction.origins) {
      const auto [entry, is_new] = by_origin.try_emplace(origin);
      if (is_new) {
        entry->second = enter(origin);
      }
      const std::optional<Index> location = entry->second;
      if (location && std::ranges::count(own, *location) == 0) {
        own.push_back(*location);
      }
    }
  }
  place_inputs(listing, dependencies, correlation);
  correlation.lines = index_lines(correlation);
  return correlation;
}

}  // namespace shaderlens
