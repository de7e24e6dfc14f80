#include "programs/layer/mapped_buffer.hpp"

namespace shaderlens::layer {

MappedBuffer::MappedBuffer(Device& device, size_t words, bool is_for_copies)
    : device_(device), is_for_copies_(is_for_copies) {
  try {
    create(words);
  } catch (const Failure&) {
    destroy();
    throw;
  }
}

MappedBuffer::~MappedBuffer() {
  destroy();
}

void MappedBuffer::destroy() {
  device_.next.vkDestroyBuffer(device_.handle, buffer_, nullptr);
  device_.next.vkFreeMemory(device_.handle, memory_, nullptr);
}

void MappedBuffer::create(size_t words) {
  const Functions& next = device_.next;
  const std::vector<uint32_t>& families = device_.used_families;
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = words * sizeof(uint32_t),
      .usage = is_for_copies_
                   ? VkFlags{VK_BUFFER_USAGE_TRANSFER_DST_BIT}
                   : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
      .sharingMode = families.size() > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
      .queueFamilyIndexCount = static_cast<uint32_t>(families.size()),
      .pQueueFamilyIndices = families.data()};
  check(next.vkCreateBuffer(device_.handle, &info, nullptr, &buffer_), "making a buffer");
  allocate();
  check(next.vkBindBufferMemory(device_.handle, buffer_, memory_, 0), "binding memory");
  void* mapped = nullptr;
  check(next.vkMapMemory(device_.handle, memory_, 0, VK_WHOLE_SIZE, 0, &mapped), "mapping memory");
  words_ = {static_cast<uint32_t*>(mapped), words};
  if (is_for_copies_) {
    return;
  }
  std::memset(mapped, 0, info.size);
  const VkBufferDeviceAddressInfo which{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                        .buffer = buffer_};
  address_ = next.vkGetBufferDeviceAddress(device_.handle, &which);
}

/// Atomics across the bus are very slow, so for shaders the GPU's own memory comes first.
void MappedBuffer::allocate() {
  VkMemoryRequirements needs{};
  device_.next.vkGetBufferMemoryRequirements(device_.handle, buffer_, &needs);
  VkPhysicalDeviceMemoryProperties offer{};
  device_.instance.get_memory(device_.physical, &offer);
  constexpr VkMemoryPropertyFlags visible =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  for (const VkMemoryPropertyFlags wanted :
       {visible | (is_for_copies_ ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                  : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT),
        visible}) {
    for (uint32_t type = 0; type < offer.memoryTypeCount; ++type) {
      const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      is_for_copies_ ? nullptr : &flags, needs.size, type};
      if ((needs.memoryTypeBits >> type & 1U) != 0 &&
          (offer.memoryTypes[type].propertyFlags & wanted) == wanted &&
          device_.next.vkAllocateMemory(device_.handle, &info, nullptr, &memory_) == VK_SUCCESS) {
        return;
      }
    }
  }
  throw Failure("the device has no memory left for the record");
}

}  // namespace shaderlens::layer
