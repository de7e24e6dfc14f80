// A place for the compilers to write, which does not outlast an interrupted run.
#pragma once

#include <filesystem>
#include <mutex>
#include <string_view>

namespace shaderlens {

/// A new private folder, removed with its contents when this goes.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Throws Error if `text` names a temporary folder whose disk is full. A program that could not
/// write there seldom says so, and may leave a file that is cut short.
void require_temporary_room(std::string_view text);

/// While the lock is held, the signals of clean_up_on_signals() wait.
[[nodiscard]] std::unique_lock<std::recursive_mutex> defer_signals();

}  // namespace shaderlens
