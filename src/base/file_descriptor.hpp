// Open files that close themselves.
#pragma once

#include <cerrno>
#include <string>
#include <string_view>

namespace shaderlens {

/// Throws Error: `cannot ACTION: ` and what the system says of `error`.
[[noreturn]] void fail_to(const std::string& action, int error = errno);

class FileDescriptor {
 public:
  FileDescriptor() = default;
  /// Throws Error, naming `action`, if `number` is that of a call that failed.
  FileDescriptor(int number, const std::string& action);
  FileDescriptor(FileDescriptor&& other) noexcept;
  FileDescriptor& operator=(FileDescriptor&& other) noexcept;
  ~FileDescriptor();

  [[nodiscard]] int number() const { return number_; }

  /// Makes these all that the file holds, and goes to its start. False, with errno, on failure.
  [[nodiscard]] bool replace_contents(std::string_view bytes) const;

  [[nodiscard]] std::string contents() const;

 private:
  int number_ = -1;
};

}  // namespace shaderlens
