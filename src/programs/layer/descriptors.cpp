#include "programs/layer/descriptors.hpp"

#include "features/capture/format.hpp"

namespace shaderlens::layer {

Payload payload_of(VkDescriptorType type) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return Payload::Buffer;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return Payload::View;
    case VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM:
    case VK_DESCRIPTOR_TYPE_BLOCK_MATCH_IMAGE_QCOM:
      return Payload::Image;
    default:
      return type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ? Payload::Image : Payload::Chained;
  }
}

size_t bytes_of(Payload payload) {
  if (payload == Payload::Image) {
    return sizeof(VkDescriptorImageInfo);
  }
  return payload == Payload::Buffer ? sizeof(VkDescriptorBufferInfo) : sizeof(uint64_t);
}

std::vector<VkWriteDescriptorSet> writes_of(const UpdateTemplate& update, const void* data,
                                            Arena& arena) {
  std::vector<VkWriteDescriptorSet> writes;
  for (const VkDescriptorUpdateTemplateEntry& entry :
       data == nullptr ? std::span<const VkDescriptorUpdateTemplateEntry>() : update.entries) {
    const char* first = static_cast<const char*>(data) + entry.offset;
    VkWriteDescriptorSet& write = writes.emplace_back(
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, VK_NULL_HANDLE, entry.dstBinding,
        entry.dstArrayElement, entry.descriptorCount, entry.descriptorType);
    if (entry.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
      const VkWriteDescriptorSetInlineUniformBlock block{
          VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, nullptr,
          entry.descriptorCount, first};
      write.pNext = arena.copy(&block, 1);
      continue;
    }
    const Payload payload = payload_of(entry.descriptorType);
    const size_t bytes = bytes_of(payload);
    void* packed = arena.allocate(entry.descriptorCount * bytes);
    for (size_t index = 0; index < entry.descriptorCount; ++index) {
      std::memcpy(static_cast<char*>(packed) + (index * bytes), first + (index * entry.stride),
                  bytes);
    }
    write.pImageInfo =
        payload == Payload::Image ? static_cast<VkDescriptorImageInfo*>(packed) : nullptr;
    write.pBufferInfo =
        payload == Payload::Buffer ? static_cast<VkDescriptorBufferInfo*>(packed) : nullptr;
    write.pTexelBufferView =
        payload == Payload::View ? static_cast<VkBufferView*>(packed) : nullptr;
  }
  return writes;
}

uint64_t DescriptorSet::Held::serial_now(const SerialOf& serial_of) const {
  return serial_of("view", number_of(image.imageView)) |
         serial_of("buffer", number_of(buffer.buffer)) | serial_of("buffer_view", number_of(view));
}

DescriptorSet::Place DescriptorSet::rolled_over(Place place) const {
  return recording::rolled_over(place, *lengths_, std::identity());
}

void DescriptorSet::write_block(Place place, std::string_view bytes) {
  std::string& block = blocks_[place.first];
  block.resize(std::max(block.size(), place.second + bytes.size()));
  block.replace(place.second, bytes.size(), bytes);
}

void DescriptorSet::write(const VkWriteDescriptorSet& update, const SerialOf& serial_of) {
  Place place = {update.dstBinding, update.dstArrayElement};
  if (const auto* block = find_link<VkWriteDescriptorSetInlineUniformBlock>(
          update.pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK)) {
    write_block(place, {static_cast<const char*>(block->pData), block->dataSize});
    return;
  }
  const Payload payload = payload_of(update.descriptorType);
  for (uint32_t index = 0; payload != Payload::Chained && index < update.descriptorCount;
       ++index, ++place.second) {
    place = rolled_over(place);
    Held& held = held_[place] = {update.descriptorType};
    if (payload == Payload::Image) {
      held.image = update.pImageInfo[index];
      held.image.imageView =
          held.type == VK_DESCRIPTOR_TYPE_SAMPLER ? VK_NULL_HANDLE : held.image.imageView;
    } else if (payload == Payload::Buffer) {
      held.buffer = update.pBufferInfo[index];
    } else {
      held.view = update.pTexelBufferView[index];
    }
    held.serial = held.serial_now(serial_of);
  }
}

void DescriptorSet::copy(const DescriptorSet& from, const VkCopyDescriptorSet& update) {
  Place source = {update.srcBinding, update.srcArrayElement};
  Place place = {update.dstBinding, update.dstArrayElement};
  if (const auto block = from.blocks_.find(source.first); block != from.blocks_.end()) {
    write_block(place, block->second.substr(std::min<size_t>(source.second, block->second.size()),
                                            update.descriptorCount));
    return;
  }
  for (uint32_t index = 0; index < update.descriptorCount;
       ++index, ++source.second, ++place.second) {
    source = from.rolled_over(source);
    place = rolled_over(place);
    if (const auto found = from.held_.find(source); found != from.held_.end()) {
      held_[place] = found->second;
    } else {
      held_.erase(place);
    }
  }
}

Json DescriptorSet::describe_set(const SerialOf& serial_of) const {
  Json writes = Json::array();
  for (const auto& [place, held] : held_) {
    const Payload payload = payload_of(held.type);
    if (held.serial == held.serial_now(serial_of)) {
      writes.push_back(describe(VkWriteDescriptorSet{
          .dstBinding = place.first,
          .dstArrayElement = place.second,
          .descriptorCount = 1,
          .descriptorType = held.type,
          .pImageInfo = payload == Payload::Image ? &held.image : nullptr,
          .pBufferInfo = payload == Payload::Buffer ? &held.buffer : nullptr,
          .pTexelBufferView = payload == Payload::View ? &held.view : nullptr}));
    }
  }
  for (const auto& [binding, bytes] : blocks_) {
    const VkWriteDescriptorSetInlineUniformBlock block{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, nullptr,
        static_cast<uint32_t>(bytes.size()), bytes.data()};
    writes.push_back(
        describe(VkWriteDescriptorSet{.pNext = &block,
                                      .dstBinding = binding,
                                      .descriptorType = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK}));
  }
  return {{"setLayout", number_of(layout_)}, {"pDescriptorWrites", std::move(writes)}};
}

}  // namespace shaderlens::layer
