#include "programs/layer/command_log.hpp"

#include <shared_mutex>
#include <unordered_map>

#include "programs/layer/device.hpp"
#include "programs/layer/hooks.hpp"

namespace shaderlens::layer {
namespace {

struct CommandBuffers {
  std::shared_mutex mutex;
  std::unordered_map<VkCommandBuffer, CommandBuffer> by_handle;
};

/// It is never destroyed, since other threads may go on while the program exits.
CommandBuffers& command_buffers() {
  static auto* const all = new CommandBuffers;
  return *all;
}

template <typename Test>
void forget_those(Test test) {
  const std::scoped_lock lock(command_buffers().mutex);
  std::erase_if(command_buffers().by_handle, [&](const auto& each) { return test(each.second); });
}

VkResult allocate_buffers(VkDevice handle, const VkCommandBufferAllocateInfo* info,
                          VkCommandBuffer* buffers) {
  Device& device = device_of(handle);
  const VkResult result = device.next.vkAllocateCommandBuffers(handle, info, buffers);
  if (result == VK_SUCCESS) {
    const std::scoped_lock lock(command_buffers().mutex);
    for (VkCommandBuffer buffer : std::span(buffers, info->commandBufferCount)) {
      command_buffers().by_handle[buffer] = {&device.next, &device, info->commandPool};
    }
  }
  return result;
}

void free_buffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                  const VkCommandBuffer* buffers) {
  {
    const std::scoped_lock lock(command_buffers().mutex);
    for (VkCommandBuffer buffer : std::span(buffers, count)) {
      command_buffers().by_handle.erase(buffer);
    }
  }
  device_of(handle).next.vkFreeCommandBuffers(handle, pool, count, buffers);
}

void destroy_pool(VkDevice handle, VkCommandPool pool, const VkAllocationCallbacks* allocator) {
  const Device& device = device_of(handle);
  forget_those(
      [&](const CommandBuffer& each) { return each.device == &device && each.pool == pool; });
  device.next.vkDestroyCommandPool(handle, pool, allocator);
}

VkResult begin_buffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo* info) {
  CommandBuffer& buffer = command_buffer_of(handle);
  buffer.log.reset();
  if (buffer.device->is_recording) {
    buffer.log = std::make_unique<CommandLog>();
    buffer.log->arena.device = buffer.device;
    buffer.log->arena.is_whole = info->pNext == nullptr;
  }
  return buffer.next->vkBeginCommandBuffer(handle, info);
}

}  // namespace

CommandBuffer& command_buffer_of(VkCommandBuffer handle) {
  const std::shared_lock lock(command_buffers().mutex);
  return command_buffers().by_handle.at(handle);
}

// NOLINTNEXTLINE(misc-no-recursion): a command buffer cannot run itself.
bool visit_calls(VkCommandBuffer handle, const std::function<void(const Call&)>& visit) {
  const CommandLog* log = command_buffer_of(handle).log.get();
  bool is_whole = log != nullptr && log->arena.is_whole;
  for (const Call& call : log == nullptr ? std::span<const Call>() : log->calls) {
    if (call.command != Command::CmdExecuteCommands) {
      visit(call);
      continue;
    }
    const auto& arguments = call.as<CmdExecuteCommands>();
    for (VkCommandBuffer secondary :
         std::span(arguments.pCommandBuffers, arguments.commandBufferCount)) {
      is_whole &= visit_calls(secondary, visit);
    }
  }
  return is_whole;
}

void forget_command_buffers(const Device& device) {
  forget_those([&](const CommandBuffer& each) { return each.device == &device; });
}

std::vector<Hook> logging_hooks() {
  return {SHADERLENS_HOOK(vkAllocateCommandBuffers, allocate_buffers),
          SHADERLENS_HOOK(vkFreeCommandBuffers, free_buffers),
          SHADERLENS_HOOK(vkDestroyCommandPool, destroy_pool),
          SHADERLENS_HOOK(vkBeginCommandBuffer, begin_buffer)};
}

}  // namespace shaderlens::layer
