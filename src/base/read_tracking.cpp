// The files that a command has read, known by their inodes so that no link can hide one.
#include <sys/stat.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <set>

#include "shaderlens/files.hpp"

namespace shaderlens {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

struct ReadFiles {
  std::atomic<bool> are_tracked = false;
  std::mutex mutex;
  std::set<FileIdentity> identities;
};

ReadFiles& read_files() {
  static ReadFiles only;
  return only;
}

std::optional<FileIdentity> file_identity(const std::filesystem::path& path) {
  struct stat about{};
  if (!read_files().are_tracked || stat(path.c_str(), &about) != 0 || !S_ISREG(about.st_mode)) {
    return std::nullopt;
  }
  return FileIdentity(about.st_dev, about.st_ino);
}

}  // namespace

void track_reads() {
  read_files().are_tracked = true;
}

void stop_tracking_reads() {
  read_files().are_tracked = false;
}

void note_read(const std::filesystem::path& path) {
  if (const std::optional<FileIdentity> identity = file_identity(path)) {
    const std::scoped_lock lock(read_files().mutex);
    read_files().identities.insert(*identity);
  }
}

bool was_read(const std::filesystem::path& path) {
  const std::optional<FileIdentity> identity = file_identity(path);
  const std::scoped_lock lock(read_files().mutex);
  return identity && read_files().identities.contains(*identity);
}

}  // namespace shaderlens
