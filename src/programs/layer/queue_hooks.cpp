// Tells the recorder of submissions, presents and waits.
#include "programs/layer/hooks.hpp"
#include "programs/layer/recorder.hpp"

namespace shaderlens::layer {
namespace {

Batch batch_of(const VkSubmitInfo& info) {
  const auto* protection =
      find_link<VkProtectedSubmitInfo>(info.pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
  return {{info.pCommandBuffers, info.pCommandBuffers + info.commandBufferCount},
          (protection == nullptr || protection->protectedSubmit == VK_FALSE) &&
              find_link<VkDeviceGroupSubmitInfo>(
                  info.pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO) == nullptr};
}

Batch batch_of(const VkSubmitInfo2& info) {
  Batch batch{.is_plain = (info.flags & VK_SUBMIT_PROTECTED_BIT) == 0};
  for (const VkCommandBufferSubmitInfo& each :
       std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
    batch.buffers.push_back(each.commandBuffer);
    batch.is_plain = batch.is_plain && each.pNext == nullptr && each.deviceMask <= 1;
  }
  return batch;
}

void replace_buffers(VkSubmitInfo& info, const Batch& batch, Arena& /*arena*/) {
  info.commandBufferCount = static_cast<uint32_t>(batch.buffers.size());
  info.pCommandBuffers = batch.buffers.data();
}

void replace_buffers(VkSubmitInfo2& info, const Batch& batch, Arena& arena) {
  std::vector<VkCommandBufferSubmitInfo> buffers;
  buffers.reserve(batch.buffers.size());
  for (VkCommandBuffer buffer : batch.buffers) {
    buffers.push_back({VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, buffer});
  }
  info.commandBufferInfoCount = static_cast<uint32_t>(buffers.size());
  info.pCommandBufferInfos = arena.copy(buffers.data(), buffers.size());
}

template <auto Submit, typename Info>
VkResult submit_work(VkQueue queue, uint32_t count, const Info* infos, VkFence fence) {
  Device& device = device_of(queue);
  if (!device.is_recording) {
    return (device.next.*Submit)(queue, count, infos, fence);
  }
  std::vector<Batch> asked;
  asked.reserve(count);
  for (const Info& info : std::span(infos, count)) {
    asked.push_back(batch_of(info));
  }
  return device.recorder->submit(
      queue, std::move(asked), fence, [&](std::span<const Batch> batches, VkFence own_fence) {
        Arena arena;
        Info* copies = arena.copy(infos, count);
        for (size_t index = 0; index < count; ++index) {
          if (batches[index].is_replaced) {
            replace_buffers(copies[index], batches[index], arena);
          }
          if (const std::optional<uint32_t> pass = batches[index].counter_pass) {
            const VkPerformanceQuerySubmitInfoKHR which{
                VK_STRUCTURE_TYPE_PERFORMANCE_QUERY_SUBMIT_INFO_KHR, copies[index].pNext, *pass};
            copies[index].pNext = arena.copy(&which, 1);
          }
        }
        return (device.next.*Submit)(queue, count, copies, own_fence);
      });
}

template <auto Wait, typename Owner, typename... Arguments>
VkResult collect_after(Owner owner, Arguments... arguments) {
  Device& device = device_of(owner);
  const VkResult result = (device.next.*Wait)(owner, arguments...);
  if (device.is_recording && result == VK_SUCCESS) {
    device.recorder->collect();
  }
  return result;
}

VkResult present_image(VkQueue queue, const VkPresentInfoKHR* info) {
  Device& device = device_of(queue);
  const VkResult result = device.next.vkQueuePresentKHR(queue, info);
  if (device.is_recording) {
    device.recorder->present();
  }
  return result;
}

void get_queue(VkDevice handle, uint32_t family, uint32_t index, VkQueue* queue) {
  Device& device = device_of(handle);
  device.next.vkGetDeviceQueue(handle, family, index, queue);
  if (device.is_recording) {
    device.recorder->add_queue(*queue, {family, index});
  }
}

void get_queue2(VkDevice handle, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  Device& device = device_of(handle);
  device.next.vkGetDeviceQueue2(handle, info, queue);
  if (device.is_recording) {
    device.recorder->add_queue(*queue, {info->queueFamilyIndex, info->queueIndex});
  }
}

void begin_label(VkQueue queue, const VkDebugUtilsLabelEXT* label) {
  Device& device = device_of(queue);
  device.next.vkQueueBeginDebugUtilsLabelEXT(queue, label);
  if (device.is_recording) {
    device.recorder->label(queue, label->pLabelName == nullptr ? "" : label->pLabelName);
  }
}

void end_label(VkQueue queue) {
  Device& device = device_of(queue);
  device.next.vkQueueEndDebugUtilsLabelEXT(queue);
  if (device.is_recording) {
    device.recorder->label(queue, nullptr);
  }
}

}  // namespace

std::vector<Hook> queue_hooks() {
  return {SHADERLENS_HOOK(vkQueueSubmit, submit_work<&Functions::vkQueueSubmit>),
          SHADERLENS_HOOK(vkQueueSubmit2, submit_work<&Functions::vkQueueSubmit2>),
          SHADERLENS_HOOK(vkQueuePresentKHR, present_image),
          SHADERLENS_HOOK(vkQueueWaitIdle, collect_after<&Functions::vkQueueWaitIdle>),
          SHADERLENS_HOOK(vkDeviceWaitIdle, collect_after<&Functions::vkDeviceWaitIdle>),
          SHADERLENS_HOOK(vkWaitForFences, collect_after<&Functions::vkWaitForFences>),
          SHADERLENS_HOOK(vkGetFenceStatus, collect_after<&Functions::vkGetFenceStatus>),
          SHADERLENS_HOOK(vkWaitSemaphores, collect_after<&Functions::vkWaitSemaphores>),
          SHADERLENS_HOOK(vkGetDeviceQueue, get_queue),
          SHADERLENS_HOOK(vkGetDeviceQueue2, get_queue2),
          SHADERLENS_HOOK(vkQueueBeginDebugUtilsLabelEXT, begin_label),
          SHADERLENS_HOOK(vkQueueEndDebugUtilsLabelEXT, end_label)};
}

}  // namespace shaderlens::layer
