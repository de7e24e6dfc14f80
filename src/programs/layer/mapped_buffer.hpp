// A buffer that the host reads. Shaders reach it by its address, so that it needs no place among
// their descriptors; or else it is for copies.
#pragma once

#include "programs/layer/device.hpp"

namespace shaderlens::layer {

class MappedBuffer {
 public:
  /// One for shaders starts as zeros. Throws Failure.
  MappedBuffer(Device& device, size_t words, bool is_for_copies = false);
  MappedBuffer(const MappedBuffer&) = delete;
  MappedBuffer& operator=(const MappedBuffer&) = delete;
  ~MappedBuffer();

  [[nodiscard]] VkBuffer handle() const { return buffer_; }
  [[nodiscard]] uint64_t address() const { return address_; }
  [[nodiscard]] std::span<const uint32_t> words() const { return words_; }

 private:
  void create(size_t words);
  void allocate();
  void destroy();

  Device& device_;
  bool is_for_copies_;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
  uint64_t address_ = 0;
  std::span<uint32_t> words_;
};

}  // namespace shaderlens::layer
