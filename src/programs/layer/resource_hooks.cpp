// Makes the application's buffers and images such that they can be copied from, and tells Resources
// of them.
#include "programs/layer/device.hpp"
#include "programs/layer/hooks.hpp"

namespace shaderlens::layer {
namespace {

/// Changes a copy of the chain. One that has a structure which we do not know stays as it is.
template <typename Link, typename Info, typename Change>
void change_link(Info& info, VkStructureType type, Arena& arena, const Change& change) {
  if (find_link<Link>(info.pNext, type) == nullptr) {
    return;
  }
  if (const void* chain = own_chain(arena, info.pNext); arena.is_whole) {
    change(*find_link<Link>(info.pNext = chain, type));
  }
}

VkBufferCreateInfo copyable(const Device& /*device*/, VkBufferCreateInfo info, Arena& arena) {
  info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
  change_link<VkBufferUsageFlags2CreateInfo>(
      info, VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO, arena,
      [](auto& wide) { wide.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT; });
  return info;
}

/// One that is shared with another program or API must be just what that expects.
VkImageCreateInfo copyable(const Device& device, VkImageCreateInfo info, Arena& arena) {
  VkImageFormatProperties limits{};
  const VkImageUsageFlags usage = info.usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  if ((info.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) != 0 ||
      info.tiling > VK_IMAGE_TILING_LINEAR ||
      find_link<void>(info.pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO) != nullptr ||
      device.instance.get_image_limits(device.physical, info.format, info.imageType, info.tiling,
                                       usage, info.flags, &limits) != VK_SUCCESS) {
    return info;
  }
  info.usage = usage;
  change_link<VkImageStencilUsageCreateInfo>(
      info, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO, arena,
      [](auto& stencil) { stencil.stencilUsage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT; });
  return info;
}

VkSwapchainCreateInfoKHR copyable(const Device& device, VkSwapchainCreateInfoKHR info,
                                  Arena& /*arena*/) {
  VkSurfaceCapabilitiesKHR limits{};
  device.instance.get_surface_limits(device.physical, info.surface, &limits);
  info.imageUsage |= limits.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  return info;
}

/// One without images names the usage of those that it will get.
VkFramebufferCreateInfo copyable(const Device& /*device*/, VkFramebufferCreateInfo info,
                                 Arena& arena) {
  change_link<VkFramebufferAttachmentsCreateInfo>(
      info, VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, arena, [&](auto& all) {
        auto* images = arena.copy(all.pAttachmentImageInfos, all.attachmentImageInfoCount);
        for (auto& image : std::span(images, all.attachmentImageInfoCount)) {
          image.usage |= (image.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) == 0
                             ? VkFlags{VK_IMAGE_USAGE_TRANSFER_SRC_BIT}
                             : 0;
        }
        all.pAttachmentImageInfos = images;
      });
  return info;
}

template <typename Info>
Info copyable(const Device& /*device*/, Info info, Arena& /*arena*/) {
  return info;
}

template <auto Create, typename Info, typename Handle>
VkResult create_resource(VkDevice handle, const Info* asked, const VkAllocationCallbacks* allocator,
                         Handle* made) {
  Device& device = device_of(handle);
  Arena arena;
  const Info info = copyable(device, *asked, arena);
  const VkResult result = (device.next.*Create)(handle, &info, allocator, made);
  if (result == VK_SUCCESS && device.is_recording) {
    device.resources.add(*made, info);
  }
  return result;
}

template <auto Get, typename Question>
void get_needs(VkDevice handle, const Question* asked, VkMemoryRequirements2* needs) {
  const Device& device = device_of(handle);
  Arena arena;
  const auto info = copyable(device, *asked->pCreateInfo, arena);
  Question question = *asked;
  question.pCreateInfo = &info;
  (device.next.*Get)(handle, &question, needs);
}

std::string_view kind_of(VkBuffer /*handle*/) {
  return "buffer";
}
std::string_view kind_of(VkBufferView /*handle*/) {
  return "buffer_view";
}
std::string_view kind_of(VkImage /*handle*/) {
  return "image";
}
std::string_view kind_of(VkImageView /*handle*/) {
  return "view";
}
std::string_view kind_of(VkFramebuffer /*handle*/) {
  return "framebuffer";
}
std::string_view kind_of(VkSwapchainKHR /*handle*/) {
  return "swapchain";
}
std::string_view kind_of(VkDeviceMemory /*handle*/) {
  return "memory";
}

template <auto Destroy, typename Handle>
void destroy_resource(VkDevice handle, Handle object, const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  device.resources.remove(kind_of(object), number_of(object));
  (device.next.*Destroy)(handle, object, allocator);
}

/// Tells `Note` of a call that has worked.
template <auto Call, auto Note, typename Result, typename... Arguments>
Result noted(VkDevice handle, Arguments... arguments) {
  Device& device = device_of(handle);
  const Result result = (device.next.*Call)(handle, arguments...);
  if constexpr (std::is_same_v<Result, VkResult>) {
    if (result >= VK_SUCCESS && device.is_recording) {
      Note(device, arguments...);
    }
  } else if (device.is_recording) {
    Note(device, arguments..., result);
  }
  return result;
}

/// The same before the call, after which another thread may get the same handles.
template <auto Call, auto Note, typename Result, typename... Arguments>
Result noted_first(VkDevice handle, Arguments... arguments) {
  Device& device = device_of(handle);
  if (device.is_recording) {
    Note(device, arguments...);
  }
  return (device.next.*Call)(handle, arguments...);
}

void note_memory(Device& device, const VkMemoryAllocateInfo* info,
                 const VkAllocationCallbacks* /*allocator*/, VkDeviceMemory* made) {
  VkPhysicalDeviceMemoryProperties offer{};
  device.instance.get_memory(device.physical, &offer);
  device.resources.add_memory(*made, offer.memoryTypes[info->memoryTypeIndex].propertyFlags);
}

void note_binding(Device& device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  device.resources.bind(buffer, memory, offset);
}

void note_bindings(Device& device, uint32_t count, const VkBindBufferMemoryInfo* infos) {
  for (const VkBindBufferMemoryInfo& info : std::span(infos, count)) {
    device.resources.bind(info.buffer, info.memory, info.memoryOffset);
  }
}

void note_address(Device& device, const VkBufferDeviceAddressInfo* info, VkDeviceAddress address) {
  device.resources.set_address(info->buffer, address);
}

void note_images(Device& device, VkSwapchainKHR chain, const uint32_t* count,
                 const VkImage* images) {
  device.resources.add_images(chain, {images, images == nullptr ? 0 : *count});
}

void note_transitions(Device& device, uint32_t count,
                      const VkHostImageLayoutTransitionInfo* infos) {
  for (const VkHostImageLayoutTransitionInfo& info : std::span(infos, count)) {
    device.resources.set_layouts(info.image, info.subresourceRange, info.newLayout);
  }
}

void note_sets(Device& device, const VkDescriptorSetAllocateInfo* info,
               const VkDescriptorSet* sets) {
  device.resources.add_sets(*info, sets);
}

void note_freed_sets(Device& device, VkDescriptorPool pool, uint32_t count,
                     const VkDescriptorSet* sets) {
  device.resources.remove_sets(pool, {sets, count});
}

constexpr auto note_emptied_pool = [](Device& device, VkDescriptorPool pool, auto /*other*/) {
  device.resources.remove_sets(pool);
};

void note_updates(Device& device, uint32_t write_count, const VkWriteDescriptorSet* writes,
                  uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  device.resources.update({writes, write_count}, {copies, copy_count});
}

void note_template(Device& device, VkDescriptorSet set, VkDescriptorUpdateTemplate update,
                   const void* data) {
  Arena arena;
  std::vector<VkWriteDescriptorSet> writes =
      writes_of(device.objects.template_of(update), data, arena);
  for (VkWriteDescriptorSet& write : writes) {
    write.dstSet = set;
  }
  device.resources.update(writes, {});
}

}  // namespace

std::vector<Hook> resource_hooks() {
  if (!settings().value_or(Settings()).inputs) {
    return {};
  }
// NOLINTNEXTLINE(*-parentheses)
#define WITH(name, hook, ...) \
  SHADERLENS_HOOK(name, hook<&Functions::name __VA_OPT__(, ) __VA_ARGS__>)
  return {WITH(vkCreateBuffer, create_resource),
          WITH(vkCreateBufferView, create_resource),
          WITH(vkCreateImage, create_resource),
          WITH(vkCreateImageView, create_resource),
          WITH(vkCreateFramebuffer, create_resource),
          WITH(vkCreateSwapchainKHR, create_resource),
          WITH(vkDestroyBuffer, destroy_resource),
          WITH(vkDestroyBufferView, destroy_resource),
          WITH(vkDestroyImage, destroy_resource),
          WITH(vkDestroyImageView, destroy_resource),
          WITH(vkDestroyFramebuffer, destroy_resource),
          WITH(vkDestroySwapchainKHR, destroy_resource),
          WITH(vkFreeMemory, destroy_resource),
          WITH(vkGetDeviceBufferMemoryRequirements, get_needs),
          WITH(vkGetDeviceImageMemoryRequirements, get_needs),
          WITH(vkAllocateMemory, noted, note_memory),
          WITH(vkBindBufferMemory, noted, note_binding),
          WITH(vkBindBufferMemory2, noted, note_bindings),
          WITH(vkGetBufferDeviceAddress, noted, note_address),
          WITH(vkGetSwapchainImagesKHR, noted, note_images),
          WITH(vkTransitionImageLayout, noted, note_transitions),
          WITH(vkAllocateDescriptorSets, noted, note_sets),
          WITH(vkFreeDescriptorSets, noted_first, note_freed_sets),
          WITH(vkResetDescriptorPool, noted_first, note_emptied_pool),
          WITH(vkDestroyDescriptorPool, noted_first, note_emptied_pool),
          WITH(vkUpdateDescriptorSets, noted_first, note_updates),
          WITH(vkUpdateDescriptorSetWithTemplate, noted_first, note_template)};
#undef WITH
}

}  // namespace shaderlens::layer
