// A copy of each command buffer's commands. The application's own buffers get nothing added: when
// one is submitted in a chosen frame, another is recorded from its log and runs in its place.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "programs/layer/api.hpp"

namespace shaderlens::layer {

struct CommandLog {
  Arena arena;
  std::vector<Call> calls;
};

struct CommandBuffer {
  const Functions* next = nullptr;
  Device* device = nullptr;
  VkCommandPool pool = VK_NULL_HANDLE;
  /// Null once the recording is over.
  std::unique_ptr<CommandLog> log;
};

/// It must be one that the application allocated.
CommandBuffer& command_buffer_of(VkCommandBuffer handle);

/// In their order, with those of secondary buffers in place. False unless all could be copied
/// whole.
bool visit_calls(VkCommandBuffer handle, const std::function<void(const Call&)>& visit);

/// For a device that is going.
void forget_command_buffers(const Device& device);

/// Gives the functions of the next layer.
template <typename Arguments>
const Functions& log_call(VkCommandBuffer handle, Arguments arguments) {
  CommandBuffer& buffer = command_buffer_of(handle);
  if (buffer.log) {
    if constexpr (requires { own(buffer.log->arena, arguments); }) {
      own(buffer.log->arena, arguments);
    }
    buffer.log->calls.push_back({Arguments::id, buffer.log->arena.copy(&arguments, 1)});
  }
  return *buffer.next;
}

}  // namespace shaderlens::layer
