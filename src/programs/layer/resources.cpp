#include "programs/layer/resources.hpp"

namespace shaderlens::layer {

ImageLayouts::ImageLayouts(const VkImageCreateInfo& created) : info(created) {
  planes.fill(std::vector(size_t{info.mipLevels} * info.arrayLayers, VK_IMAGE_LAYOUT_UNDEFINED));
}

VkImageAspectFlags ImageLayouts::aspects() const {
  if (info.format < VK_FORMAT_D16_UNORM || info.format > VK_FORMAT_D32_SFLOAT_S8_UINT) {
    return VK_IMAGE_ASPECT_COLOR_BIT;
  }
  return (info.format == VK_FORMAT_S8_UINT ? 0 : VkFlags{VK_IMAGE_ASPECT_DEPTH_BIT}) |
         (info.format < VK_FORMAT_S8_UINT ? 0 : VkFlags{VK_IMAGE_ASPECT_STENCIL_BIT});
}

std::array<VkImageLayout, 2> ImageLayouts::at(uint32_t level, uint32_t layer) const {
  const size_t index = (size_t{level} * info.arrayLayers) + layer;
  return {planes[0].at(index), planes[1].at(index)};
}

void ImageLayouts::set(VkImageSubresourceRange range, std::array<VkImageLayout, 2> layouts) {
  // The layers of a volume's view are its slices.
  range.baseArrayLayer = info.imageType == VK_IMAGE_TYPE_3D ? 0 : range.baseArrayLayer;
  const std::array changes = {(range.aspectMask & ~VkFlags{VK_IMAGE_ASPECT_STENCIL_BIT}) != 0,
                              (range.aspectMask & VK_IMAGE_ASPECT_STENCIL_BIT) != 0};
  for (size_t plane = 0; plane < planes.size(); ++plane) {
    for (size_t level = range.baseMipLevel; changes.at(plane) && level < info.mipLevels &&
                                            level - range.baseMipLevel < range.levelCount;
         ++level) {
      for (size_t layer = range.baseArrayLayer;
           layer < info.arrayLayers && layer - range.baseArrayLayer < range.layerCount; ++layer) {
        planes.at(plane)[(level * info.arrayLayers) + layer] = layouts.at(plane);
      }
    }
  }
}

Resources::Tracked& Resources::track(std::string_view kind, uint64_t id, Json info) {
  const std::scoped_lock lock(mutex_);
  info["serial"] = ++serials_;
  return tracked_[{kind, id}] = {serials_, std::move(info)};
}

Resources::Tracked* Resources::find(std::string_view kind, uint64_t id) {
  const auto found = tracked_.find({kind, id});
  return found == tracked_.end() ? nullptr : &found->second;
}

void Resources::add(VkBuffer handle, VkBufferCreateInfo info) {
  info.pQueueFamilyIndices = nullptr;
  track("buffer", number_of(handle), describe(info));
}

void Resources::add(VkBufferView handle, const VkBufferViewCreateInfo& info) {
  track("buffer_view", number_of(handle), describe(info));
}

void Resources::add(VkImage handle, VkImageCreateInfo info) {
  info.pQueueFamilyIndices = nullptr;
  Json described = describe(info);
  described["is_host_written"] =
      info.tiling == VK_IMAGE_TILING_LINEAR || (info.usage & VK_IMAGE_USAGE_HOST_TRANSFER_BIT) != 0;
  const std::scoped_lock lock(mutex_);
  track("image", number_of(handle), std::move(described)).layouts.emplace(info);
}

void Resources::add(VkImageView handle, const VkImageViewCreateInfo& info) {
  track("view", number_of(handle), describe(info));
}

void Resources::add(VkFramebuffer handle, VkFramebufferCreateInfo info) {
  info.pAttachments =
      (info.flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) != 0 ? nullptr : info.pAttachments;
  track("framebuffer", number_of(handle), describe(info));
}

void Resources::add(VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR& info) {
  const bool is_mutable = (info.flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR) != 0;
  const std::scoped_lock lock(mutex_);
  track("swapchain", number_of(handle), {})
      .layouts.emplace(VkImageCreateInfo{
          .flags = is_mutable
                       ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT
                       : VkFlags{0},
          .imageType = VK_IMAGE_TYPE_2D,
          .format = info.imageFormat,
          .extent = {info.imageExtent.width, info.imageExtent.height, 1},
          .mipLevels = 1,
          .arrayLayers = info.imageArrayLayers,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .usage = info.imageUsage});
}

void Resources::add_images(VkSwapchainKHR handle, std::span<const VkImage> images) {
  const std::scoped_lock lock(mutex_);
  Tracked* chain = find("swapchain", number_of(handle));
  while (chain != nullptr && chain->layouts && chain->images.size() < images.size()) {
    add(chain->images.emplace_back(images[chain->images.size()]), chain->layouts->info);
  }
}

void Resources::add_memory(VkDeviceMemory handle, VkMemoryPropertyFlags properties) {
  track("memory", number_of(handle),
        {{"is_host_written", (properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0},
         {"is_in_host_memory", (properties & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) == 0}});
}

void Resources::remove(std::string_view kind, uint64_t id) {
  const std::scoped_lock lock(mutex_);
  const auto removed = tracked_.extract({kind, id});
  for (VkImage image : removed ? removed.mapped().images : std::vector<VkImage>()) {
    tracked_.erase({"image", number_of(image)});
  }
}

void Resources::bind(VkBuffer buffer, VkDeviceMemory memory, uint64_t offset) {
  const std::scoped_lock lock(mutex_);
  const Tracked* owner = find("memory", number_of(memory));
  if (Tracked* own = find("buffer", number_of(buffer)); own != nullptr && owner != nullptr) {
    own->info.update({{"memory", owner->serial},
                      {"memoryHandle", number_of(memory)},
                      {"memoryOffset", offset},
                      {"is_host_written", owner->info["is_host_written"]},
                      {"is_in_host_memory", owner->info["is_in_host_memory"]}});
  }
}

void Resources::set_address(VkBuffer buffer, uint64_t address) {
  const std::scoped_lock lock(mutex_);
  if (Tracked* own = find("buffer", number_of(buffer))) {
    own->info["address"] = address;
  }
}

void Resources::add_sets(const VkDescriptorSetAllocateInfo& info, const VkDescriptorSet* sets) {
  const std::scoped_lock lock(mutex_);
  for (uint32_t index = 0; index < info.descriptorSetCount; ++index) {
    if (auto lengths = objects_.bindings_of(info.pSetLayouts[index])) {
      sets_.insert_or_assign(sets[index],
                             DescriptorSet(info.pSetLayouts[index], std::move(lengths)));
      pools_[info.descriptorPool].insert(sets[index]);
    }
  }
}

void Resources::remove_sets(VkDescriptorPool pool, std::span<const VkDescriptorSet> sets) {
  const std::scoped_lock lock(mutex_);
  std::set<VkDescriptorSet>& own = pools_[pool];
  for (VkDescriptorSet set : sets.empty() ? own : std::set(sets.begin(), sets.end())) {
    sets_.erase(set);
    own.erase(set);
  }
  if (own.empty()) {
    pools_.erase(pool);
  }
}

void Resources::update(std::span<const VkWriteDescriptorSet> writes,
                       std::span<const VkCopyDescriptorSet> copies) {
  const std::scoped_lock lock(mutex_);
  for (const VkWriteDescriptorSet& write : writes) {
    if (const auto set = sets_.find(write.dstSet); set != sets_.end()) {
      set->second.write(write, serial_of_);
    }
  }
  for (const VkCopyDescriptorSet& copy : copies) {
    if (sets_.contains(copy.srcSet) && sets_.contains(copy.dstSet)) {
      sets_.at(copy.dstSet).copy(sets_.at(copy.srcSet), copy);
    }
  }
}

void Resources::set_layouts(VkImage image, const VkImageSubresourceRange& range,
                            VkImageLayout layout) {
  const std::scoped_lock lock(mutex_);
  if (Tracked* own = find("image", number_of(image)); own != nullptr && own->layouts) {
    own->layouts->set(range, {layout, layout});
  }
}

void Resources::end_pass(const VkRenderPassBeginInfo& begin) {
  const std::scoped_lock lock(mutex_);
  const Tracked* framebuffer = find("framebuffer", number_of(begin.framebuffer));
  Json views = framebuffer == nullptr ? Json() : framebuffer->info.value("pAttachments", Json());
  if (const auto* given = find_link<VkRenderPassAttachmentBeginInfo>(
          begin.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
      given != nullptr && views.empty()) {
    views = describe_array(given->pAttachments, given->attachmentCount);
  }
  const FinalLayouts layouts = objects_.final_layouts_of(begin.renderPass);
  for (size_t index = 0; index < std::min(views.size(), layouts.size()); ++index) {
    const Tracked* view = find("view", views[index]);
    Tracked* image = view == nullptr ? nullptr : find("image", view->info["image"]);
    if (image != nullptr && image->layouts) {
      const Json& range = view->info["subresourceRange"];
      image->layouts->set({image->layouts->aspects(), range["baseMipLevel"], range["levelCount"],
                           range["baseArrayLayer"], range["layerCount"]},
                          layouts[index]);
    }
  }
}

void Resources::with_layouts(VkImage image, const std::function<void(const ImageLayouts&)>& use) {
  const std::scoped_lock lock(mutex_);
  if (const Tracked* own = find("image", number_of(image)); own != nullptr && own->layouts) {
    use(*own->layouts);
  }
}

bool Resources::has_memory(const Json& buffer) {
  return (buffer["flags"].get<uint32_t>() & VK_BUFFER_CREATE_SPARSE_BINDING_BIT) != 0 ||
         (buffer.contains("memory") &&
          serial_of_("memory", buffer["memoryHandle"]) == buffer["memory"]);
}

Json Resources::description_of(std::string_view kind, uint64_t id) {
  const std::scoped_lock lock(mutex_);
  if (kind == "sampler") {
    return objects_.sampler_of(handle_of<VkSampler>(id));
  }
  if (const auto set = sets_.find(handle_of<VkDescriptorSet>(id));
      kind == "set" && set != sets_.end()) {
    return set->second.describe_set(serial_of_);
  }
  const Tracked* own = find(kind, id);
  return own == nullptr || (kind == "buffer" && !has_memory(own->info)) ? Json() : own->info;
}

std::vector<uint64_t> Resources::buffers_with_addresses() {
  const std::scoped_lock lock(mutex_);
  std::vector<uint64_t> ids;
  for (const auto& [key, own] : tracked_) {
    if (own.info.contains("address") && has_memory(own.info)) {
      ids.push_back(key.second);
    }
  }
  return ids;
}

}  // namespace shaderlens::layer
