// The files that are edited in place, and that any number of shaders, pages and editors share.
#pragma once

#include <mutex>

#include "features/explorer/folders.hpp"
#include "shaderlens/project.hpp"

namespace shaderlens::explorer {

struct DiskFile {
  /// Its name is the path that was asked for. It has no text if it is not there.
  ProjectFile file;
  std::string real_path;
  /// It changes with the contents, and is empty for a file that is not there.
  std::string stamp;
  /// Why it could not be read, if it is there.
  std::string problem;
};

struct FileEdit {
  /// Its name is its path.
  ProjectFile file;
  /// The text that the edit started from; nothing for a new file.
  std::optional<std::string> base;
};

class Sources {
 public:
  explicit Sources(const Folders& folders) : folders_(folders) {}

  [[nodiscard]] DiskFile read(const std::string& path) const;

  /// Writes it only over its base, and gives what is on disk afterwards. Throws Error if it may
  /// not or cannot be written.
  [[nodiscard]] DiskFile write(const FileEdit& edit) const;

  /// As in DiskFile. It reads only a file that may have changed.
  std::string stamp_of(const std::string& path);

  /// The bytes that saving the texts would give, so that results hold once they are saved.
  [[nodiscard]] std::map<std::string, std::string> as_if_saved(
      const std::vector<ProjectFile>& files) const;

 private:
  struct Seen {
    std::string status;
    std::string stamp;
  };

  const Folders& folders_;
  std::mutex mutex_;
  std::map<std::string, Seen> seen_;
};

}  // namespace shaderlens::explorer
