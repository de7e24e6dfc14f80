// Appends one device's chunks to the recording. Each is one write and nothing is held back, so
// processes can share the file, and a crash loses nothing that was written.
#pragma once

#include <mutex>
#include <set>

#include "programs/layer/api.hpp"

namespace shaderlens::layer {

/// Invalid UTF-8 in an application's names is replaced.
std::string to_text(const Json& value);

class Writer {
 public:
  /// It writes nothing if `file` is empty.
  explicit Writer(const std::string& file);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  void write(const char* type, Json fields, std::string_view data = {});

  /// A warning for the user, once however often it is given.
  void warn(const std::string& message);

 private:
  std::mutex mutex_;
  int file_ = -1;
  /// Tells this device from those of all processes.
  uint64_t device_;
  std::set<std::string> warnings_;
};

}  // namespace shaderlens::layer
