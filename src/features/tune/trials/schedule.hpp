// Shares out a search's time and the machine's cores.
#pragma once

#include <atomic>
#include <mutex>

#include "shaderlens/tuning.hpp"

namespace shaderlens::tuning {

class Schedule {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Schedule(const TuneOptions& options) : options_(options) {}

  /// The search has come this far, as a share of its usual course.
  void reach(double share, const std::string& activity);

  /// When that share of the time that is left will have passed.
  [[nodiscard]] Clock::time_point after(double share) const;

  /// Calls `task` with each number below `count`, several at a time. A task that is not done by the
  /// deadline, or when the search is stopped, ends with Error at its next wait, and is dropped.
  /// Anything else that one throws is thrown here. False if any was dropped.
  bool run(size_t count, Clock::time_point deadline, const std::function<void(size_t)>& task);

  [[nodiscard]] bool is_stopped() const { return options_.should_stop && options_.should_stop(); }
  /// No task was dropped so far.
  [[nodiscard]] bool is_complete() const { return is_complete_; }

 private:
  void show_progress();

  const TuneOptions& options_;
  Clock::time_point start_ = Clock::now();
  std::atomic<bool> is_complete_ = true;
  std::mutex mutex_;
  double share_ = 0;
  std::string activity_;
};

}  // namespace shaderlens::tuning
