// Rules on how loads and stores are grouped.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/advice/rules.hpp"
#include "base/text.hpp"

namespace shaderlens::advice {
namespace {

/// No more instructions than this lie between a load and a wait that is right after it.
constexpr Index right_after = 3;

/// One round trip to memory is unavoidable, and a second is common.
void check_lone_loads(Case& subject) {
  const Shader& shader = subject.shader;
  Instructions lone;
  double stall = 0;
  unsigned in_flight = 0;
  for (const Index at : subject.all()) {
    const InstructionCost& cost = shader.cost.instructions[at];
    if (const std::optional<Index> load = cost.stalled_by; load && subject.is_fetch(*load)) {
      if (in_flight == 1 && at - *load <= right_after + 1 &&
          !subject.has(*load, "scratch_access")) {
        lone.push_back(*load);
        stall += cost.stall * subject.runs(at);
      }
      in_flight = 0;
    }
    in_flight += subject.is_fetch(at) ? 1 : 0;
  }
  if (subject.count(lone) >= 3) {
    const double exposed = stall / shader.occupancy.waves;
    subject.report(
        {.id = "wait-after-load",
         .message = "loads are waited for one by one, right after they start",
         .evidence = fmt::format("{} round trips to memory stall a wave for about {} cycles",
                                 figure(subject.count(lone)), figure(stall)),
         .remedy = "start several loads before using any: unroll the loop, fetch a trip ahead, or "
                   "break the chain of dependent reads",
         .gain = exposed / (exposed + shader.cost.total) / 2,
         .instructions = lone});
  }
}

/// A group is the fetches of one block that are equally many dependent fetches deep.
void check_fetch_groups(Case& subject) {
  const Shader& shader = subject.shader;
  std::vector<unsigned> depth(shader.listing.instructions.size());
  std::map<std::pair<Index, unsigned>, Instructions> groups;
  for (const Index at : subject.all()) {
    for (const Dependency& each : shader.dependencies.depends_on[at]) {
      if (each.kind == DependencyKind::Data) {
        depth[at] = std::max(depth[at], depth[each.instruction]);
      }
    }
    if (subject.has(at, "texels")) {
      groups[{block_of(shader.listing, at), depth[at]++}].push_back(at);
    }
  }
  for (const auto& [key, group] : groups) {
    const unsigned limit = subject.traits.largest_fetch_group;
    if (group.size() > limit) {
      subject.report(
          {.id = "fetch-group",
           .message = "so many texture fetches in one group can thrash the texture cache",
           .evidence = fmt::format("{} fetches that do not depend on each other stand in one "
                                   "block; the advice for this GPU is at most {}",
                                   group.size(), limit),
           .remedy = "take fewer samples, as by letting the bilinear filter merge taps, or fetch "
                     "them in a loop of smaller groups",
           .gain = subject.share(group) * (1 - (limit / static_cast<double>(group.size()))),
           .instructions = group});
    }
  }
}

void check_scalar_stores(Case& subject) {
  const Listing& listing = subject.shader.listing;
  // For each group and block, the first store that each origin became.
  std::map<std::pair<unsigned, Index>, Instructions> groups;
  for (const auto& [origin, translation] : subject.translations) {
    const auto store = std::ranges::find_if(
        translation.instructions, [&](Index at) { return subject.has(at, "store_bytes"); });
    if (translation.construct->store_group != 0 && store != translation.instructions.end() &&
        tag_of(subject[*store], "store_bytes") <= sizeof(uint32_t) * listing.wave_size) {
      groups[{translation.construct->store_group, block_of(listing, *store)}].push_back(*store);
    }
  }
  for (const auto& [key, stores] : groups) {
    if (stores.size() >= 2) {
      subject.report(
          {.id = "scalar-stores",
           .message = "neighbouring values are stored one by one",
           .evidence =
               counted(stores.size(), "store") +
               " of one value each were not merged, as happens when a read between them may alias",
           .remedy = "compute all the values first, then store them as one vector",
           .gain = subject.share(stores) / 4,
           .instructions = stores});
    }
  }
}

}  // namespace

void check_memory(Case& subject) {
  check_lone_loads(subject);
  if (subject.traits.largest_fetch_group != 0) {
    check_fetch_groups(subject);
  }
  check_scalar_stores(subject);
}

}  // namespace shaderlens::advice
