// A library to preload, which breaks a program at one of the calls that change a folder.
//
// FAULT_FOLDER is the folder, and FAULT_STEP the number of the call, from 1. If FAULT is `kill`,
// the process dies there. If it is `full`, that call and all later ones fail if they need room.
// With `no_unnamed_files` the folder is as on a network share, and with `no_free_blocks` it says
// that it is full.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

std::string path_of(int file) {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(file), ignored);
}

bool has_fault(const std::string& name, const std::string& path) {
  return std::getenv("FAULT") == name && path.starts_with(std::getenv("FAULT_FOLDER"));
}

bool is_struck(const std::string& path) {
  static std::atomic<int> calls = 0;
  if ((!has_fault("kill", path) && !has_fault("full", path)) ||
      ++calls < std::stoi(std::getenv("FAULT_STEP"))) {
    return false;
  }
  if (has_fault("kill", path)) {
    raise(SIGKILL);
  }
  return true;
}

template <typename Result, typename... Arguments>
Result real(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

int no_room() {
  errno = ENOSPC;
  return -1;
}

}  // namespace

extern "C" {

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const bool is_unnamed = (flags & O_TMPFILE) == O_TMPFILE;
  const mode_t mode = (flags & O_CREAT) != 0 || is_unnamed ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  if (is_unnamed && has_fault("no_unnamed_files", path)) {
    errno = EOPNOTSUPP;
    return -1;
  }
  return (flags & O_CREAT) != 0 && is_struck(path) ? no_room()
                                                   : real<int>("open", path, flags, mode);
}

/// Half of it is written first, so that a fault can leave a file cut short.
ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) {
  const size_t part = offset == 0 ? (size + 1) / 2 : size;
  return is_struck(path_of(file)) ? no_room() : real<ssize_t>("pwrite", file, bytes, part, offset);
}

int statvfs(const char* path, struct statvfs* disk) {
  const int result = real<int>("statvfs", path, disk);
  if (has_fault("no_free_blocks", path)) {
    disk->f_bfree = disk->f_bavail = 0;
  }
  return result;
}

int fsync(int file) {
  return is_struck(path_of(file)) ? no_room() : 0;
}

int mkdir(const char* path, mode_t mode) {
  return is_struck(path) ? no_room() : real<int>("mkdir", path, mode);
}

int rename(const char* from, const char* to) {
  return is_struck(to) ? no_room() : real<int>("rename", from, to);
}

int remove(const char* path) {
  is_struck(path);
  return real<int>("remove", path);
}

int rmdir(const char* path) {
  is_struck(path);
  return real<int>("rmdir", path);
}

int unlinkat(int folder, const char* path, int flags) {
  is_struck(folder == AT_FDCWD ? path : path_of(folder));
  return real<int>("unlinkat", folder, path, flags);
}
}
