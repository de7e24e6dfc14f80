// The application's buffers, images and descriptor sets, followed from its start for `--inputs`.
#pragma once

#include "programs/layer/descriptors.hpp"

namespace shaderlens::layer {

/// The layout of each level and layer, once the work that has been submitted is done.
struct ImageLayouts {
  VkImageCreateInfo info{};
  /// Those of colour or depth, and those of stencil; each by level, and then by layer.
  std::array<std::vector<VkImageLayout>, 2> planes;

  explicit ImageLayouts(const VkImageCreateInfo& created);

  [[nodiscard]] VkImageAspectFlags aspects() const;
  [[nodiscard]] std::array<VkImageLayout, 2> at(uint32_t level, uint32_t layer) const;
  void set(VkImageSubresourceRange range, std::array<VkImageLayout, 2> layouts);
};

/// Any thread may call it. The kinds of object are those of capture/device_objects.hpp.
class Resources {
 public:
  explicit Resources(Objects& objects) : objects_(objects) {}

  void add(VkBuffer handle, VkBufferCreateInfo info);
  void add(VkBufferView handle, const VkBufferViewCreateInfo& info);
  void add(VkImage handle, VkImageCreateInfo info);
  void add(VkImageView handle, const VkImageViewCreateInfo& info);
  void add(VkFramebuffer handle, VkFramebufferCreateInfo info);
  void add(VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR& info);
  void add_images(VkSwapchainKHR handle, std::span<const VkImage> images);
  void add_memory(VkDeviceMemory handle, VkMemoryPropertyFlags properties);
  void remove(std::string_view kind, uint64_t id);
  void bind(VkBuffer buffer, VkDeviceMemory memory, uint64_t offset);
  void set_address(VkBuffer buffer, uint64_t address);

  void add_sets(const VkDescriptorSetAllocateInfo& info, const VkDescriptorSet* sets);
  /// All of the pool's, if none are named.
  void remove_sets(VkDescriptorPool pool, std::span<const VkDescriptorSet> sets = {});
  void update(std::span<const VkWriteDescriptorSet> writes,
              std::span<const VkCopyDescriptorSet> copies);

  void set_layouts(VkImage image, const VkImageSubresourceRange& range, VkImageLayout layout);
  /// To those in which that render pass leaves its attachments.
  void end_pass(const VkRenderPassBeginInfo& begin);
  /// Calls `use` if the image is known.
  void with_layouts(VkImage image, const std::function<void(const ImageLayouts&)>& use);

  /// Null if there is none, or it has no memory.
  Json description_of(std::string_view kind, uint64_t id);
  std::vector<uint64_t> buffers_with_addresses();

 private:
  struct Tracked {
    /// Handles are used again, and this is not.
    uint64_t serial = 0;
    Json info;
    std::optional<ImageLayouts> layouts;
    /// Those of a swapchain.
    std::vector<VkImage> images;
  };

  Tracked& track(std::string_view kind, uint64_t id, Json info);
  Tracked* find(std::string_view kind, uint64_t id);
  [[nodiscard]] bool has_memory(const Json& buffer);

  Objects& objects_;
  std::recursive_mutex mutex_;
  uint64_t serials_ = 0;
  std::map<std::pair<std::string_view, uint64_t>, Tracked> tracked_;
  std::map<VkDescriptorSet, DescriptorSet> sets_;
  std::map<VkDescriptorPool, std::set<VkDescriptorSet>> pools_;
  const DescriptorSet::SerialOf serial_of_ = [this](std::string_view kind, uint64_t id) {
    const Tracked* found = id == 0 ? nullptr : find(kind, id);
    return found == nullptr ? 0 : found->serial;
  };
};

}  // namespace shaderlens::layer
