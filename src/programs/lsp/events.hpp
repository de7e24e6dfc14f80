// What the server's one loop is to do next. All its state is touched by that loop alone.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace shaderlens::lsp {

using Clock = std::chrono::steady_clock;

class Events {
 public:
  /// Any thread may call this.
  void post(std::function<void()> event) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(event));
    is_filled_.notify_one();
  }

  /// Runs all that were posted. If there are none, it waits for one until `deadline`.
  void run(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    is_filled_.wait_until(lock, deadline, [&] { return !queue_.empty(); });
    const std::vector<std::function<void()>> due = std::exchange(queue_, {});
    lock.unlock();
    for (const std::function<void()>& event : due) {
      event();
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable is_filled_;
  std::vector<std::function<void()>> queue_;
};

}  // namespace shaderlens::lsp
