// Keeps made-up inputs from leading a shader to memory that a device does not check for it.
#pragma once

#include <span>

#include "compile/spirv/module.hpp"
#include "model/replay.hpp"

namespace shaderlens::spirv {

/// A storage buffer of which the device holds only the start.
struct ShortBuffer {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint64_t held_bytes = 0;
  uint64_t whole_bytes = 0;
};

/// Wraps each index into an array of descriptors round its length. With `checks_addresses`, an
/// access by address that misses the scene's buffers reads zeros or writes where no one looks. An
/// index into a short buffer wraps round within what is held, and its length reads as the whole.
/// With `captured`, the shader's addresses are those of a capture, and each access translates them.
void add_guards(Job& job, bool checks_addresses, std::span<const ShortBuffer> short_buffers,
                std::span<const AddressRange> captured);

struct AddressUse {
  bool reads = false;
  bool writes = false;
};

/// Whatever writes counts as reading too.
AddressUse use_of_addresses(const Module& module);

}  // namespace shaderlens::spirv
