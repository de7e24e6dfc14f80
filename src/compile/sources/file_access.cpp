#include "compile/sources/file_access.hpp"

#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens {

namespace fs = std::filesystem;

FileAccess::FileAccess(const Request& request)
    : folder_((fs::current_path() / request.folder).lexically_normal()) {
  for (const auto& [path, text] : request.texts) {
    texts_[locate(path)] = text;
  }
  if (request.readable_folders) {
    readable_.emplace();
    for (const std::string& folder : *request.readable_folders) {
      readable_->push_back(locate(folder));
    }
  }
}

fs::path FileAccess::locate(const std::string& path, const fs::path& from) const {
  const fs::path whole = (from.empty() ? folder_ : from) / path;
  fs::path normal = whole.lexically_normal();
  // After a link to a folder, `..` does not lead back.
  std::error_code ignored;
  if (path.find("..") != std::string::npos && !is_text(normal) && fs::exists(whole, ignored) &&
      !fs::equivalent(whole, normal, ignored)) {
    return fs::canonical(whole);
  }
  return normal;
}

const std::string* FileAccess::find_text(const fs::path& path) const {
  auto found = texts_.find(path);
  if (std::error_code ignored; found == texts_.end() && !texts_.empty()) {
    found = texts_.find(fs::canonical(path, ignored));
  }
  return found == texts_.end() ? nullptr : &found->second;
}

std::string FileAccess::relative(const fs::path& path) const {
  return path.lexically_proximate(folder_);
}

bool FileAccess::allows(const fs::path& path) const {
  return !readable_ || is_text(path) ||
         std::ranges::any_of(*readable_,
                             [&](const fs::path& folder) { return is_within(path, folder); });
}

bool FileAccess::is_file(const fs::path& path) const {
  if (std::error_code ignored; is_text(path) || fs::is_regular_file(path, ignored)) {
    return true;
  }
  const std::scoped_lock lock(mutex_);
  files_missed_.insert(path);
  return false;
}

std::vector<std::string> FileAccess::list(const fs::path& folder) const {
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.insert(entry->path().filename());
  }
  for (const auto& [path, text] : texts_) {
    if (const fs::path rest = path.lexically_relative(folder);
        !rest.empty() && *rest.begin() != "..") {
      names.insert(*rest.begin());
    }
  }
  return {names.begin(), names.end()};
}

std::string FileAccess::read(const fs::path& path, const std::string& shown, size_t limit) const {
  if (!allows(path)) {
    throw Error(Status::InputFailed,
                "this is outside the project and its include folders; to use it, start the "
                "explorer with -I " +
                    path.parent_path().lexically_proximate(fs::current_path()).string(),
                shown);
  }
  record(path);
  try {
    const std::string* text = find_text(path);
    return text != nullptr ? *text : read_file(path, limit);
  } catch (const Error& error) {
    throw Error(error.status(), error.what(), shown);
  }
}

void FileAccess::record(const fs::path& path) const {
  const std::scoped_lock lock(mutex_);
  files_read_.insert(path);
}

std::vector<std::string> FileAccess::files_read() const {
  const std::scoped_lock lock(mutex_);
  return {files_read_.begin(), files_read_.end()};
}

std::vector<std::string> FileAccess::files_missed() const {
  const std::scoped_lock lock(mutex_);
  return {files_missed_.begin(), files_missed_.end()};
}

std::vector<fs::path> FileAccess::spellings_of(const fs::path& name, const fs::path& folder) const {
  std::vector<fs::path> paths = {folder};
  for (const fs::path& part : name) {
    std::vector<fs::path> longer;
    for (const fs::path& start : paths) {
      if (part == "." || part == ".." || part == "/") {
        longer.push_back(locate(part, start));
        continue;
      }
      for (const std::string& entry : list(start)) {
        if (lower_case(entry) == lower_case(part.native())) {
          longer.push_back(start / entry);
        }
      }
    }
    paths = std::move(longer);
  }
  return paths;
}

fs::path in_any_case(const fs::path& path) {
  std::error_code ignored;
  if (fs::exists(path, ignored)) {
    return path.lexically_normal();
  }
  const FileAccess access({});
  const std::vector<fs::path> found = access.spellings_of(path, access.locate("."));
  if (found.size() > 1) {
    throw Error(Status::InputFailed, "several files have this name in another letter case", path);
  }
  if (found.empty()) {
    return path.lexically_normal();
  }
  return path.is_absolute() ? found.front() : fs::path(access.relative(found.front()));
}

}  // namespace shaderlens
