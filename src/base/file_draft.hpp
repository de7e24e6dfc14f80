// The one way in which a file is replaced.
//
// The new contents go to a file that has no name, so that no failure and no kill can leave a part
// behind. It gets its name only when it is whole.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

#include "base/file_descriptor.hpp"

namespace shaderlens {

/// Each call throws Error, naming the file and the cause, on failure.
class FileDraft {
 public:
  /// Changes nothing yet, but fails if the file could not be made.
  explicit FileDraft(std::filesystem::path path);

  void write(const std::function<void(std::ostream&)>& contents) const;

  /// Waits until the contents are on the disk, where a lack of room may only then show.
  void sync() const;

  /// Puts the draft in the file's place.
  void commit() const;

 private:
  [[nodiscard]] std::filesystem::path hidden_name() const;
  [[nodiscard]] bool copy_to(const std::filesystem::path& name) const;

  std::filesystem::path path_;
  /// Where the path's links lead. Empty for a pipe or device, which needs no draft.
  std::filesystem::path destination_;
  FileDescriptor file_;
};

}  // namespace shaderlens
