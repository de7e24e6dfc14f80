// The one buffer that holds all of a scene's buffers that are reached by their addresses.
#pragma once

#include <map>

#include "programs/runner/memory.hpp"

namespace shaderlens::runner {

class Arena {
 public:
  /// It is empty if the scene's shaders use no addresses. Throws Error if it would be too large.
  Arena(const Gpu& gpu, const Scene& scene);

  /// By the index of an addressed input.
  [[nodiscard]] const Buffer& part(uint32_t input) const { return parts_.at(input); }

  /// Of a replayed buffer that has an address. It keeps that, which the guards translate.
  [[nodiscard]] Buffer place_of(const ReplayResource& buffer) const;

  /// `bytes` with the device's addresses in place of the scene's at those offsets.
  [[nodiscard]] std::string relocated(std::string bytes,
                                      const std::vector<uint64_t>& offsets) const;

  /// With the values of ArenaConstant.
  [[nodiscard]] Job specialised(Job job) const;

  /// Zeros all of it, and ends in a barrier.
  void clear(const Gpu& gpu, VkCommandBuffer commands) const;

 private:
  Buffer whole_;
  uint64_t address_ = 0;
  uint64_t last_margin_ = 0;
  std::map<uint32_t, Buffer> parts_;
  std::vector<AddressRange> ranges_;
};

}  // namespace shaderlens::runner
