// What the application's descriptor sets hold.
#pragma once

#include "programs/layer/objects.hpp"

namespace shaderlens::layer {

/// Which member of a VkWriteDescriptorSet has descriptors of a type.
enum class Payload : uint8_t { Image, Buffer, View, Chained };

Payload payload_of(VkDescriptorType type);
size_t bytes_of(Payload payload);

/// The writes that a template makes of `data`. They point into that, and into the arena.
std::vector<VkWriteDescriptorSet> writes_of(const UpdateTemplate& update, const void* data,
                                            Arena& arena);

class DescriptorSet {
 public:
  /// Gives the serial number of the `view`, `buffer` or `buffer_view` with a handle, or 0.
  using SerialOf = std::function<uint64_t(std::string_view, uint64_t)>;

  DescriptorSet(VkDescriptorSetLayout layout,
                std::shared_ptr<const std::map<uint32_t, uint32_t>> lengths)
      : layout_(layout), lengths_(std::move(lengths)) {}

  void write(const VkWriteDescriptorSet& update, const SerialOf& serial_of);
  void copy(const DescriptorSet& from, const VkCopyDescriptorSet& update);

  /// Its `setLayout`, and as `pDescriptorWrites` the descriptors whose objects still exist.
  [[nodiscard]] Json describe_set(const SerialOf& serial_of) const;

 private:
  /// A binding and an element.
  using Place = std::pair<uint32_t, uint32_t>;

  struct Held {
    VkDescriptorType type{};
    VkDescriptorImageInfo image{};
    VkDescriptorBufferInfo buffer{};
    VkBufferView view = VK_NULL_HANDLE;
    uint64_t serial = 0;

    [[nodiscard]] uint64_t serial_now(const SerialOf& serial_of) const;
  };

  /// An update that passes the end of a binding goes on in the next.
  [[nodiscard]] Place rolled_over(Place place) const;
  void write_block(Place place, std::string_view bytes);

  VkDescriptorSetLayout layout_;
  std::shared_ptr<const std::map<uint32_t, uint32_t>> lengths_;
  std::map<Place, Held> held_;
  std::map<uint32_t, std::string> blocks_;
};

}  // namespace shaderlens::layer
