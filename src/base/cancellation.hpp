// Stops work that nobody waits for any more.
#pragma once

#include <functional>

namespace shaderlens {

/// While it lives, waiting for a child process on this thread throws Error once `is_cancelled`
/// holds, which ends that process.
class CancellationScope {
 public:
  explicit CancellationScope(std::function<bool()> is_cancelled);
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;
  ~CancellationScope();

 private:
  std::function<bool()> outer_;
};

void throw_if_cancelled();

}  // namespace shaderlens
