#include "features/explorer/sources.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <ostream>

#include "base/file_clock.hpp"
#include "base/file_descriptor.hpp"
#include "base/file_draft.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "compile/sources/decode.hpp"
#include "features/project/file_bytes.hpp"

namespace shaderlens::explorer {
namespace {

std::optional<std::string> bytes_if_there(const std::filesystem::path& path) {
  return std::filesystem::is_regular_file(path) ? std::optional(read_file(path)) : std::nullopt;
}

DiskFile disk_file(const std::string& path, const std::optional<std::string>& bytes) {
  DiskFile found{{path}, real_path(path), bytes ? hash_of(*bytes) : ""};
  try {
    found.file = bytes ? file_of(path, *bytes, path) : found.file;
  } catch (const Error& error) {
    found.problem = error.what();
  }
  return found;
}

/// A project or a manifest names the folders of the next launch.
void require_source(const std::filesystem::path& path) {
  if (const std::string extension = extension_of(path);
      extension == "toml" || extension == "json") {
    throw Error(Status::InputFailed, "the explorer edits only sources in place", path);
  }
}

}  // namespace

DiskFile Sources::read(const std::string& path) const {
  try {
    folders_.require(path);
    return disk_file(path, bytes_if_there(path));
  } catch (const Error& error) {
    return {{path}, path, "", error.what()};
  }
}

DiskFile Sources::write(const FileEdit& edit) const {
  namespace fs = std::filesystem;
  const fs::path path = real_path(edit.file.name);
  folders_.require(path);
  require_source(path);
  // A file that was moved or deleted is not made again unasked, and nor is its folder.
  if (edit.base && !fs::exists(path)) {
    return disk_file(edit.file.name, std::nullopt);
  }
  fs::create_directories(path.parent_path());
  // It keeps other explorers from writing between the comparison and the rename.
  const FileDescriptor lock(open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                            "open " + path.parent_path().string());
  flock(lock.number(), LOCK_EX);
  const std::optional<std::string> old = bytes_if_there(path);
  if (DiskFile now = disk_file(edit.file.name, old);
      old ? !now.problem.empty() || now.file.text != edit.base : edit.base.has_value()) {
    return now;
  }
  if (old && (fs::status(path).permissions() & fs::perms::owner_write) == fs::perms::none) {
    throw Error(Status::InputFailed, "this file is read-only; check it out or make it writable",
                path);
  }
  const std::string bytes = stored_bytes(edit.file, old);
  const FileDraft draft(path);
  draft.write([&](std::ostream& stream) { stream << bytes; });
  draft.sync();
  // Waiting for the disk is slow enough for another editor to have saved meanwhile.
  if (const std::optional<std::string> again = bytes_if_there(path); again != old) {
    return disk_file(edit.file.name, again);
  }
  draft.commit();
  return disk_file(edit.file.name, bytes);
}

std::string Sources::stamp_of(const std::string& path) {
  struct stat about{};
  if (stat(path.c_str(), &about) != 0) {
    return "";
  }
  const std::string status =
      fmt::format("{} {} {} {} {}", about.st_ino, about.st_size, about.st_mtim.tv_nsec,
                  about.st_ctim.tv_sec, about.st_ctim.tv_nsec);
  const std::scoped_lock lock(mutex_);
  Seen& seen = seen_[path];
  if (seen.status != status) {
    // Some file systems count in steps of two seconds, so a new file may change unnoticed.
    const bool has_settled = about.st_ctim.tv_sec + 2 < file_clock_now().tv_sec;
    seen = {has_settled ? status : "", read(path).stamp};
  }
  return seen.stamp;
}

std::map<std::string, std::string> Sources::as_if_saved(
    const std::vector<ProjectFile>& files) const {
  std::map<std::string, std::string> texts;
  for (const ProjectFile& file : files) {
    if (folders_.has(file.name)) {
      texts[real_path(file.name)] = stored_bytes(file, bytes_if_there(file.name));
    }
  }
  return texts;
}

}  // namespace shaderlens::explorer
