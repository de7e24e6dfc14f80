#include "features/capture/event_choice.hpp"

#include <algorithm>

namespace shaderlens::capture {
namespace {

/// The events have the numbers from `first` on, which may each but for a frame's rise by `slack`.
std::set<uint64_t> choose_places(const std::vector<Event>& events,
                                 const std::vector<uint64_t>& places,
                                 const std::vector<NumberRange>& ranges, size_t first,
                                 uint64_t slack) {
  std::vector<bool> is_chosen(events.size());
  std::set<uint64_t> chosen;
  for (size_t index = 0; index < events.size(); ++index) {
    const std::optional<Index> parent = events[index].parent;
    is_chosen[index] = (parent && is_chosen[*parent]) ||
                       std::ranges::any_of(ranges, [&](const NumberRange& range) {
                         return range.first <= first + index + (parent ? slack : 0) &&
                                first + index <= range.second;
                       });
    if (is_chosen[index]) {
      chosen.insert(places[index]);
    }
  }
  return chosen;
}

}  // namespace

std::set<uint64_t> chosen_places(const Capture& capture, const std::vector<NumberRange>& ranges) {
  return choose_places(capture.events, capture.contents->places,
                       ranges.empty() ? std::vector{NumberRange(0, UINT64_MAX)} : ranges, 0, 0);
}

void EventChoice::add(const Tree& submission, size_t queues, bool is_first) {
  if (ranges_.empty()) {
    return;
  }
  if (std::exchange(frame_, whole(submission, "frame")) != whole(submission, "frame")) {
    earlier_events_ += events_;
    steps_.clear();
  }
  std::vector<Step>& steps =
      steps_[(word(submission, "family") << 16U) + word(submission, "queue")];
  size_t index = 0;
  for (const Tree& step : elements(submission, "steps")) {
    steps.push_back({.kind = recording::kind_of_command(name_in(step, "command")),
                     .place = place_of_step(whole(submission, "submission"), index++)});
  }
  const FrameTree tree = build_frame("", steps_);
  events_ = tree.events.size();
  // A second queue gives the first an event of its own.
  const uint64_t first_slack = queues > 1 && steps_.size() == 1 ? 1 : 0;
  chosen_ = choose_places(tree.events, tree.places, ranges_, earlier_events_,
                          is_first ? first_slack : UINT32_MAX);
}

}  // namespace shaderlens::capture
