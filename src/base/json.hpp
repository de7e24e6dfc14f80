// JSON values, which keep their fields in order.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace shaderlens {

using Json = nlohmann::ordered_json;

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) {
    array.push_back(convert(item));
  }
  return array;
}

/// On one line. Bytes that are no UTF-8 are replaced.
std::string compact_json(const Json& value);

}  // namespace shaderlens
