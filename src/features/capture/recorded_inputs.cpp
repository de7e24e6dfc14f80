#include "features/capture/recorded_inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"

namespace shaderlens::capture {

void RecordedInputs::take(const Tree& fields, std::string_view data) {
  if (name_in(fields, "type") == "contents") {
    contents_[whole(fields, "number")].push_back(data);
    return;
  }
  for (const Tree& step : elements(fields, "events")) {
    if (const std::string problem = name_in(step, "problem"); problem.empty()) {
      segments_[whole(step, "place")] = data;
    } else {
      problems_[whole(step, "place")] = problem;
    }
  }
}

void RecordedInputs::mark_events(const CaptureContents& contents, Capture& capture) const {
  std::map<std::string, std::vector<Index>> lacking;
  for (Index index = 0; index < capture.events.size(); ++index) {
    Event& event = capture.events[index];
    event.has_inputs = event.pipeline && segments_.contains(contents.places[index]);
    if (const auto found = problems_.find(contents.places[index]); found != problems_.end()) {
      event.inputs_problem = found->second;
      lacking[found->second].push_back(index);
    }
  }
  for (const auto& [problem, events] : lacking) {
    warn(capture,
         fmt::format("event {}{} no inputs: {}", events.front(),
                     events.size() == 1
                         ? " has"
                         : fmt::format(" and {} have", counted(events.size() - 1, "later one")),
                     problem));
  }
}

std::shared_ptr<const Segment> RecordedInputs::segment_at(uint64_t place) {
  const auto found = segments_.find(place);
  if (found == segments_.end()) {
    return nullptr;
  }
  const std::scoped_lock lock(mutex_);
  if (latest_.first != found->second.data()) {
    Segment segment = unpack_segment(found->second);
    segment.replay.packed = [this](uint64_t number) {
      const auto pieces = contents_.find(number);
      if (pieces == contents_.end()) {
        damaged("it lacks some contents of its inputs");
      }
      return fmt::to_string(fmt::join(pieces->second, ""));
    };
    latest_ = {found->second.data(), std::make_shared<const Segment>(std::move(segment))};
  }
  return latest_.second;
}

}  // namespace shaderlens::capture
