// A scene's buffers and images on the device. Each can be put back as it was before a run.
#pragma once

#include <map>

#include "programs/runner/image_loading.hpp"
#include "programs/runner/replayed.hpp"

namespace shaderlens::runner {

struct LoadedBuffer {
  Buffer own;
  /// Its first contents, and the copies that repeat them over it.
  Buffer source;
  std::vector<VkBufferCopy> copies;
  bool is_written = false;
  VkBufferView texels = VK_NULL_HANDLE;
};

class Resources {
 public:
  /// Throws Error for an input that the device cannot hold.
  Resources(const OpenDevice& device, const Scene& scene);

  /// Restores all that a run may write. Before the first run, `all` must be set once.
  void reset(VkCommandBuffer commands, bool all);

  /// A hash of all that a run may write.
  uint64_t hash_outputs();

  /// The render targets come first, and the buffers last.
  std::vector<Written> read_written(bool with_buffers);

  /// By the index of a scene's input.
  std::string contents_of(uint32_t input);
  [[nodiscard]] const LoadedBuffer& buffer(uint32_t input) const { return buffers_.at(input); }
  [[nodiscard]] const LoadedImage& image(uint32_t input) const { return images_.at(input); }

  [[nodiscard]] const std::vector<VkBuffer>& vertex_buffers() const { return vertex_buffers_; }
  [[nodiscard]] const Arena& arena() const { return arena_; }
  /// The scene must have a replay.
  [[nodiscard]] Replayed& replayed() { return *replayed_; }
  /// In the order of the render pass.
  [[nodiscard]] const std::vector<VkImageView>& attachments() const { return attachments_; }

 private:
  void add_input(uint32_t index, VkDescriptorType type);
  void add_attachments();
  void add_replayed_outputs(bool with_buffers, std::vector<Written>& all);
  /// Where a read lands. It is kept, since nothing is ever freed.
  const Buffer& landing(uint64_t size);
  std::string_view read(const Buffer& buffer);
  std::string_view read(Image& image);
  /// `image`, or a copy with its samples averaged.
  Image& resolved(Image& image);

  const OpenDevice& device_;
  const Scene& scene_;
  Arena arena_;
  std::unique_ptr<Replayed> replayed_;
  /// By the index of their input. Vertex buffers and attachments come after all of those.
  std::map<uint32_t, LoadedBuffer> buffers_;
  std::map<uint32_t, LoadedImage> images_;
  uint32_t next_key_;
  /// Of the render targets, by their keys.
  std::map<uint32_t, uint32_t> locations_;
  std::vector<VkBuffer> vertex_buffers_;
  std::vector<VkImageView> attachments_;
  std::map<VkImage, Image> resolved_;
  Buffer landing_;
};

/// That of the descriptor which `input` is bound to.
const Descriptor& descriptor_of(const Job& job, const BoundInput& input);

}  // namespace shaderlens::runner
