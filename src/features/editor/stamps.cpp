#include "features/editor/stamps.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "base/files.hpp"
#include "base/hash.hpp"

namespace shaderlens::editor {
namespace {

bool is_on_disk(const std::string& path, const std::string& text) {
  try {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) &&
           with_plain_line_ends(read_text(path)) == text;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::string true_path(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::absolute(path, error);
  const std::filesystem::path real = std::filesystem::weakly_canonical(whole, error);
  return error ? whole.lexically_normal() : real;
}

std::string disk_stamp(const std::string& path, bool counts_folders) {
  struct stat about{};
  return stat(path.c_str(), &about) != 0 || (!S_ISREG(about.st_mode) && !counts_folders)
             ? ""
             : fmt::format("{} {} {} {}", about.st_ino, about.st_size, about.st_ctim.tv_sec,
                           about.st_ctim.tv_nsec);
}

UnsavedTexts::UnsavedTexts(const OpenTexts& texts) {
  for (const auto& [path, text] : texts) {
    if (!is_on_disk(path, text)) {
      unsaved_[path] = unsaved_[true_path(path)] = text;
    }
  }
}

const std::string* UnsavedTexts::find(const std::string& path) const {
  const auto found = unsaved_.empty() ? unsaved_.end() : unsaved_.find(true_path(path));
  return found == unsaved_.end() ? nullptr : &found->second;
}

std::string UnsavedTexts::stamp(const std::string& path) const {
  const std::string* text = find(path);
  return text == nullptr ? disk_stamp(path) : hash_of(*text);
}

}  // namespace shaderlens::editor
