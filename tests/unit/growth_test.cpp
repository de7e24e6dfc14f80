// Dependencies and diffs grow with the code, and lose nothing by it.
#include <gmock/gmock.h>

#include <functional>
#include <set>

#include "analysis/diff/alignment.hpp"
#include "listings.hpp"

namespace shaderlens::testing {
namespace {

/// Each branch is a block with `test`, and then one with `body` that may be skipped.
Listing chain_of_branches(Index branches, const Instruction& test, const Instruction& body,
                          bool loops = false) {
  std::vector<BlockSketch> blocks = {{{{.writes = {whole(0)}}}, {1}}};
  for (Index branch = 0; branch < branches; ++branch) {
    const auto next = static_cast<Index>(blocks.size() + 1);
    blocks.push_back({{test}, {next, next + 1}});
    blocks.push_back({{body}, {next + 1}});
  }
  blocks.push_back({{test}, loops ? std::vector<Index>{1} : std::vector<Index>{}});
  return make_listing(blocks);
}

Listing updates_in_branches(Index branches, bool loops) {
  return chain_of_branches(branches, {.reads = {whole(0)}},
                           {.reads = {whole(0)}, .writes = {whole(0)}}, loops);
}

Listing predicated_updates(Index count) {
  const Instruction update{.reads = {whole(0)},
                           .writes = {{.reg = 0, .parts = 3, .conditional = true}}};
  return make_listing({{std::vector(count, update), {}}});
}

/// Each branch waits for whatever the earlier ones may have started, and starts another.
Listing waits_in_branches(Index branches) {
  std::vector<BlockSketch> blocks;
  for (Index branch = 0; branch < branches; ++branch) {
    const auto next = static_cast<Index>(blocks.size() + 1);
    blocks.push_back({{{}}, {next, next + 1}});
    blocks.push_back({{{.waits = {{.counter = 0}}}, {.signals = {0}}}, {next + 1}});
  }
  blocks.push_back({{{}}, {}});
  return make_listing(blocks);
}

Listing loads_before_a_switch_of_stores(Index count) {
  std::vector<BlockSketch> blocks = {{std::vector(count, Instruction{.loads = {0}}), {}}};
  for (Index each = 1; each <= count; ++each) {
    blocks.front().wave.push_back(each);
    blocks.push_back({{{.stores = {0}}}, {}});
  }
  return make_listing(blocks);
}

Dependencies dependencies_of(const Listing& listing) {
  return compute_dependencies(listing, compute_liveness(listing));
}

size_t count_entries(const Dependencies& dependencies) {
  size_t entries = 0;
  for (size_t at = 0; at < dependencies.depends_on.size(); ++at) {
    entries += dependencies.depends_on[at].size() + dependencies.depends_on_sets[at].size();
  }
  for (const DependencySet& set : dependencies.sets) {
    entries += set.instructions.size() + set.sets.size();
  }
  return entries;
}

std::vector<Index> of_kind(const std::vector<Dependency>& list, DependencyKind wanted) {
  std::vector<Index> found;
  for (const auto& [other, kind] : list) {
    if (kind == wanted) {
      found.push_back(other);
    }
  }
  return found;
}

std::vector<Index> stepping(Index first, Index last, Index step) {
  std::vector<Index> indices;
  for (Index index = first; index <= last; index += step) {
    indices.push_back(index);
  }
  return indices;
}

TEST(DependencyGrowth, FourTimesTheCodeHasAboutFourTimesTheEntries) {
  const std::vector<std::function<Listing(Index)>> kinds = {
      [](Index count) { return updates_in_branches(count, false); },
      [](Index count) { return updates_in_branches(count, true); }, predicated_updates,
      waits_in_branches, loads_before_a_switch_of_stores};
  for (size_t kind = 0; kind < kinds.size(); ++kind) {
    const size_t small = count_entries(dependencies_of(kinds[kind](200)));
    EXPECT_LT(count_entries(dependencies_of(kinds[kind](800))), small * 9 / 2) << "kind " << kind;
  }
}

TEST(DependencySets, HoldEveryWriteThatMayReachARead) {
  for (const bool loops : {false, true}) {
    const Dependencies all = dependencies_of(updates_in_branches(200, loops));
    ASSERT_FALSE(all.sets.empty());
    for (const Index test : {1U, 63U, 67U, 201U, 401U}) {
      EXPECT_EQ(of_kind(all_depends_on(all, test), DependencyKind::Data),
                stepping(0, loops ? 400 : test, 2));
      EXPECT_THAT(of_kind(all.depends_on[test], DependencyKind::Data),
                  ::testing::Contains(test - 1));
    }
    EXPECT_EQ(of_kind(all_dependents(all, 100), DependencyKind::Data),
              stepping(loops ? 1 : 101, 401, 1));
  }
}

TEST(DependencySets, HoldEveryEventThatAWaitMayBeFor) {
  const Dependencies all = dependencies_of(waits_in_branches(200));
  ASSERT_FALSE(all.sets.empty());
  EXPECT_EQ(of_kind(all_depends_on(all, 598), DependencyKind::Wait), stepping(2, 596, 3));
}

TEST(DependencySets, AreWrittenOutWhereFewInstructionsNeedThem) {
  Listing listing = chain_of_branches(500, {}, {.writes = {whole(0)}});
  listing.instructions.back().reads = {whole(0)};
  const Dependencies all = dependencies_of(listing);
  EXPECT_TRUE(all.sets.empty());
  EXPECT_EQ(of_kind(all.depends_on.back(), DependencyKind::Data), stepping(0, 1000, 2));
}

TEST(PeakValues, AreSeenThroughACopyOfAllMembersOfASet) {
  Listing listing = updates_in_branches(200, false);
  listing.instructions.back() = {
      .role = Role::Copy, .reads = {whole(0)}, .writes = {whole(1), whole(2)}};
  Correlation correlation;
  for (Index at = 0; at < listing.instructions.size(); ++at) {
    correlation.by_instruction.push_back({at});
  }
  const Liveness liveness = compute_liveness(listing);
  std::vector<Index> expected = stepping(0, 400, 2);
  expected.push_back(401);
  EXPECT_EQ(
      compute_peak_values(listing, liveness, dependencies_of(listing), correlation, 0)[0].made_at,
      expected);
}

void expect_common_subsequence(const std::vector<std::string>& before,
                               const std::vector<std::string>& after, size_t length) {
  const Pairs pairs = align(before, after);
  EXPECT_EQ(pairs.size(), length);
  for (size_t index = 0; index < pairs.size(); ++index) {
    ASSERT_EQ(before[pairs[index].first], after[pairs[index].second]);
    ASSERT_TRUE(index == 0 || (pairs[index - 1].first < pairs[index].first &&
                               pairs[index - 1].second < pairs[index].second));
  }
}

TEST(Alignment, FindsTheEditsInLongSequences) {
  // The first has landmarks throughout, and the second has none.
  for (const unsigned period : {100000U, 7U}) {
    std::vector<std::string> before;
    before.reserve(4200);
    for (unsigned index = 0; index < 4200; ++index) {
      before.push_back(std::to_string(index % period));
    }
    std::vector<std::string> after = before;
    after[3] = "edited";
    after.erase(after.begin() + 4000);
    after.insert(after.begin() + 2000, period == 7 ? 100 : 3000, "added");
    expect_common_subsequence(before, after, before.size() - 2);
  }
}

}  // namespace
}  // namespace shaderlens::testing
