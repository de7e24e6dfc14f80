#include "output/profile_json.hpp"

#include <cmath>

#include "model/measurement_json.hpp"
#include "model/sample_json.hpp"
#include "output/views.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

struct CountsView {
  const StageCounts& stage;
};

struct PlaceRunsView {
  const StageCounts& stage;
  const PlaceRuns& place;
};

struct LoopRunsView {
  const StageCounts& stage;
  const LoopRuns& loop;
};

struct DeviceShaderView {
  const Report& report;
  const DeviceShader& shader;
};

struct DeviceTarget {
  static constexpr std::string_view constant = device_target;
};

std::optional<uint64_t> waves_in(const StageCounts& stage, const Executions& runs) {
  return only_if(stage.has_waves, runs.waves);
}

/// Each counter's invocations, and then its waves.
std::vector<uint64_t> counter_numbers(const StageCountsView& view) {
  std::vector<uint64_t> numbers;
  for (const Executions& counter : view.stage.counters) {
    numbers.push_back(counter.invocations);
    numbers.push_back(counter.waves);
  }
  return numbers;
}

std::vector<double> rounded_in_flight(const TimelineLane& lane) {
  std::vector<double> rounded = lane.in_flight;
  for (double& waves : rounded) {
    waves = std::round(waves * 1000) / 1000;
  }
  return rounded;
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

template <typename Visit>
void visit_comparison_fields(Visit visit) {
  visit("verdict", &TimeComparison::verdict);
  visit("ratio", &TimeComparison::ratio);
  visit("lowest", &TimeComparison::lowest);
  visit("highest", &TimeComparison::highest);
  visit("baseline", &TimeComparison::baseline);
}

TimeComparison read_comparison(const Json& object) {
  TimeComparison comparison;
  visit_comparison_fields(
      [&](const char* name, auto member) { read_field(object, name, comparison.*member); });
  comparison.outputs = object.value("outputs", comparison.outputs);
  comparison.ranges = object.value("ranges", comparison.ranges);
  return comparison;
}

/// Calls `visit` with the name and the member of each field that is read back as it is.
template <typename Visit>
void visit_plain_fields(Visit visit) {
  visit("device", &Profile::device);
  visit("workload", &Profile::workload);
  visit("inputs", &Profile::inputs);
  visit("timing", &Profile::timing);
  visit("counting_time", &Profile::counting_time);
  visit("output", &Profile::output);
  visit("statistics", &Profile::statistics);
  visit("counters", &Profile::counters);
  visit("counter_passes", &Profile::counter_passes);
  visit("unavailable", &Profile::unavailable);
}

}  // namespace

template <>
void describe_json(JsonObject<PlaceRunsView>& object) {
  const auto share = [](auto& it) { return active_share(it.stage, it.place.runs); };
  object.name("LineCounts");
  object.field("file", [](auto& it) { return it.place.file; });
  object.field("line", [](auto& it) { return it.place.line; });
  object.field("function", [](auto& it) { return it.place.function; });
  object.field("invocations", [](auto& it) { return it.place.runs.invocations; });
  object.field("waves", [](auto& it) { return waves_in(it.stage, it.place.runs); });
  object.field("active_share", share, zero_to_one);
}

template <>
void describe_json(JsonObject<LoopRunsView>& object) {
  object.name("LoopCounts");
  object.field("file", [](auto& it) { return it.loop.file; });
  object.field("line", [](auto& it) { return it.loop.line; });
  object.field("entries", [](auto& it) { return it.loop.entries.invocations; });
  object.field("trips", [](auto& it) { return it.loop.trips.invocations; });
  object.field("wave_entries", [](auto& it) { return waves_in(it.stage, it.loop.entries); });
  object.field("wave_trips", [](auto& it) { return waves_in(it.stage, it.loop.trips); });
  object.field("active_share", [](auto& it) { return active_share(it.stage, it.loop.trips); });
}

template <>
void describe_json(JsonObject<CountsView>& object) {
  object.field("wave_size",
               [](auto& it) { return only_if(it.stage.wave_size != 0, it.stage.wave_size); });
  object.field("invocations", [](auto& it) { return it.stage.counters.front().invocations; });
  object.field("waves", [](auto& it) { return waves_in(it.stage, it.stage.counters.front()); });
  object.field("lines", [](auto& it) { return views_of<PlaceRunsView>(it.stage.lines, it.stage); });
  object.field("loops", [](auto& it) { return views_of<LoopRunsView>(it.stage.loops, it.stage); });
  object.field("blocks",
               [](auto& it) { return views_of<PlaceRunsView>(it.stage.blocks, it.stage); });
}

template <>
void describe_json(JsonObject<StageCountsView>& object) {
  object.name("StageCounts");
  object.field("stage", [](auto& it) { return name_of(it.stage.stage); });
  object.field("spirv_hash", [](auto& it) { return it.stage.spirv_hash; });
  object.fields_of([](auto& it) { return CountsView{it.stage}; });
  object.field("counters", counter_numbers);
}

template <>
void describe_json(JsonObject<LiveView>& object) {
  object.name("Counts");
  object.fields_of([](auto& it) { return CountsView{it.stage}; });
  object.optional_field("unmatched_cost", [](auto& it) {
    return it.shader == nullptr ? std::nullopt : std::optional(unmatched_cycles(*it.shader));
  });
}

template <>
void describe_json(JsonObject<TimelineLane>& object) {
  object.name("TimelineLane");
  object.field("stage", [](auto& it) { return name_of(it.stage); });
  object.field("waves", &TimelineLane::waves);
  object.field("peak", &TimelineLane::peak);
  object.field("mean_life", &TimelineLane::mean_life);
  object.field("cores", &TimelineLane::cores);
  object.field("peak_per_core", &TimelineLane::peak_per_core);
  object.field("in_flight", rounded_in_flight);
}

template <>
void describe_json(JsonObject<Timeline>& object) {
  object.name("Timeline");
  object.field("ticks", &Timeline::ticks);
  object.field("time", &Timeline::time);
  object.field("lanes", &Timeline::lanes);
}

template <>
void describe_json(JsonObject<TimeComparison>& object) {
  object.name("TimeComparison");
  visit_comparison_fields([&](const char* name, auto member) { object.field(name, member); });
  object.optional_field("outputs", &TimeComparison::outputs);
  object.optional_field("ranges", &TimeComparison::ranges);
}

template <>
void describe_json(JsonObject<Profile>& object) {
  object.name("Profile");
  visit_plain_fields([&](const char* name, auto member) { object.field(name, member); });
  object.field("comparison", &Profile::comparison);
  object.field("timeline", &Profile::timeline);
  object.field("sample", &Profile::sample);
  object.field("stages", [](auto& it) { return views_of<StageCountsView>(it.stages); });
  object.optional_field("stage_samples", &Profile::stage_samples);
}

template <>
void describe_json(JsonObject<DeviceShaderView>& object) {
  object.name("DeviceShader");
  object.field("name", [](auto& it) { return it.shader.name; });
  object.field("stages", [](auto& it) { return stage_names(it.shader.stages); });
  object.field("file", [](auto& it) { return it.shader.file; });
  object.field("entry", [](auto& it) { return it.shader.entry; });
  object.field("wave_size", [](auto& it) { return it.shader.wave_size; });
  object.field("driver_statistics",
               [](auto& it) { return statistics_table(it.shader.driver_statistics); });
  object.field("intermediates", [](auto& it) { return it.shader.intermediates; });
  object.optional_field(
      "live", [](auto& it) { return live_view(it.report, it.shader.stages.back(), nullptr); });
}

template <>
void describe_json(JsonObject<DeviceResultView>& object) {
  object.name("DeviceResult");
  object.field("target", [](auto&) { return DeviceTarget(); });
  object.field("device", [](auto& it) { return it.result.device; });
  object.field("compilers",
               [](auto& it) { return Compilers{it.result.frontend, it.result.device.driver}; });
  object.field("route", [](auto& it) { return it.result.route; });
  object.field("shaders",
               [](auto& it) { return views_of<DeviceShaderView>(it.result.shaders, it.report); });
}

template <>
void describe_json(JsonObject<DeviceOffer>& object) {
  object.name("DeviceOffer");
  object.field("schema", [](auto&) { return SchemaVersion(); });
  object.field("device", &DeviceOffer::device);
  object.field("devices", &DeviceOffer::names);
  object.field("counters", &DeviceOffer::counters);
}

std::optional<LiveView> live_view(const Report& report, Stage stage, const Shader* shader) {
  const StageCounts* counts = counts_of(report, stage);
  return counts == nullptr ? std::nullopt : std::optional(LiveView{*counts, shader});
}

namespace {

constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string read_picture(const std::string& text) {
  std::string bytes;
  uint32_t group = 0;
  for (size_t at = 0; at < text.size() && text[at] != '='; ++at) {
    group = group << 6 | static_cast<uint32_t>(base64_digits.find(text[at]) & 63);
    if (at % 4 != 0) {
      bytes += static_cast<char>(group >> (6 - (2 * (at % 4))));
    }
  }
  return bytes;
}

}  // namespace

std::string picture_json(const Profile& profile) {
  const std::string& bytes = profile.picture;
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(bytes.size() - at, 3);
    uint32_t group = 0;
    for (size_t index = 0; index < count; ++index) {
      group |= uint32_t{static_cast<unsigned char>(bytes[at + index])} << (16 - (8 * index));
    }
    for (size_t index = 0; index < 4; ++index) {
      text += index > count ? '=' : base64_digits[group >> (18 - (6 * index)) & 63];
    }
  }
  return text;
}

Profile read_profile(const std::string& text, const std::string& file) {
  Profile profile;
  try {
    const Json root = Json::parse(text);
    const Json& object = root.at("profile");
    visit_plain_fields(
        [&](const char* name, auto member) { read_field(object, name, profile.*member); });
    if (!object.at("comparison").is_null()) {
      profile.comparison = read_comparison(object.at("comparison"));
    }
    if (!object.at("timeline").is_null()) {
      profile.timeline = read_timeline(object.at("timeline"));
    }
    if (object.contains("stage_samples")) {
      read_field(object, "stage_samples", profile.stage_samples);
    }
    if (object.contains("sample")) {
      read_field(object, "sample", profile.sample);
    }
    std::ranges::transform(object.at("stages"), std::back_inserter(profile.stages),
                           read_stage_counts);
    profile.picture = read_picture(root.value("picture", ""));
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
  return print_json(json_of(offer));
}

}  // namespace shaderlens
