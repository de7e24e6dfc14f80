#include <gmock/gmock.h>

#include "model/settings.hpp"
#include "model/workload.hpp"

namespace shaderlens {
namespace {

Settings settings_in(const std::string& text) {
  const Document document = parse_document(text, "test.toml");
  Fields fields(document);
  return read_settings(fields);
}

const char* const all_on = R"(relaxed_as_half = true
[state]
foveation = true
alpha_to_coverage = true
robust_access = true
subpass_inputs = "memory")";

TEST(SettingsMerge, WhatIsUnsetFallsBack) {
  const Settings on = settings_in(all_on);
  EXPECT_EQ(json_of(merge_settings({}, on)), json_of(on));
}

TEST(SettingsMerge, WhatIsSetToItsDefaultStays) {
  const Settings off = settings_in(R"(relaxed_as_half = false
[state]
foveation = false
alpha_to_coverage = false
robust_access = false
subpass_inputs = "tile")");
  // Whether accesses are checked by default depends on the route, so that one is written.
  EXPECT_EQ(json_of(merge_settings(off, settings_in(all_on))),
            json_of(settings_in("[state]\nrobust_access = false")));
}

TEST(SettingsMerge, ASwitchReadsAsItsValue) {
  Request request;
  request.pipeline.foveation = false;
  apply_settings(settings_in(all_on), "", request);
  EXPECT_FALSE(request.pipeline.foveation);
  EXPECT_TRUE(request.pipeline.robust_access);
}

TEST(SettingsMerge, AWorkloadsSeedAndValuesComeFirst) {
  const Workload stored{.seed = 7U, .values = {{"Params.steps", "9"}, {"gain", "2"}}};
  EXPECT_EQ(merge_workloads({}, stored).seed.value(), 7U);
  const Workload merged = merge_workloads({.seed = 1U, .values = {{"steps", "3"}}}, stored);
  EXPECT_EQ(json_of(merged), Json::parse(R"({"values": {"steps": "3", "gain": "2"}})"));
}

TEST(SettingsMerge, AWorkloadReachesTheRequest) {
  Request request{.workload = {.vertices = 3, .textures = {{"albedo", "bc7"}}}};
  apply_settings(settings_in(R"([workload]
resolution = [64, 32]
vertices = 9
files = { mask = 'maps\mask.png' }
textures = { albedo = "rgba8", mask = "r8,16x16" })"),
                 "game", request);
  EXPECT_EQ(json_of(request.workload), Json::parse(R"({"resolution": "64x32", "vertices": 3,
      "files": {"mask": "game/maps/mask.png"}, "textures": {"albedo": "bc7", "mask": "r8,16x16"}})"));
  EXPECT_THROW(apply_settings(settings_in("workload.vertices = 0"), "", request), Error);
}

}  // namespace
}  // namespace shaderlens
