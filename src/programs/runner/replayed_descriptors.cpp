// From a replay's tables to descriptors. A slot that holds nothing of the binding's type is null.
#include <fmt/format.h>

#include "programs/runner/replayed.hpp"
#include "programs/worker/steps.hpp"

namespace shaderlens::runner {

Buffer Replayed::aligned(const BufferRange& range, uint64_t alignment, const BoundInput& input) {
  const Buffer own = buffer(range);
  if (own.offset % alignment == 0) {
    return own;
  }
  if (!input.is_read_only) {
    throw Error(
        Cause::Unsupported,
        fmt::format("`{}` starts at byte {} of its buffer, and this device needs a multiple of {}",
                    input.name, range.offset, alignment));
  }
  const Buffer copy = create_buffer(device_.gpu, own.size, any_buffer_usage);
  do_now(device_, [&](VkCommandBuffer commands) { copy_buffer(device_.gpu, commands, own, copy); });
  return copy;
}

VkDescriptorImageInfo Replayed::image_descriptor(const ReplaySlot& slot) {
  // No sampler can be null.
  VkSampler& sampler = samplers_[slot.sampler];
  if (sampler == VK_NULL_HANDLE) {
    sampler = create_sampler(device_.gpu,
                             slot.sampler == no_index ? Sampler() : replay_.samplers[slot.sampler]);
  }
  if (slot.view == no_index) {
    return {sampler};
  }
  return {sampler, view(slot.view, false), resting_.at(replay_.views[slot.view].resource)};
}

VkBufferView Replayed::texel_descriptor(const ReplaySlot& slot, const BoundInput& input) {
  const Gpu& gpu = device_.gpu;
  if (slot.format == VK_FORMAT_UNDEFINED || slot.range.resource == no_index) {
    return VK_NULL_HANDLE;
  }
  const Buffer own =
      aligned(slot.range, gpu.properties.limits.minTexelBufferOffsetAlignment, input);
  const VkBufferViewCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                    nullptr,
                                    0,
                                    own.handle,
                                    slot.format,
                                    own.offset,
                                    own.size};
  VkBufferView made = VK_NULL_HANDLE;
  check(VULKAN(gpu, vkCreateBufferView)(gpu.device, &info, nullptr, &made),
        "making a texel buffer");
  return made;
}

void Replayed::bind(VkDescriptorSet set, const Descriptor& descriptor, const BoundInput& input) {
  const VkPhysicalDeviceLimits& limits = device_.gpu.properties.limits;
  const VkDescriptorType type = descriptor.type;
  const bool is_uniform = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
                          type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  const bool is_storage = type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
                          type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  std::vector<ReplaySlot> table = replay_.tables.at(input.table);
  table.resize(descriptor.count);
  std::vector<VkDescriptorImageInfo> images;
  std::vector<VkDescriptorBufferInfo> buffers;
  std::vector<VkBufferView> texels;
  for (const ReplaySlot& slot : table) {
    if (is_uniform || is_storage) {
      const Buffer own = aligned(slot.range,
                                 is_uniform ? limits.minUniformBufferOffsetAlignment
                                            : limits.minStorageBufferOffsetAlignment,
                                 input);
      if (is_storage && own.size > limits.maxStorageBufferRange) {
        throw Error(Cause::Unsupported,
                    fmt::format("`{}` has {} bytes, and the device allows {}", input.name, own.size,
                                limits.maxStorageBufferRange));
      }
      const uint64_t size =
          is_uniform ? std::min<uint64_t>(own.size, limits.maxUniformBufferRange) : own.size;
      buffers.push_back({own.handle, own.offset, size == 0 ? VK_WHOLE_SIZE : size});
    } else if (type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
               type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER) {
      texels.push_back(texel_descriptor(slot, input));
    } else {
      images.push_back(image_descriptor(slot));
    }
  }
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   nullptr,
                                   set,
                                   descriptor.binding,
                                   0,
                                   descriptor.count,
                                   type,
                                   images.data(),
                                   buffers.data(),
                                   texels.data()};
  VULKAN(device_.gpu, vkUpdateDescriptorSets)(device_.gpu.device, 1, &write, 0, nullptr);
}

}  // namespace shaderlens::runner
