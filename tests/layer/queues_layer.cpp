// A test double for `record`: a Vulkan layer that gives lavapipe a second queue, and hardware
// counters that can be read around any command. They follow from the commands in the query, and
// two of them fit one pass. It serves one instance and one device.
#include <array>
#include <cstdlib>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "programs/layer/chain.hpp"

namespace {

using namespace shaderlens::layer;

struct Work {
  double groups = 0;
  double vertices = 0;
  double commands = 0;
};

struct FakeCounter {
  std::string_view name;
  std::string_view description;
  VkPerformanceCounterUnitKHR unit;
  double (*value)(const Work&);
};

constexpr std::array<FakeCounter, 5> counters = {{
    {"Workgroups", "Workgroups that were dispatched", VK_PERFORMANCE_COUNTER_UNIT_GENERIC_KHR,
     [](const Work& work) { return work.groups; }},
    {"ALU Busy", "Ten for each workgroup of the mean command",
     VK_PERFORMANCE_COUNTER_UNIT_PERCENTAGE_KHR,
     [](const Work& work) { return 10 * work.groups / std::max(work.commands, 1.0); }},
    {"Raster Busy", "Five, and ten for each vertex of the mean command",
     VK_PERFORMANCE_COUNTER_UNIT_PERCENTAGE_KHR,
     [](const Work& work) { return 5 + (10 * work.vertices / std::max(work.commands, 1.0)); }},
    {"Cache hit ratio", "Always 99", VK_PERFORMANCE_COUNTER_UNIT_PERCENTAGE_KHR,
     [](const Work&) { return 99.0; }},
    {"Vertex bytes", "Sixteen for each vertex", VK_PERFORMANCE_COUNTER_UNIT_BYTES_KHR,
     [](const Work& work) { return 16 * work.vertices; }},
}};
constexpr uint32_t counters_per_pass = 2;

struct Recorded {
  std::map<uint32_t, Work> by_query;
  Work* running = nullptr;
};

struct State {
  std::mutex mutex;
  VkInstance instance = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  PFN_vkGetInstanceProcAddr next_of_instance = nullptr;
  PFN_vkGetDeviceProcAddr next_of_device = nullptr;
  VkQueue queue = VK_NULL_HANDLE;
  /// The second queue's handle points here, where the loader keeps its table.
  void* second_queue = nullptr;
  VkQueryPool pool = VK_NULL_HANDLE;
  std::vector<uint32_t> chosen;
  bool is_locked = false;
  std::map<VkCommandBuffer, Recorded> recorded;
  std::map<std::pair<uint32_t, uint32_t>, Work> by_query_and_pass;
};

State& state() {
  static State only;
  return only;
}

#define NEXT(name) reinterpret_cast<PFN_##name>(state().next_of_instance(state().instance, #name))
#define NEXT_OF_DEVICE(name) \
  reinterpret_cast<PFN_##name>(state().next_of_device(state().device, #name))

void set_text(std::span<char> field, std::string_view text) {
  field[text.copy(field.data(), field.size() - 1)] = '\0';
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  state().next_of_instance = take_next_layer<VkLayerInstanceCreateInfo>(
                                 info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                                 .pfnNextGetInstanceProcAddr;
  const VkResult result = NEXT(vkCreateInstance)(info, allocator, instance);
  state().instance = *instance;
  return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* asked,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  state().next_of_device = take_next_layer<VkLayerDeviceCreateInfo>(
                               asked->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
                               .pfnNextGetDeviceProcAddr;
  VkDeviceQueueCreateInfo queues = *asked->pQueueCreateInfos;
  queues.queueCount = 1;
  VkDeviceCreateInfo info = *asked;
  info.pQueueCreateInfos = &queues;
  const VkResult result = NEXT(vkCreateDevice)(physical, &info, allocator, device);
  state().device = *device;
  return result;
}

void list_families(VkPhysicalDevice physical, uint32_t* count, VkQueueFamilyProperties* families) {
  NEXT(vkGetPhysicalDeviceQueueFamilyProperties)(physical, count, families);
  if (families != nullptr) {
    families->queueCount = 2;
  }
}

void get_queue(VkDevice device, uint32_t family, uint32_t index, VkQueue* queue) {
  NEXT_OF_DEVICE(vkGetDeviceQueue)(device, family, 0, &state().queue);
  state().second_queue = *reinterpret_cast<void**>(device);
  *queue = index == 0 ? state().queue : reinterpret_cast<VkQueue>(&state().second_queue);
}

VkResult list_extensions(VkPhysicalDevice physical, const char* layer, uint32_t* count,
                         VkExtensionProperties* extensions) {
  const VkResult result =
      NEXT(vkEnumerateDeviceExtensionProperties)(physical, layer, count, extensions);
  if (extensions != nullptr) {
    extensions[*count].specVersion = 1;
    set_text(extensions[*count].extensionName, VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME);
  }
  ++*count;
  return result;
}

void get_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* features) {
  NEXT(vkGetPhysicalDeviceFeatures2)(physical, features);
  if (auto* own = find_link<VkPhysicalDevicePerformanceQueryFeaturesKHR>(
          features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR)) {
    own->performanceCounterQueryPools = VK_TRUE;
  }
}

VkResult list_counters(VkPhysicalDevice /*physical*/, uint32_t /*family*/, uint32_t* count,
                       VkPerformanceCounterKHR* kinds, VkPerformanceCounterDescriptionKHR* texts) {
  *count = counters.size();
  for (size_t index = 0; index < counters.size(); ++index) {
    const FakeCounter& counter = counters.at(index);
    if (kinds != nullptr) {
      kinds[index].unit = counter.unit;
      kinds[index].storage = VK_PERFORMANCE_COUNTER_STORAGE_FLOAT64_KHR;
      kinds[index].scope = std::getenv("QUEUES_LAYER_WHOLE_PASSES") == nullptr
                               ? VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_KHR
                               : VK_PERFORMANCE_COUNTER_SCOPE_RENDER_PASS_KHR;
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
  *passes = (info->counterIndexCount + counters_per_pass - 1) / counters_per_pass;
}

VkResult acquire_lock(VkDevice /*device*/, const VkAcquireProfilingLockInfoKHR* /*info*/) {
  state().is_locked = std::getenv("QUEUES_LAYER_BUSY") == nullptr;
  return state().is_locked ? VK_SUCCESS : VK_TIMEOUT;
}

void release_lock(VkDevice /*device*/) {
  state().is_locked = false;
}

/// The driver gets a pool of timestamps in place of ours, which it never uses.
VkResult create_pool(VkDevice device, const VkQueryPoolCreateInfo* info,
                     const VkAllocationCallbacks* allocator, VkQueryPool* pool) {
  const std::scoped_lock lock(state().mutex);
  const auto* chosen = find_link<VkQueryPoolPerformanceCreateInfoKHR>(
      info, VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR);
  const VkQueryPoolCreateInfo plain{info->sType, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP,
                                    info->queryCount};
  const VkResult result =
      NEXT_OF_DEVICE(vkCreateQueryPool)(device, chosen == nullptr ? info : &plain, allocator, pool);
  if (chosen != nullptr) {
    state().pool = *pool;
    state().chosen.assign(chosen->pCounterIndices,
                          chosen->pCounterIndices + chosen->counterIndexCount);
  } else if (*pool == state().pool) {
    state().pool = VK_NULL_HANDLE;
  }
  return result;
}

void reset_pool(VkDevice /*device*/, VkQueryPool /*pool*/, uint32_t /*first*/, uint32_t /*count*/) {
  const std::scoped_lock lock(state().mutex);
  state().by_query_and_pass.clear();
}

VkResult begin_commands(VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
  const std::scoped_lock lock(state().mutex);
  state().recorded[commands] = {};
  return NEXT_OF_DEVICE(vkBeginCommandBuffer)(commands, info);
}

void begin_query(VkCommandBuffer commands, VkQueryPool pool, uint32_t query,
                 VkQueryControlFlags flags) {
  const std::scoped_lock lock(state().mutex);
  if (pool == state().pool) {
    state().recorded[commands].running = &state().recorded[commands].by_query[query];
  } else {
    NEXT_OF_DEVICE(vkCmdBeginQuery)(commands, pool, query, flags);
  }
}

void end_query(VkCommandBuffer commands, VkQueryPool pool, uint32_t query) {
  const std::scoped_lock lock(state().mutex);
  if (pool == state().pool) {
    state().recorded[commands].running = nullptr;
  } else {
    NEXT_OF_DEVICE(vkCmdEndQuery)(commands, pool, query);
  }
}

void add_work(VkCommandBuffer commands, uint32_t groups, uint32_t vertices) {
  const std::scoped_lock lock(state().mutex);
  if (Work* work = state().recorded[commands].running) {
    *work = {work->groups + groups, work->vertices + vertices, work->commands + 1};
  }
}

void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  add_work(commands, x * y * z, 0);
  NEXT_OF_DEVICE(vkCmdDispatch)(commands, x, y, z);
}

void draw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
          uint32_t first_instance) {
  add_work(commands, 0, vertices);
  NEXT_OF_DEVICE(vkCmdDraw)(commands, vertices, instances, first_vertex, first_instance);
}

VkResult submit(VkQueue /*queue*/, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  const std::scoped_lock lock(state().mutex);
  for (const VkSubmitInfo& info : std::span(infos, count)) {
    const auto* pass = find_link<VkPerformanceQuerySubmitInfoKHR>(
        &info, VK_STRUCTURE_TYPE_PERFORMANCE_QUERY_SUBMIT_INFO_KHR);
    for (VkCommandBuffer commands :
         std::span(info.pCommandBuffers,
                   pass != nullptr && state().is_locked ? info.commandBufferCount : 0)) {
      for (const auto& [query, work] : state().recorded[commands].by_query) {
        state().by_query_and_pass[{query, pass->counterPassIndex}] = work;
      }
    }
  }
  return NEXT_OF_DEVICE(vkQueueSubmit)(state().queue, count, infos, fence);
}

VkResult get_results(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                     void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  if (pool != state().pool) {
    return NEXT_OF_DEVICE(vkGetQueryPoolResults)(device, pool, first, count, size, data, stride,
                                                 flags);
  }
  const std::scoped_lock lock(state().mutex);
  for (uint32_t index = 0; index < state().chosen.size(); ++index) {
    const auto found = state().by_query_and_pass.find({first, index / counters_per_pass});
    if (found == state().by_query_and_pass.end()) {
      return VK_NOT_READY;
    }
    static_cast<VkPerformanceCounterResultKHR*>(data)[index].float64 =
        counters.at(state().chosen[index]).value(found->second);
  }
  return VK_SUCCESS;
}

PFN_vkVoidFunction find_of_device(VkDevice device, const char* name);
PFN_vkVoidFunction find_of_instance(VkInstance instance, const char* name);

PFN_vkVoidFunction own_function(const char* name) {
#define OURS(command, function)                                 \
  {                                                             \
    #command, as_function(static_cast<PFN_##command>(function)) \
  }
  static const std::map<std::string, PFN_vkVoidFunction> functions = {
      OURS(vkGetInstanceProcAddr, find_of_instance),
      OURS(vkGetDeviceProcAddr, find_of_device),
      OURS(vkCreateInstance, create_instance),
      OURS(vkCreateDevice, create_device),
      OURS(vkGetPhysicalDeviceQueueFamilyProperties, list_families),
      OURS(vkGetDeviceQueue, get_queue),
      OURS(vkEnumerateDeviceExtensionProperties, list_extensions),
      OURS(vkGetPhysicalDeviceFeatures2, get_features),
      OURS(vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR, list_counters),
      OURS(vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR, count_passes),
      OURS(vkAcquireProfilingLockKHR, acquire_lock),
      OURS(vkReleaseProfilingLockKHR, release_lock),
      OURS(vkCreateQueryPool, create_pool),
      OURS(vkResetQueryPoolEXT, reset_pool),
      OURS(vkBeginCommandBuffer, begin_commands),
      OURS(vkCmdBeginQuery, begin_query),
      OURS(vkCmdEndQuery, end_query),
      OURS(vkCmdDispatch, dispatch),
      OURS(vkCmdDraw, draw),
      OURS(vkQueueSubmit, submit),
      OURS(vkGetQueryPoolResults, get_results)};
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
