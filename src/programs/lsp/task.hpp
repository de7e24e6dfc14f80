// Work on a thread of its own, which tells the loop when it has ended.
#pragma once

#include <thread>

#include "programs/lsp/events.hpp"

namespace shaderlens::lsp {

class Task {
 public:
  explicit Task(Events& events) : events_(events) {}

  [[nodiscard]] bool is_running() const { return thread_.joinable(); }

  /// It must not be running. `work` must not throw, and gives what the loop is then to do.
  void start(std::function<std::function<void()>(const std::stop_token&)> work) {
    thread_ = std::jthread([this, own = std::move(work)](const std::stop_token& stop) {
      events_.post([this, then = own(stop)] {
        thread_.join();
        then();
      });
    });
  }

  void stop() { thread_.request_stop(); }

 private:
  Events& events_;
  std::jthread thread_;
};

}  // namespace shaderlens::lsp
