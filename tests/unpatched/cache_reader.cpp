// Stands between the worker and an unpatched driver, which has no exporter. It makes the pipeline
// as a game would, with no flags that capture anything, and writes the driver's pipeline cache to a
// file. The machine code is somewhere in that.
#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <fstream>
#include <string>

namespace {

VkInstance known_instance = VK_NULL_HANDLE;

PFN_vkVoidFunction find_in_driver(VkInstance instance, const char* name) {
  static const auto find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(dlopen("./unpatched.so", RTLD_NOW), "vk_icdGetInstanceProcAddr"));
  return find(instance, name);
}

#define DRIVER(command) reinterpret_cast<PFN_##command>(find_in_driver(known_instance, #command))

VkResult create(VkDevice device, VkPipelineCache cache, const VkComputePipelineCreateInfo& info,
                VkPipeline* made) {
  return DRIVER(vkCreateComputePipelines)(device, cache, 1, &info, nullptr, made);
}

VkResult create(VkDevice device, VkPipelineCache cache, const VkGraphicsPipelineCreateInfo& info,
                VkPipeline* made) {
  return DRIVER(vkCreateGraphicsPipelines)(device, cache, 1, &info, nullptr, made);
}

template <typename Info>
VkResult create_and_save(VkDevice device, VkPipelineCache /*cache*/, uint32_t /*count*/,
                         const Info* info, const VkAllocationCallbacks* /*allocator*/,
                         VkPipeline* made) {
  void* chain = const_cast<void*>(info->pNext);
  for (auto* link = static_cast<VkBaseOutStructure*>(chain); link != nullptr; link = link->pNext) {
    if (link->sType == VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO) {
      reinterpret_cast<VkPipelineCreateFlags2CreateInfo*>(link)->flags = 0;
    }
  }
  const VkPipelineCacheCreateInfo empty{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  VkPipelineCache cache = VK_NULL_HANDLE;
  DRIVER(vkCreatePipelineCache)(device, &empty, nullptr, &cache);
  if (create(device, cache, *info, made) == VK_SUCCESS) {
    size_t size = 0;
    DRIVER(vkGetPipelineCacheData)(device, cache, &size, nullptr);
    std::string bytes(size, '\0');
    DRIVER(vkGetPipelineCacheData)(device, cache, &size, bytes.data());
    std::ofstream("../../pipeline-cache", std::ios::binary) << bytes;
  }
  // The worker would go on to ask for a listing.
  return VK_ERROR_UNKNOWN;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): Vulkan's name.
extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  known_instance = instance;
  if (name == std::string("vkCreateComputePipelines")) {
    return reinterpret_cast<PFN_vkVoidFunction>(create_and_save<VkComputePipelineCreateInfo>);
  }
  if (name == std::string("vkCreateGraphicsPipelines")) {
    return reinterpret_cast<PFN_vkVoidFunction>(create_and_save<VkGraphicsPipelineCreateInfo>);
  }
  return find_in_driver(instance, name);
}
