// A test double: a Vulkan layer that gives lavapipe VK_KHR_performance_query and
// VK_KHR_pipeline_executable_properties. Its counters follow from the commands in the query, so a
// test knows their values. Each needs a pass of its own, and has no value unless that pass was
// submitted with the profiling lock held. It serves one instance and one device.
#include <vulkan/vk_layer.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace {

struct FakeCounter {
  std::string_view name;
  std::string_view description;
  VkPerformanceCounterUnitKHR unit;
  VkPerformanceCounterStorageKHR storage;
};

constexpr std::array<FakeCounter, 3> counters = {{
    {"Workgroups", "Workgroups that were dispatched", VK_PERFORMANCE_COUNTER_UNIT_GENERIC_KHR,
     VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR},
    {"Half busy", "Half the workgroups", VK_PERFORMANCE_COUNTER_UNIT_PERCENTAGE_KHR,
     VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR},
    {"Vertex bytes", "Four for each vertex that was drawn", VK_PERFORMANCE_COUNTER_UNIT_BYTES_KHR,
     VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR},
}};

struct Work {
  uint64_t groups = 0;
  uint32_t vertices = 0;
};

struct State {
  VkInstance instance = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  PFN_vkGetInstanceProcAddr next_of_instance = nullptr;
  PFN_vkGetDeviceProcAddr next_of_device = nullptr;
  VkQueryPool pool = VK_NULL_HANDLE;
  std::vector<uint32_t> chosen;
  bool is_locked = false;
  bool is_in_query = false;
  Work recorded;
  std::map<uint32_t, Work> by_pass;
  std::vector<VkShaderStageFlagBits> stages;
};

State& state() {
  static State only;
  return only;
}

#define NEXT(command) \
  reinterpret_cast<PFN_##command>(state().next_of_instance(state().instance, #command))
#define NEXT_OF_DEVICE(command) \
  reinterpret_cast<PFN_##command>(state().next_of_device(state().device, #command))

template <typename Wanted>
Wanted* find_in(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) {
    link = link->pNext;
  }
  return reinterpret_cast<Wanted*>(const_cast<VkBaseInStructure*>(link));
}

/// Gives the link to the next layer, and moves the chain on for it.
template <typename Info>
auto* take_link(const void* chain, VkStructureType type) {
  auto* info = find_in<Info>(chain, type);
  while (info->function != VK_LAYER_LINK_INFO) {
    info = find_in<Info>(info->pNext, type);
  }
  auto* link = info->u.pLayerInfo;
  info->u.pLayerInfo = link->pNext;
  return link;
}

void set_text(std::span<char> field, std::string_view text) {
  field[text.copy(field.data(), field.size() - 1)] = '\0';
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  state().instance = VK_NULL_HANDLE;
  state().next_of_instance = take_link<VkLayerInstanceCreateInfo>(
                                 info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                                 ->pfnNextGetInstanceProcAddr;
  const VkResult result = NEXT(vkCreateInstance)(info, allocator, instance);
  state().instance = *instance;
  return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  state().next_of_device =
      take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
          ->pfnNextGetDeviceProcAddr;
  const VkResult result = NEXT(vkCreateDevice)(physical, info, allocator, device);
  state().device = *device;
  return result;
}

VkResult list_extensions(VkPhysicalDevice physical, const char* layer, uint32_t* count,
                         VkExtensionProperties* extensions) {
  constexpr std::array added = {VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME,
                                VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME};
  const VkResult result =
      NEXT(vkEnumerateDeviceExtensionProperties)(physical, layer, count, extensions);
  for (const char* name : added) {
    if (extensions != nullptr) {
      extensions[*count].specVersion = 1;
      set_text(extensions[*count].extensionName, name);
    }
    ++*count;
  }
  return result;
}

void get_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* features) {
  NEXT(vkGetPhysicalDeviceFeatures2)(physical, features);
  if (auto* own = find_in<VkPhysicalDevicePerformanceQueryFeaturesKHR>(
          features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR)) {
    own->performanceCounterQueryPools =
        std::getenv("COUNTER_LAYER_NO_FEATURE") == nullptr ? VK_TRUE : VK_FALSE;
  }
  if (auto* own = find_in<VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR>(
          features,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)) {
    own->pipelineExecutableInfo = VK_TRUE;
  }
}

VkResult list_counters(VkPhysicalDevice /*physical*/, uint32_t /*family*/, uint32_t* count,
                       VkPerformanceCounterKHR* kinds, VkPerformanceCounterDescriptionKHR* texts) {
  *count = counters.size();
  for (size_t index = 0; index < counters.size(); ++index) {
    const FakeCounter& counter = counters.at(index);
    if (kinds != nullptr) {
      kinds[index].unit = counter.unit;
      kinds[index].storage = counter.storage;
      kinds[index].scope = VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR;
    }
    if (texts != nullptr) {
      set_text(texts[index].name, counter.name);
      set_text(texts[index].category, "Test");
      set_text(texts[index].description, counter.description);
    }
  }
  return VK_SUCCESS;
}

void count_passes(VkPhysicalDevice /*physical*/, const VkQueryPoolPerformanceCreateInfoKHR* info,
                  uint32_t* passes) {
  *passes = info->counterIndexCount;
}

VkResult acquire_lock(VkDevice /*device*/, const VkAcquireProfilingLockInfoKHR* /*info*/) {
  state().is_locked = std::getenv("COUNTER_LAYER_BUSY") == nullptr;
  return state().is_locked ? VK_SUCCESS : VK_TIMEOUT;
}

void release_lock(VkDevice /*device*/) {
  state().is_locked = false;
}

/// The driver gets a pool of timestamps in place of ours, which it never uses.
VkResult create_pool(VkDevice device, const VkQueryPoolCreateInfo* info,
                     const VkAllocationCallbacks* allocator, VkQueryPool* pool) {
  const auto* chosen = find_in<VkQueryPoolPerformanceCreateInfoKHR>(
      info, VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR);
  const VkQueryPoolCreateInfo plain{
      .sType = info->sType, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = info->queryCount};
  const VkResult result =
      NEXT_OF_DEVICE(vkCreateQueryPool)(device, chosen == nullptr ? info : &plain, allocator, pool);
  if (chosen != nullptr) {
    state().pool = *pool;
    state().chosen.assign(chosen->pCounterIndices,
                          chosen->pCounterIndices + chosen->counterIndexCount);
  }
  return result;
}

void begin_query(VkCommandBuffer commands, VkQueryPool pool, uint32_t query,
                 VkQueryControlFlags flags) {
  state().is_in_query = pool == state().pool;
  state().recorded = {};
  if (pool != state().pool) {
    NEXT_OF_DEVICE(vkCmdBeginQuery)(commands, pool, query, flags);
  }
}

void end_query(VkCommandBuffer commands, VkQueryPool pool, uint32_t query) {
  state().is_in_query = false;
  if (pool != state().pool) {
    NEXT_OF_DEVICE(vkCmdEndQuery)(commands, pool, query);
  }
}

void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  state().recorded.groups += state().is_in_query ? uint64_t{x} * y * z : 0;
  NEXT_OF_DEVICE(vkCmdDispatch)(commands, x, y, z);
}

void draw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
          uint32_t first_instance) {
  state().recorded.vertices += state().is_in_query ? vertices : 0;
  NEXT_OF_DEVICE(vkCmdDraw)(commands, vertices, instances, first_vertex, first_instance);
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* info, VkFence fence) {
  const auto* pass = find_in<VkPerformanceQuerySubmitInfoKHR>(
      info, VK_STRUCTURE_TYPE_PERFORMANCE_QUERY_SUBMIT_INFO_KHR);
  if (pass != nullptr && state().is_locked) {
    state().by_pass[pass->counterPassIndex] = state().recorded;
  }
  return NEXT_OF_DEVICE(vkQueueSubmit)(queue, count, info, fence);
}

VkResult get_results(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                     void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  if (pool != state().pool) {
    return NEXT_OF_DEVICE(vkGetQueryPoolResults)(device, pool, first, count, size, data, stride,
                                                 flags);
  }
  for (uint32_t pass = 0; pass < state().chosen.size(); ++pass) {
    if (!state().by_pass.contains(pass)) {
      return VK_NOT_READY;
    }
    const Work& work = state().by_pass[pass];
    // What a narrower value leaves of the union is rubbish.
    VkPerformanceCounterResultKHR& result = static_cast<VkPerformanceCounterResultKHR*>(data)[pass];
    result.uint64 = state().chosen[pass] == 0 ? work.groups : ~uint64_t{0};
    if (state().chosen[pass] == 1) {
      result.float32 = static_cast<float>(work.groups) / 2;
    } else if (state().chosen[pass] == 2) {
      result.uint32 = 4 * work.vertices;
    }
  }
  return VK_SUCCESS;
}

VkResult create_compute(VkDevice device, VkPipelineCache cache, uint32_t count,
                        const VkComputePipelineCreateInfo* info,
                        const VkAllocationCallbacks* allocator, VkPipeline* pipeline) {
  state().stages = {VK_SHADER_STAGE_COMPUTE_BIT};
  return NEXT_OF_DEVICE(vkCreateComputePipelines)(device, cache, count, info, allocator, pipeline);
}

VkResult list_executables(VkDevice /*device*/, const VkPipelineInfoKHR* /*pipeline*/,
                          uint32_t* count, VkPipelineExecutablePropertiesKHR* executables) {
  if (state().stages.empty()) {
    state().stages = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};
  }
  *count = static_cast<uint32_t>(state().stages.size());
  for (size_t index = 0; executables != nullptr && index < *count; ++index) {
    executables[index].stages = state().stages[index];
    executables[index].subgroupSize = 32;
    set_text(executables[index].name, "Executable " + std::to_string(index));
  }
  return VK_SUCCESS;
}

VkResult list_statistics(VkDevice /*device*/, const VkPipelineExecutableInfoKHR* which,
                         uint32_t* count, VkPipelineExecutableStatisticKHR* statistics) {
  // The second has rubbish in its upper half, as NVIDIA's has.
  const std::array<std::pair<const char*, uint64_t>, 3> values = {
      {{"Register Count", 16 + which->executableIndex},
       {"Local Memory Size", 0x7f3a'0000'0040},
       {"Large", 0x1'0000'0002}}};
  *count = values.size();
  for (size_t index = 0; statistics != nullptr && index < values.size(); ++index) {
    set_text(statistics[index].name, values.at(index).first);
    statistics[index].format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
    statistics[index].value.u64 = values.at(index).second;
  }
  return VK_SUCCESS;
}

VkResult list_representations(VkDevice /*device*/, const VkPipelineExecutableInfoKHR* /*which*/,
                              uint32_t* count,
                              VkPipelineExecutableInternalRepresentationKHR* forms) {
  constexpr std::string_view code = "pretend r0, r1\nstop";
  *count = std::getenv("COUNTER_LAYER_NO_CODE") == nullptr ? 1 : 0;
  if (forms != nullptr && *count != 0) {
    set_text(forms->name, "Assembly");
    forms->isText = VK_TRUE;
    forms->dataSize = code.size() + 1;
    if (forms->pData != nullptr) {
      set_text({static_cast<char*>(forms->pData), forms->dataSize}, code);
    }
  }
  return VK_SUCCESS;
}

void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* properties) {
  NEXT(vkGetPhysicalDeviceProperties2)(physical, properties);
  if (std::getenv("COUNTER_LAYER_GPU") != nullptr) {
    properties->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  }
}

PFN_vkVoidFunction find_of_device(VkDevice device, const char* name);
PFN_vkVoidFunction find_of_instance(VkInstance instance, const char* name);

PFN_vkVoidFunction own_function(const char* name) {
#define OURS(command, function)                                                          \
  {                                                                                      \
    #command, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##command>(function)) \
  }
  static const std::map<std::string, PFN_vkVoidFunction> functions = {
      OURS(vkGetInstanceProcAddr, find_of_instance),
      OURS(vkGetDeviceProcAddr, find_of_device),
      OURS(vkCreateInstance, create_instance),
      OURS(vkCreateDevice, create_device),
      OURS(vkEnumerateDeviceExtensionProperties, list_extensions),
      OURS(vkGetPhysicalDeviceProperties2, get_properties),
      OURS(vkGetPhysicalDeviceFeatures2, get_features),
      OURS(vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR, list_counters),
      OURS(vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR, count_passes),
      OURS(vkAcquireProfilingLockKHR, acquire_lock),
      OURS(vkReleaseProfilingLockKHR, release_lock),
      OURS(vkCreateQueryPool, create_pool),
      OURS(vkCmdBeginQuery, begin_query),
      OURS(vkCmdEndQuery, end_query),
      OURS(vkCmdDispatch, dispatch),
      OURS(vkCmdDraw, draw),
      OURS(vkQueueSubmit, submit),
      OURS(vkGetQueryPoolResults, get_results),
      OURS(vkCreateComputePipelines, create_compute),
      OURS(vkGetPipelineExecutablePropertiesKHR, list_executables),
      OURS(vkGetPipelineExecutableStatisticsKHR, list_statistics),
      OURS(vkGetPipelineExecutableInternalRepresentationsKHR, list_representations)};
  const auto found = functions.find(name);
  return found == functions.end() ? nullptr : found->second;
}

PFN_vkVoidFunction find_of_device(VkDevice device, const char* name) {
  const PFN_vkVoidFunction own = own_function(name);
  return own == nullptr ? state().next_of_device(device, name) : own;
}

PFN_vkVoidFunction find_of_instance(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction own = own_function(name);
  return own == nullptr ? state().next_of_instance(instance, name) : own;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* interface) {
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = find_of_instance;
  interface->pfnGetDeviceProcAddr = find_of_device;
  interface->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
