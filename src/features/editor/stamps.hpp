// Tells whether a file is still as it was, on disk or in the editor.
#pragma once

#include <filesystem>

#include "shaderlens/editor.hpp"

namespace shaderlens::editor {

/// With links followed, as far as it exists. Files are known by this.
std::string true_path(const std::filesystem::path& path);

/// It changes whenever the file does, and is empty if there is none.
std::string disk_stamp(const std::string& path, bool counts_folders = false);

/// The open files that differ from what is on disk.
class UnsavedTexts {
 public:
  UnsavedTexts() = default;
  explicit UnsavedTexts(const OpenTexts& texts);

  /// As a request has them.
  [[nodiscard]] const OpenTexts& all() const { return unsaved_; }

  [[nodiscard]] bool has(const std::string& path) const { return find(path) != nullptr; }

  /// Of the unsaved text if there is one, and else of the file.
  [[nodiscard]] std::string stamp(const std::string& path) const;

 private:
  [[nodiscard]] const std::string* find(const std::string& path) const;

  OpenTexts unsaved_;
};

}  // namespace shaderlens::editor
