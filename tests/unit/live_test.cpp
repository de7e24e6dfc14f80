#include <gmock/gmock.h>

#include <random>

#include "analysis/counts/graph.hpp"
#include "features/profile/timeline.hpp"
#include "features/profile/timing.hpp"

namespace shaderlens::live {
namespace {

using testing::ElementsAre;

/// Times with 20% of noise and a drift that doubles them.
std::vector<double> noisy_times(double typical, std::mt19937_64& random) {
  std::vector<double> times(31);
  for (size_t turn = 0; turn < times.size(); ++turn) {
    const double noise = 1 + (static_cast<double>(random() % 200) / 1000);
    times[turn] = typical * noise * (1 + (static_cast<double>(turn) / 30));
  }
  return times;
}

TEST(Timing, HasTheMedianAndQuartiles) {
  const Timing timing = summarise({50, 10, 40, 20, 9000});
  EXPECT_EQ(timing.median, 40);
  EXPECT_EQ(timing.lower_quartile, 20);
  EXPECT_EQ(timing.upper_quartile, 50);
  EXPECT_EQ(timing.samples.front(), 50);
}

TEST(Timing, TellsADifferenceThroughNoiseAndDrift) {
  std::mt19937_64 random;
  const std::vector<double> baseline = noisy_times(1000, random);
  EXPECT_EQ(compare_times(noisy_times(1200, random), baseline).verdict, Verdict::Slower);
  EXPECT_EQ(compare_times(noisy_times(800, random), baseline).verdict, Verdict::Faster);
}

TEST(Timing, RarelyTakesNoiseForADifference) {
  std::mt19937_64 random;
  int alarms = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const std::vector<double> own = noisy_times(1000, random);
    alarms += compare_times(own, noisy_times(1000, random)).verdict == Verdict::WithinNoise ? 0 : 1;
  }
  EXPECT_LE(alarms, 20);
}

TEST(Timing, ASteadyDifferenceBelowOnePercentIsNoise) {
  EXPECT_EQ(compare_times(std::vector(20, 1005.0), std::vector(20, 1000.0)).verdict,
            Verdict::WithinNoise);
}

TEST(Timeline, FollowsAClockOf32BitsPastItsEnd) {
  const Timeline timeline =
      make_timeline({{Stage::Compute, {{0xffff'fff0, 16, 0}, {0, 16, 0}}}}, false, 2);
  EXPECT_EQ(timeline.ticks, 32U);
  EXPECT_THAT(timeline.lanes.at(0).in_flight, ElementsAre(1, 1));
}

TEST(Timeline, CountsWavesInFlightOnOneAxis) {
  const Timeline timeline =
      make_timeline({{Stage::Vertex, {{1000, 10, 0}}},
                     {Stage::Fragment, {{1010, 30, 0}, {1015, 5, 1}, {1020, 20, 1}}}},
                    true, 4);
  EXPECT_EQ(timeline.ticks, 40U);
  EXPECT_THAT(timeline.lanes.at(0).in_flight, ElementsAre(1, 0, 0, 0));
  const TimelineLane& lane = timeline.lanes.at(1);
  EXPECT_THAT(lane.in_flight, ElementsAre(0, 1.5, 2, 2));
  EXPECT_EQ(lane.peak, 2U);
  EXPECT_EQ(lane.cores, 2U);
  EXPECT_EQ(lane.peak_per_core, 1U);
}

TEST(Regions, JoinWhatAlwaysRunsTogether) {
  // 0, a loop of 1 to 4 whose test is 1 and which may skip 3, and then 5.
  const std::optional<Index> none;
  const Structure structure = find_structure({.successors = {{1}, {2, 5}, {3, 4}, {4}, {1}, {}},
                                              .is_exit = {false, false, false, false, false, true},
                                              .loop = {none, 0, 0, 0, 0, none}});
  EXPECT_THAT(structure.leader, ElementsAre(0, 1, 2, 3, 2, 0));
  EXPECT_THAT(structure.dominator, ElementsAre(none, 0, 1, 2, 2, 1));
}

}  // namespace
}  // namespace shaderlens::live
