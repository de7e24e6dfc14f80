#include "base/file_draft.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <ostream>
#include <system_error>
#include <tuple>

#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

/// An empty path stands for standard output.
[[noreturn]] void fail_to_write(const fs::path& path, int error = errno) {
  throw Error(Status::ToolFailed,
              fmt::format("cannot write {}: {}", path.empty() ? "to standard output" : "the file",
                          std::generic_category().message(error)),
              path);
}

/// False, with errno, on failure.
bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) {
      return false;
    }
    bytes.remove_prefix(count < 0 ? 0 : static_cast<size_t>(count));
  }
  return true;
}

/// A file stream would only say that it failed, and not why. It holds nothing back.
class DescriptorBuffer : public std::streambuf {
 public:
  DescriptorBuffer(int file, fs::path shown) : file_(file), shown_(std::move(shown)) {}

 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    if (!write_all(file_, {bytes, static_cast<size_t>(count)})) {
      fail_to_write(shown_);
    }
    return count;
  }

  int_type overflow(int_type letter) override {
    const char byte = traits_type::to_char_type(letter);
    xsputn(&byte, letter == traits_type::eof() ? 0 : 1);
    return traits_type::not_eof(letter);
  }

 private:
  int file_;
  fs::path shown_;
};

void write_to_descriptor(int file, const fs::path& shown,
                         const std::function<void(std::ostream&)>& contents) {
  DescriptorBuffer buffer(file, shown);
  std::ostream stream(&buffer);
  stream.exceptions(std::ios::badbit);
  contents(stream);
}

/// The regular file that `path` names or would make. Empty for anything else, and for a file that
/// is named by a descriptor, as in /dev/stdout: whoever opened that would lose a replacement.
fs::path destination_of(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() != fs::file_type::not_found && !fs::is_regular_file(status)) {
    return {};
  }
  fs::path destination = fs::absolute(path);
  while (fs::is_symlink(destination, error)) {
    if (is_within(destination.parent_path(), "/proc")) {
      return {};
    }
    destination = destination.parent_path() / fs::read_symlink(destination);
  }
  return destination;
}

void copy_owner_and_mode(const fs::path& from, int file) {
  if (struct stat old{}; stat(from.c_str(), &old) == 0) {
    // Only root may give a file away, but a member of the group may keep that.
    std::ignore = fchown(file, old.st_uid, old.st_gid) == 0 ||
                  fchown(file, static_cast<uid_t>(-1), old.st_gid) == 0;
    fchmod(file, old.st_mode & ACCESSPERMS);
  }
}

constexpr mode_t usual_mode = 0666;

}  // namespace

FileDraft::FileDraft(fs::path path) : path_(std::move(path)), destination_(destination_of(path_)) {
  int number = destination_.empty() ? open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)
                                    : open(destination_.parent_path().c_str(),
                                           O_TMPFILE | O_RDWR | O_CLOEXEC, usual_mode);
  // Network shares and Windows drives cannot make a file without a name, but can take one away.
  if (number < 0 && !destination_.empty() && (errno == EOPNOTSUPP || errno == EISDIR)) {
    const auto uninterrupted = defer_signals();
    number = open(hidden_name().c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, usual_mode);
    if (number >= 0) {
      unlink(hidden_name().c_str());
    }
  }
  if (number < 0) {
    fail_to_write(path_);
  }
  file_ = {number, "write the file"};
}

void FileDraft::write(const std::function<void(std::ostream&)>& contents) const {
  write_to_descriptor(file_.number(), path_, contents);
}

void FileDraft::sync() const {
  if (!destination_.empty() && fsync(file_.number()) != 0 && errno != EINVAL) {
    fail_to_write(path_);
  }
}

fs::path FileDraft::hidden_name() const {
  return destination_.parent_path() / fmt::format(".shaderlens-{}", gettid());
}

bool FileDraft::copy_to(const fs::path& name) const {
  const int number = open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, usual_mode);
  if (number < 0) {
    return false;
  }
  const FileDescriptor copy(number, "write the file");
  copy_owner_and_mode(destination_, number);
  std::array<char, 65536> buffer{};
  ssize_t count = 0;
  for (off_t done = 0; (count = pread(file_.number(), buffer.data(), buffer.size(), done)) > 0;
       done += count) {
    if (!write_all(number, {buffer.data(), static_cast<size_t>(count)})) {
      return false;
    }
  }
  return count == 0 && (fsync(number) == 0 || errno == EINVAL);
}

void FileDraft::commit() const {
  if (destination_.empty()) {
    return;
  }
  copy_owner_and_mode(destination_, file_.number());
  const auto link_as = [&](const fs::path& name) {
    return linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file_.number()).c_str(), AT_FDCWD,
                  name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  };
  if (link_as(destination_)) {
    return;
  }
  // Only a rename can replace a file, so the draft has another name for an instant.
  const auto uninterrupted = defer_signals();
  const fs::path hidden = hidden_name();
  unlink(hidden.c_str());
  if (!(link_as(hidden) || copy_to(hidden)) || rename(hidden.c_str(), destination_.c_str()) != 0) {
    const int error = errno;
    unlink(hidden.c_str());
    fail_to_write(path_, error);
  }
}

void write_whole(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  const FileDraft draft(path);
  draft.write(write);
  draft.sync();
  draft.commit();
}

void write_standard_output(const std::function<void(std::ostream&)>& write) {
  write_to_descriptor(STDOUT_FILENO, {}, write);
}

void replace_file(const fs::path& path, const std::string& bytes) {
  const FileDraft draft(path);
  draft.write([&](std::ostream& stream) { stream << bytes; });
  draft.commit();
}

void write_file(const fs::path& path, const std::string& bytes) {
  const int number = open(path.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, usual_mode);
  if (number < 0) {
    fail_to_write(path);
  }
  const FileDescriptor file(number, "write the file");
  if (!write_all(number, bytes)) {
    fail_to_write(path);
  }
}

}  // namespace shaderlens
