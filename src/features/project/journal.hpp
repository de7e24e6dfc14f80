// Changes several files of a folder as one.
//
// The new contents go into a folder of drafts, with a list of where each belongs. Renaming that
// folder is the moment of the save. After it the drafts are moved into place, which needs no room
// on the disk, and which whoever opens the project next finishes if it was cut short.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "base/file_descriptor.hpp"

namespace shaderlens {

/// Keeps other shaderlens processes out of the folder for as long as it lives.
class Journal {
 public:
  /// Finishes any save that is pending. Throws Error if it cannot.
  explicit Journal(const std::filesystem::path& folder);

  /// By path within the folder, the new bytes; nothing removes the file. Throws Error, having
  /// changed nothing, if they cannot all be written. `check` runs once they are, just before the
  /// moment of the save, and can stop it by throwing.
  void commit(const std::map<std::string, std::optional<std::string>>& changes,
              const std::function<void()>& check) const;

 private:
  void finish(bool was_cut_short) const;

  std::filesystem::path folder_;
  FileDescriptor lock_;
};

/// Whether there is no such folder, or no file in it but the drafts of a save that never was.
bool is_unused(const std::filesystem::path& folder);

/// Throws Error if a link leads `path` out of `folder`.
void require_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace shaderlens
