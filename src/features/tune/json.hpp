#pragma once

#include "base/json_description.hpp"
#include "shaderlens/tune.hpp"

namespace shaderlens {

struct TuningView {
  const Tuning& tuning;
  /// The page needs the texts of the files, and no patches.
  bool is_for_page = false;
};

template <>
void describe_json(JsonObject<TuningView>& object);

}  // namespace shaderlens
