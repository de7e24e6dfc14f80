// The distinct contents that a program's inputs have had, compressed, in a temporary file.
#pragma once

#include <filesystem>
#include <fstream>
#include <map>

namespace shaderlens::capture {

class ContentsStore {
 public:
  explicit ContentsStore(std::filesystem::path path);

  /// Gives their number.
  uint64_t add(std::string_view bytes);

  /// Before compression.
  [[nodiscard]] uint64_t bytes() const { return bytes_; }

  /// As pack() gave them. Throws Error if the disk had no room for them.
  std::string packed(uint64_t number);

 private:
  std::filesystem::path path_;
  std::fstream file_;
  /// The offset and the size of each.
  std::map<uint64_t, std::pair<uint64_t, uint64_t>> places_;
  uint64_t end_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace shaderlens::capture
