#include <gmock/gmock.h>

#include "shaderlens/result.hpp"

namespace shaderlens::testing {
namespace {

Shader costing(std::vector<Stage> stages, const std::map<unsigned, double>& cycles_by_line) {
  Shader shader{.stages = std::move(stages), .is_primary = true};
  for (const auto& [line, cycles] : cycles_by_line) {
    shader.cost.total += cycles;
    shader.cost.lines.push_back({.file = "a", .line = line, .self = cycles, .inclusive = cycles});
  }
  return shader;
}

auto is_share(Stage stage, unsigned line, double mean, const std::vector<double>& by_target) {
  using ::testing::Field;
  return ::testing::AllOf(Field(&MeanShare::stage, stage), Field(&MeanShare::line, line),
                          Field(&MeanShare::self, mean), Field(&MeanShare::by_target, by_target));
}

TEST(MeanShares, AreOfAllShadersOfAStage) {
  using enum Stage;
  const TargetResult one{.shaders = {costing({Miss}, {{1, 3}, {2, 1}}), costing({Miss}, {{1, 4}})}};
  const TargetResult other{.shaders = {costing({Miss}, {{1, 1}}), costing({Miss}, {{1, 1}})}};
  EXPECT_THAT(compute_mean_shares({one, other}),
              ::testing::ElementsAre(is_share(Miss, 1, 0.9375, {0.875, 1}),
                                     is_share(Miss, 2, 0.0625, {0.125, 0})));
}

TEST(MeanShares, KeepALineInItsStageWhereOneTargetMergesStages) {
  using enum Stage;
  const TargetResult merged{.shaders = {costing({Vertex, Geometry}, {{1, 1}, {2, 3}})}};
  const TargetResult apart{.shaders = {costing({Vertex}, {{1, 5}}), costing({Geometry}, {{2, 5}})}};
  EXPECT_THAT(compute_mean_shares({merged, apart}),
              ::testing::ElementsAre(is_share(Vertex, 1, 0.625, {0.25, 1}),
                                     is_share(Geometry, 2, 0.875, {0.75, 1})));
}

TEST(MeanShares, GiveNoVoteToATargetWithoutTheStage) {
  const TargetResult with{.shaders = {costing({Stage::Vertex}, {{1, 2}})}};
  EXPECT_THAT(compute_mean_shares({{}, with}),
              ::testing::ElementsAre(is_share(Stage::Vertex, 1, 1, {0, 1})));
}

}  // namespace
}  // namespace shaderlens::testing
