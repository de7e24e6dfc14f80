#include "base/file_descriptor.hpp"

#include <unistd.h>

#include <array>
#include <system_error>
#include <utility>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens {

void fail_to(const std::string& action, int error) {
  throw Error(Status::ToolFailed,
              "cannot " + action + ": " + std::generic_category().message(error));
}

FileDescriptor::FileDescriptor(int number, const std::string& action) : number_(number) {
  if (number < 0) {
    fail_to(action);
  }
}

FileDescriptor::FileDescriptor(FileDescriptor&& other) noexcept
    : number_(std::exchange(other.number_, -1)) {}

FileDescriptor& FileDescriptor::operator=(FileDescriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

bool FileDescriptor::replace_contents(std::string_view bytes) const {
  if (ftruncate(number_, 0) != 0 || lseek(number_, 0, SEEK_SET) != 0) {
    return false;
  }
  for (size_t done = 0; done < bytes.size();) {
    const std::string_view rest = bytes.substr(done);
    const ssize_t count = pwrite(number_, rest.data(), rest.size(), static_cast<off_t>(done));
    if (count < 0) {
      return false;
    }
    done += static_cast<size_t>(count);
  }
  return true;
}

std::string FileDescriptor::contents() const {
  std::string bytes;
  std::array<char, 65536> buffer{};
  ssize_t count = 0;
  while ((count = pread(number_, buffer.data(), buffer.size(), static_cast<off_t>(bytes.size()))) >
         0) {
    bytes.append(buffer.data(), static_cast<size_t>(count));
  }
  return bytes;
}

}  // namespace shaderlens
