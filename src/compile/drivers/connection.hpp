// The way to a real device: which loader and drivers the runner gets.
#pragma once

#include "base/process.hpp"
#include "model/run.hpp"

namespace shaderlens::live {

constexpr const char* software_device = "lavapipe";

/// A texture of a compressed format that the device lacks is decoded for it.
bool can_store(const DeviceFacts& facts, VkFormat format);

class Connection {
 public:
  /// `name` is as Request::device. Sets up the runner and lavapipe if they are needed and missing.
  /// Throws Error if there is no such device.
  explicit Connection(std::string name);

  [[nodiscard]] const DeviceFacts& facts() const { return found_.facts; }
  [[nodiscard]] const std::vector<std::string>& device_names() const { return found_.device_names; }

  /// No device was named, and there is no GPU.
  [[nodiscard]] bool fell_back() const { return fell_back_; }

  /// Fills in the job's device, and guards what is to run. Throws Error if the runner fails,
  /// crashes or passes `time_limit`.
  [[nodiscard]] RunOutcome ask(RunJob job, std::chrono::seconds time_limit) const;

 private:
  void describe();
  void use_own_loader();

  std::string name_;
  std::string loader_ = "libvulkan.so.1";
  /// What the runner gets on top of our environment.
  std::map<std::string, std::string> variables_;
  RunOutcome found_;
  bool fell_back_ = false;
};

}  // namespace shaderlens::live
