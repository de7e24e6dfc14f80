// A child process. Its three streams are files in memory, so no pipe can fill up and block either
// side.
#pragma once

#include <sys/types.h>

#include "base/file_descriptor.hpp"
#include "base/process.hpp"

namespace shaderlens {

class Child {
 public:
  enum class Life : uint8_t {
    /// It is killed when the thread that started it ends.
    WithThread,
    /// It is trusted to end when its line, which is its descriptor 3, is closed.
    WithLine,
  };

  /// Throws Error if there can be no new process.
  Child(const Command& command, Life life);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Kills it, and all that it has started.
  ~Child();

  /// Our end of a socket, whose other end is open for as long as the child lives.
  [[nodiscard]] int line() const { return line_.number(); }

  /// Gives it a new standard input, and empties its other streams.
  void reset_streams(std::string_view input) const;

  /// Whether it wrote to its line or closed it in time, and before the work was cancelled.
  [[nodiscard]] bool await(std::chrono::seconds limit) const;

  /// Waits for its end, and gives its wait status. Throws Error if the program never started.
  std::optional<int> reap();

  /// `status` is a wait status, or empty if `limit` ran out.
  [[nodiscard]] Completion completion(std::optional<int> status, std::chrono::seconds limit) const;

  /// False in a fork of the process that started it, such as Python's multiprocessing makes.
  [[nodiscard]] bool is_ours() const;

 private:
  std::string program_;
  FileDescriptor input_;
  FileDescriptor output_;
  FileDescriptor errors_;
  FileDescriptor line_;
  /// Holds errno if the program could not be started.
  FileDescriptor failure_;
  pid_t id_ = 0;
  pid_t parent_ = 0;
};

}  // namespace shaderlens
