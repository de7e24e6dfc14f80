// Appends one device's chunks to the recording. Each is one write and nothing is held back, so
// processes can share the file, and a crash loses nothing that was written.
#pragma once

#include <mutex>
#include <set>
#include <stdexcept>

#include "features/capture/line.hpp"
#include "programs/layer/api.hpp"
#include "programs/layer/settings.hpp"

namespace shaderlens::layer {

/// Invalid UTF-8 in an application's names is replaced.
std::string to_text(const Json& value);

/// One of our own calls failed. It never reaches the application.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Writer {
 public:
  /// It writes nothing if they name no file.
  explicit Writer(const Settings& settings);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  void write(const char* type, Json fields, std::string_view data = {});

  /// Sends a chunk to `record` instead, and gives its answer. One for the instrumenter has
  /// no type. Throws Failure if it refuses or does not answer.
  [[nodiscard]] recording::Message ask(const char* type, Json fields,
                                       std::string_view data = {}) const;

  /// A warning for the user, once however often it is given.
  void warn(const std::string& message);
  void warn_of_lost_inputs(const std::exception& cause);

 private:
  std::mutex mutex_;
  int file_ = -1;
  std::string socket_;
  /// Tells this device from those of all processes.
  uint64_t device_;
  std::set<std::string> warnings_;
};

}  // namespace shaderlens::layer
