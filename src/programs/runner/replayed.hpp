// A replay's buffers and images on the device.
#pragma once

#include <map>

#include "programs/runner/arena.hpp"

namespace shaderlens::runner {

class Replayed {
 public:
  /// Throws Error for a resource that the device cannot hold.
  Replayed(const OpenDevice& device, const Scene& scene, const Arena& arena);

  /// Gives everything its kept contents.
  void upload();

  /// Keeps a copy of all that the event may write, as it now stands, for restore().
  void remember();
  void restore(VkCommandBuffer commands) const;

  /// Writes a table to the descriptor's binding of a set. Throws Error for one that does not fit.
  void bind(VkDescriptorSet set, const Descriptor& descriptor, const BoundInput& input);

  [[nodiscard]] Buffer buffer(const BufferRange& range) const;
  VkImageView view(uint32_t index, bool is_attachment);
  [[nodiscard]] VkImage image_of(uint32_t view) const;

  std::string read(const BufferRange& range);
  /// The first level of all its layers. Samples are averaged, which depths cannot be.
  Texture read(uint32_t view);
  std::string read(uint32_t resource, const ReplayPart& part);

  [[nodiscard]] const Replay& replay() const { return replay_; }

 private:
  void add_image(uint32_t index, bool is_written);
  void upload_buffer(uint32_t index);
  void upload_picture(uint32_t index);
  const Buffer& staging(uint64_t size);
  /// The range, or a copy of it at an offset that the device takes for a descriptor.
  Buffer aligned(const BufferRange& range, uint64_t alignment, const BoundInput& input);
  VkDescriptorImageInfo image_descriptor(const ReplaySlot& slot);
  VkBufferView texel_descriptor(const ReplaySlot& slot, const BoundInput& input);

  const OpenDevice& device_;
  const Replay& replay_;
  /// By resource.
  std::map<uint32_t, Buffer> buffers_;
  std::map<uint32_t, Image> images_;
  std::map<uint32_t, VkImageLayout> resting_;
  std::map<uint32_t, Image> resolved_;
  std::map<uint32_t, Image> first_images_;
  /// Each written range, and its copy.
  std::vector<std::pair<Buffer, Buffer>> first_ranges_;
  std::map<std::pair<uint32_t, bool>, VkImageView> views_;
  std::map<uint32_t, VkSampler> samplers_;
  Buffer staging_;
};

}  // namespace shaderlens::runner
