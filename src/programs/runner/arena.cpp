#include "programs/runner/arena.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "compile/spirv/module.hpp"

namespace shaderlens::runner {
namespace {

/// Guards keep offsets in 32 bits, and no device need allocate more at once.
constexpr uint64_t largest_arena = 1 << 30;

bool uses_addresses(const StageCode& code) {
  return std::ranges::count(capabilities_of(spirv::from_words(code.spirv)),
                            spv::Capability::PhysicalStorageBufferAddresses) != 0;
}

/// If the buffers do not fit, those whose size is our choice get no more than this.
uint64_t longest_made_up(const Scene& scene) {
  for (uint64_t most = largest_arena; most > arena_margin; most /= 2) {
    uint64_t total = 2 * arena_margin;
    for (const BoundInput& input : scene.inputs) {
      const BufferData& data = input.buffer;
      const uint64_t size = data.may_shrink ? std::min(data.size, most) : data.size;
      total += input.is_addressed() ? size + (2 * arena_margin) : 0;
    }
    if (total <= largest_arena) {
      return most;
    }
  }
  throw Error(Cause::Unsupported,
              fmt::format("the buffers that are reached by addresses would take over {} MiB; make "
                          "the workload smaller",
                          largest_arena >> 20));
}

}  // namespace

Arena::Arena(const Gpu& gpu, const Scene& scene) {
  ranges_ = scene.replay ? lay_out_addresses(*scene.replay, arena_margin) : ranges_;
  if (ranges_.empty() && std::ranges::none_of(scene.job.stages, uses_addresses)) {
    return;
  }
  const uint64_t most = scene.replay ? 0 : longest_made_up(scene);
  last_margin_ =
      ranges_.empty()
          ? arena_margin
          : (((ranges_.back().offset + ranges_.back().size) / arena_margin) + 2) * arena_margin;
  for (uint32_t index = 0; !scene.replay && index < scene.inputs.size(); ++index) {
    if (const BoundInput& input = scene.inputs[index]; input.is_addressed()) {
      const BufferData& data = input.buffer;
      const uint64_t size = data.may_shrink ? std::min(data.size, most) : data.size;
      parts_[index] = {.size = size, .offset = last_margin_};
      last_margin_ += ((size / arena_margin) + 2) * arena_margin;
    }
  }
  whole_ = create_buffer(gpu, last_margin_ + arena_margin,
                         any_buffer_usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
  for (auto& [index, part] : parts_) {
    part.handle = whole_.handle;
  }
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = whole_.handle};
  address_ = VULKAN(gpu, vkGetBufferDeviceAddress)(gpu.device, &info);
}

Buffer Arena::place_of(const ReplayResource& buffer) const {
  const AddressRange& range =
      *std::prev(std::ranges::upper_bound(ranges_, buffer.address, {}, &AddressRange::first));
  return {.handle = whole_.handle,
          .size = buffer.size,
          .offset = range.offset + buffer.address - range.first};
}

std::string Arena::relocated(std::string bytes, const std::vector<uint64_t>& offsets) const {
  for (const uint64_t offset : offsets) {
    uint64_t address = 0;
    std::memcpy(&address, &bytes.at(offset), sizeof(address));
    // A null pointer stays one.
    const auto part = parts_.find(static_cast<uint32_t>((address >> address_shift) - 1));
    address = part == parts_.end() ? 0 : address_ + part->second.offset;
    std::memcpy(&bytes.at(offset), &address, sizeof(address));
  }
  return bytes;
}

Job Arena::specialised(Job job) const {
  const std::map<uint32_t, uint64_t> by_number = {
      {static_cast<uint32_t>(ArenaConstant::Start), address_},
      {static_cast<uint32_t>(ArenaConstant::LastMargin), last_margin_}};
  for (StageCode& code : job.stages) {
    spirv::Module module = spirv::from_words(code.spirv);
    std::map<spirv::Id, uint64_t> by_id;
    for (spirv::Operation& operation : module.operations) {
      if (operation.decorates(spv::Decoration::SpecId) && by_number.contains(operation.at(2))) {
        by_id[operation.at(0)] = by_number.at(operation.at(2));
      } else if (operation.opcode == spv::Op::OpSpecConstant && by_id.contains(operation.at(1))) {
        const uint64_t value = by_id[operation.at(1)];
        operation.operands.at(2) = static_cast<uint32_t>(value);
        operation.operands.at(3) = static_cast<uint32_t>(value >> 32);
      }
    }
    code.spirv = to_words(module);
  }
  return job;
}

void Arena::clear(const Gpu& gpu, VkCommandBuffer commands) const {
  if (whole_.size != 0) {
    VULKAN(gpu, vkCmdFillBuffer)(commands, whole_.handle, 0, VK_WHOLE_SIZE, 0);
    full_barrier(gpu, commands);
  }
}

}  // namespace shaderlens::runner
