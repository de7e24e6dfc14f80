// The parts of the JSON that come from a real device, and reading them back.
#pragma once

#include "model/result_json.hpp"

namespace shaderlens {

/// The counts of one stage, with what it takes to read them back.
struct StageCountsView {
  const StageCounts& stage;
};

/// Those of a shader's stage. `shader` is null for one of the device's own.
struct LiveView {
  const StageCounts& stage;
  const Shader* shader = nullptr;
};

struct DeviceResultView {
  const Report& report;
  const DeviceResult& result;
};

template <>
void describe_json(JsonObject<Profile>& object);
template <>
void describe_json(JsonObject<StageCountsView>& object);
template <>
void describe_json(JsonObject<LiveView>& object);
template <>
void describe_json(JsonObject<DeviceResultView>& object);

/// Nothing unless the stage was counted.
std::optional<LiveView> live_view(const Report& report, Stage stage, const Shader* shader);

/// In Base64; empty if there is none.
std::string picture_json(const Profile& profile);

/// The profile in what to_json() gave for a report. Its stages have their counters, but no blocks,
/// lines or loops. Throws Error about `file` if there is none.
Profile read_profile(const std::string& text, const std::string& file);

/// Whether read_profile() takes it.
bool is_profile(const std::string& text);

}  // namespace shaderlens
