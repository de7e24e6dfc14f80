// The deep copies that cannot be generated. A pointer that Vulkan ignores may hold anything.
#include "programs/layer/device.hpp"

namespace shaderlens::layer {
namespace {

const void* own_template_data(Arena& arena, VkDescriptorUpdateTemplate handle, const void* data) {
  // An offset may be a whole address.
  constexpr size_t furthest = size_t{1} << 20;
  std::vector<std::pair<size_t, size_t>> parts;
  size_t end = 0;
  for (const VkDescriptorUpdateTemplateEntry& entry :
       arena.device->objects.template_of(handle).entries) {
    for (size_t index = 0; index < entry.descriptorCount; ++index) {
      const auto [offset, bytes] = parts.emplace_back(entry.offset + (index * entry.stride),
                                                      bytes_of(payload_of(entry.descriptorType)));
      end = std::max(end, offset + bytes);
    }
  }
  if (end == 0 || end > furthest) {
    arena.is_whole = false;
    return nullptr;
  }
  auto* copy = static_cast<char*>(arena.allocate(end));
  for (const auto& [offset, bytes] : parts) {
    std::memcpy(copy + offset, static_cast<const char*>(data) + offset, bytes);
  }
  return copy;
}

}  // namespace

void own(Arena& arena, VkWriteDescriptorSet& value) {
  const auto count_if = [&](Payload payload) {
    return payload_of(value.descriptorType) == payload ? value.descriptorCount : 0;
  };
  value.pNext = own_chain(arena, value.pNext);
  value.pImageInfo = arena.copy(value.pImageInfo, count_if(Payload::Image));
  value.pBufferInfo = arena.copy(value.pBufferInfo, count_if(Payload::Buffer));
  value.pTexelBufferView = arena.copy(value.pTexelBufferView, count_if(Payload::View));
}

void own(Arena& arena, VkDescriptorSetLayoutBinding& value) {
  const bool has_samplers = value.descriptorType <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  value.pImmutableSamplers =
      arena.copy(value.pImmutableSamplers, has_samplers ? value.descriptorCount : 0);
}

void own(Arena& arena, CmdPushDescriptorSetWithTemplate& value) {
  value.pData = own_template_data(arena, value.descriptorUpdateTemplate, value.pData);
}

void own(Arena& arena, VkPushDescriptorSetWithTemplateInfo& value) {
  value.pNext = own_chain(arena, value.pNext);
  value.pData = own_template_data(arena, value.descriptorUpdateTemplate, value.pData);
}

void own(Arena& arena, VkAccelerationStructureBuildGeometryInfoKHR& value) {
  value.pNext = own_chain(arena, value.pNext);
  value.pGeometries = own_array(arena, value.pGeometries, value.geometryCount);
  auto* pointers = arena.copy(value.ppGeometries, value.geometryCount);
  for (size_t index = 0; pointers != nullptr && index < value.geometryCount; ++index) {
    pointers[index] = own_array(arena, pointers[index], 1);
  }
  value.ppGeometries = pointers;
}

void own(Arena& arena, CmdBuildAccelerationStructuresKHR& value) {
  value.pInfos = own_array(arena, value.pInfos, value.infoCount);
  auto* ranges = arena.copy(value.ppBuildRangeInfos, value.infoCount);
  for (size_t index = 0; index < value.infoCount; ++index) {
    ranges[index] = arena.copy(ranges[index], value.pInfos[index].geometryCount);
  }
  value.ppBuildRangeInfos = ranges;
}

}  // namespace shaderlens::layer
