// The files that one request can see: its own texts, and what it may read of the disk.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "shaderlens/files.hpp"
#include "shaderlens/request.hpp"

namespace shaderlens {

/// The path, made normal; or if nothing is there, what Windows would find. Throws Error if that
/// could be several.
std::filesystem::path in_any_case(const std::filesystem::path& path);

/// Paths that it gives and takes are absolute and normal, but for those of locate().
class FileAccess {
 public:
  explicit FileAccess(const Request& request);

  /// A path as the request spells it, or one that starts in `from`.
  [[nodiscard]] std::filesystem::path locate(const std::string& path,
                                             const std::filesystem::path& from = {}) const;

  /// From the request's folder.
  [[nodiscard]] std::string relative(const std::filesystem::path& path) const;

  [[nodiscard]] bool is_confined() const { return readable_.has_value(); }
  [[nodiscard]] bool allows(const std::filesystem::path& path) const;
  [[nodiscard]] bool is_text(const std::filesystem::path& path) const {
    return find_text(path) != nullptr;
  }
  [[nodiscard]] bool is_file(const std::filesystem::path& path) const;

  /// The names in a folder; none if there is no such folder.
  [[nodiscard]] std::vector<std::string> list(const std::filesystem::path& folder) const;

  /// The files and folders that `name` can mean in `folder`, if letter case is ignored.
  [[nodiscard]] std::vector<std::filesystem::path> spellings_of(
      const std::filesystem::path& name, const std::filesystem::path& folder) const;

  /// Throws Error about `shown` if it cannot or may not be read.
  [[nodiscard]] std::string read(const std::filesystem::path& path, const std::string& shown,
                                 size_t limit = limits::file_bytes) const;

  /// Counts a file as read that a compiler, or another part of the analysis, opens by itself.
  void record(const std::filesystem::path& path) const;

  /// All that were read or recorded so far, by any thread. Sorted.
  [[nodiscard]] std::vector<std::string> files_read() const;

  /// Likewise, those that is_file() did not find.
  [[nodiscard]] std::vector<std::string> files_missed() const;

 private:
  /// A text stands in for its file also where a link leads to that.
  [[nodiscard]] const std::string* find_text(const std::filesystem::path& path) const;

  std::filesystem::path folder_;
  std::map<std::filesystem::path, std::string> texts_;
  std::optional<std::vector<std::filesystem::path>> readable_;
  mutable std::mutex mutex_;
  mutable std::set<std::string> files_read_;
  mutable std::set<std::string> files_missed_;
};

}  // namespace shaderlens
