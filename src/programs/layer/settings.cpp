#include "programs/layer/settings.hpp"

#include <cstdlib>

#include "features/capture/format.hpp"
#include "programs/layer/api.hpp"

namespace shaderlens::layer {
namespace {

std::optional<Settings> read_settings() {
  const char* text = std::getenv(recording::settings_variable);
  try {
    const Json object = Json::parse(text == nullptr ? "" : text);
    return Settings{object.at("file"),        object.at("frames"),
                    object.at("submissions"), object.at("counts_submissions"),
                    object.at("times"),       object.at("statistics"),
                    object.at("counters"),    object.at("instruments"),
                    object.at("inputs"),      object.at("socket")};
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

const std::optional<Settings>& settings() {
  static const auto* const only = new std::optional(read_settings());
  return *only;
}

}  // namespace shaderlens::layer
