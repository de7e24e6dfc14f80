#include "context.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <bit>
#include <filesystem>
#include <fstream>
#include <ranges>
#include <stdexcept>

namespace application {
namespace {

struct Loader {
  PFN_vkGetInstanceProcAddr find = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
};

Loader& the_loader() {
  static Loader only;
  return only;
}

void create_instance(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW);
  if (library == nullptr) {
    throw std::runtime_error(dlerror());
  }
  the_loader().find =
      reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
  const VkApplicationInfo about{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .pApplicationName = "test application",
                                .apiVersion = VK_API_VERSION_1_3};
  const char* markers = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &about,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &markers};
  check(VK(vkCreateInstance)(&info, nullptr, &the_loader().instance));
}

VkImageAspectFlags aspects_of(VkFormat format) {
  if (format == VK_FORMAT_D24_UNORM_S8_UINT) {
    return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
  }
  return format == depth_format ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

}  // namespace

PFN_vkVoidFunction function_named(const char* name) {
  return the_loader().find(the_loader().instance, name);
}

void check(VkResult result) {
  if (result < 0) {
    throw std::runtime_error("Vulkan gave error " + std::to_string(result));
  }
}

uint32_t Buffer::checksum() const {
  uint32_t sum = 0;
  for (const uint32_t word : words) {
    sum = (sum * 31) + word;
  }
  return sum;
}

GraphicsState::GraphicsState()
    : info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
           .pVertexInputState = &input,
           .pInputAssemblyState = &assembly,
           .pViewportState = &viewports,
           .pRasterizationState = &raster,
           .pMultisampleState = &samples,
           .pDepthStencilState = &depth,
           .pColorBlendState = &blends} {}

Context::Context(const std::string& loader, std::string folder,
                 const std::vector<const char*>& extensions, void* features)
    : folder_(std::move(folder)) {
  create_instance(loader);
  uint32_t count = 1;
  check(VK(vkEnumeratePhysicalDevices)(the_loader().instance, &count, &physical_));
  VkQueueFamilyProperties family{};
  VK(vkGetPhysicalDeviceQueueFamilyProperties)(physical_, &count, &family);
  queues.resize(std::min(family.queueCount, 2U));
  const std::array priorities = {1.0F, 1.0F};
  const VkDeviceQueueCreateInfo wanted{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr,          0, 0,
      static_cast<uint32_t>(queues.size()),       priorities.data()};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &wanted,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  check(VK(vkCreateDevice)(physical_, &info, nullptr, &device));
  for (uint32_t index = 0; index < queues.size(); ++index) {
    VK(vkGetDeviceQueue)(device, 0, index, &queues[index]);
  }
}

Context::~Context() {
  for (const std::function<void()>& destroy : destructions_ | std::views::reverse) {
    destroy();
  }
  VK(vkDestroyDevice)(device, nullptr);
  VK(vkDestroyInstance)(the_loader().instance, nullptr);
}

std::vector<uint32_t> Context::code_of(const std::string& name) const {
  const std::string path = folder_ + "/" + name + ".spv";
  std::vector<uint32_t> words(std::filesystem::file_size(path) / sizeof(uint32_t));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(words.data()),
            static_cast<long>(std::span(words).size_bytes()));
  return words;
}

VkPipelineShaderStageCreateInfo Context::stage(VkShaderStageFlagBits kind,
                                               const std::string& name) {
  const std::vector<uint32_t> code = code_of(name);
  VkShaderModule module = make(VK(vkCreateShaderModule), VK(vkDestroyShaderModule),
                               {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                std::span(code).size_bytes(), code.data()});
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kind, module, "main"};
}

void Context::name_pipeline(VkPipeline pipeline, const char* name) const {
  const VkDebugUtilsObjectNameInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                           nullptr, VK_OBJECT_TYPE_PIPELINE,
                                           std::bit_cast<uint64_t>(pipeline), name};
  check(VK(vkSetDebugUtilsObjectNameEXT)(device, &info));
}

VkPipeline Context::graphics_pipeline(const VkGraphicsPipelineCreateInfo& info, const char* name) {
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(VK(vkCreateGraphicsPipelines)(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  name_pipeline(pipeline, name);
  return keep(pipeline, VK(vkDestroyPipeline));
}

VkPipelineLayout Context::layout_with(std::span<const VkDescriptorSetLayout> sets) {
  const VkPushConstantRange range{VK_SHADER_STAGE_VERTEX_BIT, 0, 16};
  return make(VK(vkCreatePipelineLayout), VK(vkDestroyPipelineLayout),
              {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
               static_cast<uint32_t>(sets.size()), sets.data(), 1, &range});
}

VkDeviceMemory Context::memory_for(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted,
                                   bool has_address) {
  VkPhysicalDeviceMemoryProperties offer{};
  VK(vkGetPhysicalDeviceMemoryProperties)(physical_, &offer);
  uint32_t type = 0;
  while ((needs.memoryTypeBits >> type & 1U) == 0 ||
         (offer.memoryTypes[type].propertyFlags & wanted) != wanted) {
    ++type;
  }
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  return make(
      VK(vkAllocateMemory), VK(vkFreeMemory),
      {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, has_address ? &flags : nullptr, needs.size, type});
}

Buffer Context::buffer(size_t words, VkBufferUsageFlags usage, bool is_mapped) {
  VkBuffer handle =
      make(VK(vkCreateBuffer), VK(vkDestroyBuffer),
           {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, words * sizeof(uint32_t),
            VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                VK_BUFFER_USAGE_TRANSFER_DST_BIT | usage});
  VkMemoryRequirements needs{};
  VK(vkGetBufferMemoryRequirements)(device, handle, &needs);
  VkDeviceMemory memory = memory_for(
      needs,
      is_mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
      (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0);
  check(VK(vkBindBufferMemory)(device, handle, memory, 0));
  if (!is_mapped) {
    return {handle};
  }
  void* mapped = nullptr;
  check(VK(vkMapMemory)(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  const Buffer made{handle, {static_cast<uint32_t*>(mapped), words}};
  std::ranges::fill(made.words, 0);
  return made;
}

Buffer Context::corners() {
  const Buffer made = buffer(24);
  for (const size_t word : {6, 11, 18, 23}) {
    made.words[word] = std::bit_cast<uint32_t>(1.0F);
  }
  return made;
}

Image Context::image_of(const VkImageCreateInfo& info, VkImageViewType type) {
  VkImage handle = make(VK(vkCreateImage), VK(vkDestroyImage), info);
  VkMemoryRequirements needs{};
  VK(vkGetImageMemoryRequirements)(device, handle, &needs);
  check(VK(vkBindImageMemory)(device, handle,
                              memory_for(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
  return {handle, make(VK(vkCreateImageView), VK(vkDestroyImageView),
                       {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                        nullptr,
                        0,
                        handle,
                        type,
                        info.format,
                        {},
                        {aspects_of(info.format), 0, info.mipLevels, 0, info.arrayLayers}})};
}

Image Context::image(VkFormat format, uint32_t layers) {
  const VkImageUsageFlags usage = format == depth_format
                                      ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                      : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  return image_of({VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                   nullptr,
                   0,
                   VK_IMAGE_TYPE_2D,
                   format,
                   {side, side, 1},
                   1,
                   layers,
                   VK_SAMPLE_COUNT_1_BIT,
                   VK_IMAGE_TILING_OPTIMAL,
                   usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT},
                  VK_IMAGE_VIEW_TYPE_2D_ARRAY);
}

Image Context::texture(VkCommandBuffer commands, VkFormat format, VkExtent2D extent,
                       uint32_t levels, VkImageUsageFlags usage) {
  const Image made = image_of({VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               nullptr,
                               0,
                               VK_IMAGE_TYPE_2D,
                               format,
                               {extent.width, extent.height, 1},
                               levels,
                               1,
                               VK_SAMPLE_COUNT_1_BIT,
                               VK_IMAGE_TILING_OPTIMAL,
                               usage},
                              VK_IMAGE_VIEW_TYPE_2D);
  const VkImageMemoryBarrier change{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .newLayout = VK_IMAGE_LAYOUT_GENERAL,
      .image = made.handle,
      .subresourceRange = {aspects_of(format), 0, levels, 0, 1}};
  VK(vkCmdPipelineBarrier)(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                           &change);
  return made;
}

VkPipeline Context::compute_pipeline(const std::string& name, VkPipelineLayout layout,
                                     const void* stage_chain) {
  VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                   stage(VK_SHADER_STAGE_COMPUTE_BIT, name), layout};
  info.stage.pNext = stage_chain;
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(VK(vkCreateComputePipelines)(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  name_pipeline(pipeline, name.c_str());
  return keep(pipeline, VK(vkDestroyPipeline));
}

VkDescriptorSet Context::descriptor_set(VkDescriptorSetLayout layout) {
  const std::array<VkDescriptorPoolSize, 6> sizes = {
      {{VK_DESCRIPTOR_TYPE_SAMPLER, 16},
       {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 16},
       {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 16},
       {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 16},
       {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 16},
       {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 16}}};
  VkDescriptorPool pool = make(
      VK(vkCreateDescriptorPool), VK(vkDestroyDescriptorPool),
      {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, sizes.size(), sizes.data()});
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         pool, 1, &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(VK(vkAllocateDescriptorSets)(device, &info, &set));
  return set;
}

void Context::run(VkCommandBuffer commands) {
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
  check(VK(vkQueueSubmit)(queues.front(), 1, &info, VK_NULL_HANDLE));
  check(VK(vkQueueWaitIdle)(queues.front()));
}

VkCommandBuffer Context::commands(VkCommandBufferLevel level) {
  VkCommandPool pool = make(VK(vkCreateCommandPool), VK(vkDestroyCommandPool),
                            {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                             VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT});
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                         pool, level, 1};
  VkCommandBuffer made = VK_NULL_HANDLE;
  check(VK(vkAllocateCommandBuffers)(device, &info, &made));
  return made;
}

void begin(VkCommandBuffer commands, VkCommandBufferUsageFlags flags,
           const VkCommandBufferInheritanceInfo* inherited) {
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, flags,
                                      inherited};
  check(VK(vkBeginCommandBuffer)(commands, &info));
}

void begin_marker(VkCommandBuffer commands, const char* name) {
  // The layer must have copied the name by the time it is overwritten.
  std::string own = name;
  const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, own.c_str()};
  VK(vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
  std::ranges::fill(own, '?');
}

void end_marker(VkCommandBuffer commands) {
  VK(vkCmdEndDebugUtilsLabelEXT)(commands);
}

void barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  VK(vkCmdPipelineBarrier)(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                           &all, 0, nullptr, 0, nullptr);
}

void copy_picture(VkCommandBuffer commands, const Image& image, uint32_t layers,
                  const Buffer& buffer) {
  const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, layers},
                              .imageExtent = {side, side, 1}};
  barrier(commands);
  VK(vkCmdCopyImageToBuffer)(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, buffer.handle, 1,
                             &all);
  barrier(commands);
}

}  // namespace application
