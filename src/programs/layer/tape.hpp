// A copy of each command buffer's commands. The application's own buffers get nothing added: when
// one is submitted in a chosen frame, another is recorded from its tape and runs in its place.
#pragma once

#include <memory>
#include <vector>

#include "programs/layer/api.hpp"

namespace shaderlens::layer {

struct Tape {
  Arena arena;
  std::vector<Call> calls;
};

struct CommandBuffer {
  const Functions* next = nullptr;
  Device* device = nullptr;
  VkCommandPool pool = VK_NULL_HANDLE;
  /// Null once the recording is over.
  std::unique_ptr<Tape> tape;
};

/// It must be one that the application allocated.
CommandBuffer& command_buffer_of(VkCommandBuffer handle);

/// For a device that is going.
void forget_command_buffers(const Device& device);

/// Gives the functions of the next layer.
template <typename Arguments>
const Functions& tape_call(VkCommandBuffer handle, Arguments arguments) {
  CommandBuffer& buffer = command_buffer_of(handle);
  if (buffer.tape) {
    if constexpr (requires { own(buffer.tape->arena, arguments); }) {
      own(buffer.tape->arena, arguments);
    }
    buffer.tape->calls.push_back({Arguments::id, buffer.tape->arena.copy(&arguments, 1)});
  }
  return *buffer.next;
}

}  // namespace shaderlens::layer
