// A replay as stored. docs/replay.md describes the format.
#pragma once

#include <nlohmann/json.hpp>

#include "model/replay.hpp"

namespace shaderlens {

/// Without the contents.
nlohmann::json describe_replay(const Replay& replay);

/// Throws Error unless it is such a description, and passes check_replay().
Replay replay_described_by(const nlohmann::json& description);

/// With the contents of `before`. Throws Error if they are over the limit.
std::string encode(const Replay& replay);

/// Throws Error if `bytes` is not what encode() gives.
Replay decode_replay(std::string bytes);

}  // namespace shaderlens
