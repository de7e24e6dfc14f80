#include "output/profile_json.hpp"

#include "model/measurement_json.hpp"
#include "output/views.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

Json waves_json(const StageCounts& stage, const Executions& runs) {
  return stage.has_waves ? Json(runs.waves) : Json();
}

Json places_json(const StageCounts& stage, const std::vector<PlaceRuns>& places) {
  return array_of(places, [&](const PlaceRuns& place) {
    return Json{{"file", place.file},
                {"line", place.line},
                {"function", place.function},
                {"invocations", place.runs.invocations},
                {"waves", waves_json(stage, place.runs)},
                {"active_share", or_null(active_share(stage, place.runs))}};
  });
}

Json counted_loops_json(const StageCounts& stage) {
  return array_of(stage.loops, [&](const LoopRuns& loop) {
    return Json{{"file", loop.file},
                {"line", loop.line},
                {"entries", loop.entries.invocations},
                {"trips", loop.trips.invocations},
                {"wave_entries", waves_json(stage, loop.entries)},
                {"wave_trips", waves_json(stage, loop.trips)},
                {"active_share", or_null(active_share(stage, loop.trips))}};
  });
}

Json counts_json(const StageCounts& stage) {
  return {{"wave_size", stage.wave_size == 0 ? Json() : Json(stage.wave_size)},
          {"invocations", stage.counters.front().invocations},
          {"waves", waves_json(stage, stage.counters.front())},
          {"lines", places_json(stage, stage.lines)},
          {"loops", counted_loops_json(stage)},
          {"blocks", places_json(stage, stage.blocks)}};
}

Json stage_counts_json(const StageCounts& stage) {
  Json object = {{"stage", name_of(stage.stage)}, {"spirv_hash", stage.spirv_hash}};
  object.update(counts_json(stage));
  Json& counters = object["counters"] = Json::array();
  for (const Executions& counter : stage.counters) {
    counters.push_back(counter.invocations);
    counters.push_back(counter.waves);
  }
  return object;
}

Json timeline_json(const Timeline& timeline) {
  const auto lane_json = [](const TimelineLane& lane) {
    return Json{{"stage", name_of(lane.stage)},
                {"waves", lane.waves},
                {"peak", lane.peak},
                {"mean_life", lane.mean_life},
                {"cores", or_null(lane.cores)},
                {"peak_per_core", or_null(lane.peak_per_core)},
                {"in_flight", array_of(lane.in_flight, [](double waves) {
                   return std::round(waves * 1000) / 1000;
                 })}};
  };
  return {{"ticks", timeline.ticks},
          {"time", or_null(timeline.time)},
          {"lanes", array_of(timeline.lanes, lane_json)}};
}

Stage read_stage(const Json& object) {
  // A stage that is never profiled matches nothing, and is refused for that.
  return stage_named(object.at("stage").get<std::string>()).value_or(Stage::RayTracing);
}

StageCounts read_stage_counts(const Json& object) {
  StageCounts stage{read_stage(object), object.at("spirv_hash"), !object.at("waves").is_null(),
                    object.at("wave_size").is_null() ? 0 : object.at("wave_size").get<unsigned>()};
  const std::vector<uint64_t> numbers = object.at("counters");
  for (size_t at = 0; at + 1 < numbers.size(); at += 2) {
    stage.counters.push_back({numbers[at], numbers[at + 1]});
  }
  return stage;
}

Timeline read_timeline(const Json& object) {
  Timeline timeline{.ticks = object.at("ticks")};
  read_field(object, "time", timeline.time);
  for (const Json& item : object.at("lanes")) {
    TimelineLane& lane = timeline.lanes.emplace_back(read_stage(item), item.at("waves"));
    read_field(item, "in_flight", lane.in_flight);
    read_field(item, "peak", lane.peak);
    read_field(item, "mean_life", lane.mean_life);
    read_field(item, "cores", lane.cores);
    read_field(item, "peak_per_core", lane.peak_per_core);
  }
  return timeline;
}

/// Calls `visit` with the name and the member of each plain field.
template <typename AnyProfile, typename Visit>
void visit_fields(AnyProfile& profile, Visit visit) {
  visit("device", profile.device);
  visit("workload", profile.workload);
  visit("inputs", profile.inputs);
  visit("timing", profile.timing);
  visit("comparison", profile.comparison);
  visit("counting_time", profile.counting_time);
  visit("output", profile.output);
  visit("statistics", profile.statistics);
  visit("counters", profile.counters);
  visit("counter_passes", profile.counter_passes);
  visit("unavailable", profile.unavailable);
}

}  // namespace

Json profile_json(const Profile& profile) {
  Json object;
  visit_fields(profile,
               [&](const char* name, const auto& value) { write_field(object, name, value); });
  object["timeline"] = profile.timeline ? timeline_json(*profile.timeline) : Json();
  object["stages"] = array_of(profile.stages, stage_counts_json);
  return object;
}

std::string picture_json(const Profile& profile) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string& bytes = profile.picture;
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(bytes.size() - at, 3);
    uint32_t group = 0;
    for (size_t index = 0; index < count; ++index) {
      group |= uint32_t{static_cast<unsigned char>(bytes[at + index])} << (16 - (8 * index));
    }
    for (size_t index = 0; index < 4; ++index) {
      text += index > count ? '=' : digits[group >> (18 - (6 * index)) & 63];
    }
  }
  return text;
}

Json live_json(const Report& report, const std::vector<Stage>& stages, const Shader* shader) {
  const StageCounts* counts = counts_of(report, stages.back());
  if (counts == nullptr) {
    return {};
  }
  Json object = counts_json(*counts);
  if (shader != nullptr) {
    object["unmatched_cost"] = unmatched_cycles(*shader);
  }
  return object;
}

Json device_result_json(const Report& report, const DeviceResult& result) {
  const auto own_json = [&](const DeviceShader& shader) {
    Json object = {{"name", shader.name},
                   {"stages", array_of(shader.stages, [](Stage stage) { return name_of(stage); })},
                   {"file", shader.file},
                   {"entry", shader.entry},
                   {"wave_size", shader.wave_size},
                   {"driver_statistics", statistics_json(shader.driver_statistics)},
                   {"intermediates", array_of(shader.intermediates, intermediate_json)}};
    if (Json live = live_json(report, shader.stages, nullptr); !live.is_null()) {
      object["live"] = std::move(live);
    }
    return object;
  };
  return {{"target", device_target},
          {"device", result.device},
          {"compilers", {{"frontend", result.frontend}, {"backend", result.device.driver}}},
          {"route", result.route},
          {"shaders", array_of(result.shaders, own_json)}};
}

Profile read_profile(const std::string& text, const std::string& file) {
  Profile profile;
  try {
    const Json root = Json::parse(text);
    const Json& object = root.at("profile");
    visit_fields(profile, [&](const char* name, auto& value) { read_field(object, name, value); });
    if (!object.at("timeline").is_null()) {
      profile.timeline = read_timeline(object.at("timeline"));
    }
    std::ranges::transform(object.at("stages"), std::back_inserter(profile.stages),
                           read_stage_counts);
  } catch (const Json::exception& error) {
    throw Error(
        Status::InputFailed,
        std::string("this is not a result of `shaderlens profile --format json`: ") + error.what(),
        file);
  }
  return profile;
}

bool is_profile(const std::string& text) {
  try {
    read_profile(text, "");
  } catch (const Error&) {
    return false;
  }
  return true;
}

std::string to_json(const DeviceOffer& offer) {
  return print_json({{"schema", 1},
                     {"device", offer.device},
                     {"devices", offer.names},
                     {"counters", offer.counters}});
}

}  // namespace shaderlens
