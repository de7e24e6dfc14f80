// Which events `record --events` names. Their numbers are those that `import` will give them.
#pragma once

#include <set>

#include "features/capture/events.hpp"

namespace shaderlens::capture {

/// The places of those events and of all that they hold.
std::set<uint64_t> chosen_places(const Capture& capture, const std::vector<NumberRange>& ranges);

/// The same while the program runs. Where later work on another queue may yet raise a number, it
/// chooses all that could come to have it.
class EventChoice {
 public:
  explicit EventChoice(std::vector<NumberRange> ranges) : ranges_(std::move(ranges)) {}

  /// Takes a `submission` chunk. `queues` is how many the application has, and `is_first` whether
  /// none of them comes before this one.
  void add(const Tree& submission, size_t queues, bool is_first);

  /// Of the last submission.
  [[nodiscard]] bool has(uint64_t place) const {
    return ranges_.empty() || chosen_.contains(place);
  }

 private:
  std::vector<NumberRange> ranges_;
  uint64_t frame_ = 0;
  QueueSteps steps_;
  /// Of the earlier frames, and of this one so far.
  size_t earlier_events_ = 0;
  size_t events_ = 0;
  std::set<uint64_t> chosen_;
};

}  // namespace shaderlens::capture
