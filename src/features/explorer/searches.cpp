#include "features/explorer/searches.hpp"

#include "features/tune/json.hpp"

namespace shaderlens {
namespace explorer {

std::string Searches::run(const Request& request, Fields& fields,
                          const std::function<bool()>& is_cancelled) {
  const std::string id = fields.required_text("id");
  TuneOptions options{.edits_headers = fields.flag("headers")};
  if (fields.has("max_error")) {
    const Json& given = fields.raw("max_error");
    options.max_error = given.is_number() ? given.get<double>() : -1;
  }
  std::ranges::transform(fields.texts("vary"), std::back_inserter(options.knobs), read_knob);
  options.progress = [&](double share, const std::string& activity) {
    const std::scoped_lock lock(mutex_);
    running_[id].share = share;
    running_[id].activity = activity;
  };
  options.should_stop = [&] {
    const std::scoped_lock lock(mutex_);
    return running_[id].is_stopped || (is_cancelled && is_cancelled());
  };
  const auto forget = [&](const std::string* own) {
    const std::scoped_lock lock(mutex_);
    running_.erase(*own);
  };
  const std::unique_ptr<const std::string, decltype(forget)> until_done(&id, forget);
  const Tuning tuning = tune(request, options);
  return compact_json(json_of(TuningView{tuning, true}));
}

SearchProgress Searches::progress(const std::string& id, bool stops) {
  const std::scoped_lock lock(mutex_);
  const auto found = running_.find(id);
  if (found == running_.end()) {
    return {};
  }
  found->second.is_stopped |= stops;
  return found->second;
}

}  // namespace explorer

template <>
void describe_json(JsonObject<explorer::SearchProgress>& object) {
  object.name("SearchProgress");
  object.field("share", &explorer::SearchProgress::share);
  object.field("activity", &explorer::SearchProgress::activity);
}

}  // namespace shaderlens
