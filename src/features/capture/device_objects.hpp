// The buffers, images and descriptor sets of a device, at one moment of a frame.
#pragma once

#include "features/capture/contents.hpp"
#include "model/job.hpp"

namespace shaderlens::capture {

struct BindingLayout {
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_SAMPLER;
  uint32_t count = 0;
  std::vector<std::optional<Sampler>> samplers;
  /// Its first among the set's dynamic offsets.
  size_t first_offset = 0;

  [[nodiscard]] bool is_dynamic() const {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  }
};

struct SetLayout {
  std::map<uint32_t, BindingLayout> bindings;
  size_t dynamic_offsets = 0;
};

/// The capture's own numbers for the objects, or 0.
struct HeldDescriptor {
  uint64_t view = 0;
  uint64_t sampler = 0;
  uint64_t buffer_view = 0;
  uint64_t buffer = 0;
  uint64_t offset = 0;
  uint64_t range = 0;
};

struct DescriptorSet {
  std::shared_ptr<const SetLayout> layout;
  /// By binding and element.
  std::map<std::pair<uint32_t, uint32_t>, HeldDescriptor> held;
  /// Inline uniform blocks, by binding.
  std::map<uint32_t, std::vector<uint8_t>> blocks;

  /// These take a VkWriteDescriptorSet and a VkCopyDescriptorSet.
  void write(const Tree& described);
  void copy(const DescriptorSet& from, const Tree& described);
};

/// Into push constants or an inline uniform block, which grows as need be.
void write_bytes(std::vector<uint8_t>& block, size_t at, std::span<const uint8_t> bytes);

/// What a pipeline's shaders take from descriptors and addresses.
struct PipelineUses {
  struct Binding {
    /// 0 for an array without a size.
    uint32_t count = 1;
    bool is_written = false;
  };

  /// By set and binding.
  std::map<std::pair<uint32_t, uint32_t>, Binding> bindings;
  bool reads_addresses = false;
  bool writes_addresses = false;
  /// Why no event of it can be replayed, as a clause.
  std::string problem;
};

class DeviceObjects {
 public:
  explicit DeviceObjects(const CaptureContents& contents) : contents_(contents) {}

  /// The structure that it was made from, or null. The kinds are `buffer`, `buffer_view`, `image`,
  /// `view`, `sampler` and `framebuffer`. A buffer also has its `memory`, `memoryOffset` and any
  /// `address`.
  [[nodiscard]] const Tree& find(const std::string& kind, uint64_t id) const;
  Tree& entry(const std::string& kind, uint64_t id) { return described_[kind][id]; }

  /// Empty, with that layout.
  std::shared_ptr<DescriptorSet> make_set(uint64_t layout);
  /// One of the capture's objects, which is read only once.
  const Tree& lasting(ObjectKind kind, uint64_t id);
  const PipelineUses& uses_of(uint64_t pipeline);

  std::map<uint64_t, std::shared_ptr<DescriptorSet>> sets;
  /// The buffers that have an address. Empty if the capture does not know the addresses.
  std::optional<std::vector<uint64_t>> addressed;

 private:
  const CaptureContents& contents_;
  std::map<std::string, std::map<uint64_t, Tree>> described_;
  std::map<std::pair<ObjectKind, uint64_t>, Tree> lasting_;
  std::map<uint64_t, std::shared_ptr<const SetLayout>> layouts_;
  std::map<uint64_t, PipelineUses> uses_;
};

}  // namespace shaderlens::capture
