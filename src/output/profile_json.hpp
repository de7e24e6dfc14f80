// The parts of the JSON that come from a real device, and reading them back.
#pragma once

#include "model/result_json.hpp"

namespace shaderlens {

Json profile_json(const Profile& profile);

/// In Base64; empty if there is none.
std::string picture_json(const Profile& profile);

/// The `live` field of a shader with these stages; null if none of them was counted. `shader` is
/// null for one of the device's own.
Json live_json(const Report& report, const std::vector<Stage>& stages, const Shader* shader);

/// An entry of `results`.
Json device_result_json(const Report& report, const DeviceResult& result);

/// The profile in what to_json() gave for a report. Its stages have their counters, but no blocks,
/// lines or loops. Throws Error about `file` if there is none.
Profile read_profile(const std::string& text, const std::string& file);

/// Whether read_profile() takes it.
bool is_profile(const std::string& text);

}  // namespace shaderlens
