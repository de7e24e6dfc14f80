// The searches of `tune` that pages have started.
#pragma once

#include <mutex>

#include "base/fields.hpp"
#include "base/json_description.hpp"
#include "shaderlens/request.hpp"

namespace shaderlens {
namespace explorer {

struct SearchProgress {
  double share = 0;
  std::string activity;
  bool is_stopped = false;
};

/// For any number of threads. A page names its search with an `id` of its own.
class Searches {
 public:
  /// Gives the JSON of the result. `fields` have the options.
  std::string run(const Request& request, Fields& fields,
                  const std::function<bool()>& is_cancelled);

  SearchProgress progress(const std::string& id, bool stops);

 private:
  std::mutex mutex_;
  std::map<std::string, SearchProgress> running_;
};

}  // namespace explorer

template <>
void describe_json(JsonObject<explorer::SearchProgress>& object);

}  // namespace shaderlens
