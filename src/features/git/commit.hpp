// The files of one commit, read through git's plumbing, which runs no hook or filter.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace shaderlens::git {

struct CommitTitle {
  std::string hash;
  std::string subject;
};

/// The commit that `name` stands for in the repository around `near`, and those before it. Throws
/// Error if there is no repository or no such commit.
std::vector<CommitTitle> history_from(const std::string& name, const std::filesystem::path& near,
                                      unsigned count);

class Commit {
 public:
  /// Throws as history_from().
  Commit(std::string name, const std::filesystem::path& near);

  /// Nothing if it has no such file. It looks into submodules.
  [[nodiscard]] std::optional<std::string> read(const std::filesystem::path& path) const;

  /// Throws Error instead.
  [[nodiscard]] std::string require(const std::filesystem::path& path) const;

  /// Its files that are no longer on disk, and whose name in lower case is one of these.
  [[nodiscard]] std::vector<std::filesystem::path> gone(const std::set<std::string>& names) const;

 private:
  struct Entry {
    std::string mode;
    std::string object;
  };

  std::string name_;
  std::filesystem::path top_;
  /// By their paths from the top.
  std::map<std::string, Entry> entries_;
};

}  // namespace shaderlens::git
