// Stops work that nobody waits for any more.
#pragma once

#include <functional>
#include <future>

namespace shaderlens {

/// While it lives, starting or waiting for a child process on this thread throws Error once
/// `is_cancelled` holds, which ends that process's job. An empty test cancels nothing.
class CancellationScope {
 public:
  explicit CancellationScope(std::function<bool()> is_cancelled);
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;
  ~CancellationScope();

 private:
  std::function<bool()> outer_;
};

/// That of this thread's innermost scope.
std::function<bool()> current_cancellation();

bool is_work_cancelled();

void throw_if_cancelled();

/// As std::async(), but the task is cancelled with the work of this thread.
template <typename Task>
auto start_task(std::launch launch, Task task) {
  return std::async(launch, [task = std::move(task), test = current_cancellation()] {
    const CancellationScope scope(test);
    return task();
  });
}

}  // namespace shaderlens
