#include "programs/runner/device.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "base/text.hpp"
#include "programs/runner/counters.hpp"
#include "programs/runner/features.hpp"

namespace shaderlens::runner {
namespace {

constexpr double own_work_seconds = 60;

struct ValidationLog {
  std::mutex lock;
  std::string text;
};

ValidationLog& validation_log() {
  static ValidationLog log;
  return log;
}

VkBool32 note_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                      VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                      const VkDebugUtilsMessengerCallbackDataEXT* message, void* /*context*/) {
  // naga gives a layout to every array and structure. wgpu passes over this message too.
  if (message->pMessageIdName != nullptr &&
      std::string_view(message->pMessageIdName) == "VUID-StandaloneSpirv-None-10684") {
    return VK_FALSE;
  }
  ValidationLog& log = validation_log();
  const std::scoped_lock hold(log.lock);
  log.text +=
      fmt::format("\n{}: {}", message->pMessageIdName == nullptr ? "" : message->pMessageIdName,
                  message->pMessage);
  return VK_FALSE;
}

/// False if there is no driver.
bool create_instance(Gpu& gpu, bool validates) {
  const VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = note_message};
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "shaderlens",
                                      .apiVersion = VK_API_VERSION_1_4};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validates ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = validates ? 1U : 0U,
                                  .ppEnabledExtensionNames = &extension};
  const VkResult result = VULKAN(gpu, vkCreateInstance)(&info, nullptr, &gpu.instance);
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    throw Error(Status::ToolFailed, "the Vulkan validation layers are not installed");
  }
  if (result == VK_SUCCESS && validates) {
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    check(VULKAN(gpu, vkCreateDebugUtilsMessengerEXT)(gpu.instance, &listener, nullptr, &messenger),
          "listening to the validation layers");
  }
  return result == VK_SUCCESS;
}

int power_of(VkPhysicalDeviceType type) {
  if (type == VK_PHYSICAL_DEVICE_TYPE_CPU) {
    return 1;
  }
  return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : 2;
}

VkPhysicalDevice choose_device(const Gpu& gpu, const std::string& wanted, RunOutcome& outcome) {
  uint32_t count = 0;
  VULKAN(gpu, vkEnumeratePhysicalDevices)(gpu.instance, &count, nullptr);
  std::vector<VkPhysicalDevice> all(count);
  VULKAN(gpu, vkEnumeratePhysicalDevices)(gpu.instance, &count, all.data());
  const bool is_number = wanted.size() == 1 && std::isdigit(wanted.front()) != 0;
  VkPhysicalDevice best = VK_NULL_HANDLE;
  int best_power = 0;
  for (uint32_t index = 0; index < count; ++index) {
    VkPhysicalDeviceProperties properties{};
    VULKAN(gpu, vkGetPhysicalDeviceProperties)(all[index], &properties);
    const bool is_recent = properties.apiVersion >= VK_API_VERSION_1_3;
    outcome.device_names.push_back(
        fmt::format("{}{}", properties.deviceName, is_recent ? "" : " (lacks Vulkan 1.3)"));
    const bool fits =
        is_number ? wanted == std::to_string(index)
                  : upper_case(properties.deviceName).find(upper_case(wanted)) != std::string::npos;
    if (fits && is_recent && power_of(properties.deviceType) > best_power) {
      best = all[index];
      best_power = power_of(properties.deviceType);
    }
  }
  return best;
}

/// The first that can both draw and dispatch.
void choose_family(OpenDevice& device) {
  const auto list = VULKAN(device.gpu, vkGetPhysicalDeviceQueueFamilyProperties);
  uint32_t count = 0;
  list(device.gpu.physical, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  list(device.gpu.physical, &count, families.data());
  constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  const auto family = std::ranges::find(
      families, both, [](const VkQueueFamilyProperties& each) { return each.queueFlags & both; });
  if (family == families.end()) {
    throw Error(Status::ToolFailed, device.facts.device.name + " has no queue for graphics");
  }
  device.family = static_cast<uint32_t>(family - families.begin());
  device.facts.has_timestamps = family->timestampValidBits != 0;
  device.timestamp_mask = ~uint64_t{0} >> ((64 - family->timestampValidBits) % 64);
}

void read_facts(OpenDevice& device) {
  const Gpu& gpu = device.gpu;
  const std::set<std::string> offered = offered_extensions(gpu);
  const bool has_cores = offered.contains(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME);
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV cores{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
  VkPhysicalDeviceSubgroupProperties waves{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
      .pNext = has_cores ? &cores : nullptr};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &waves};
  VULKAN(gpu, vkGetPhysicalDeviceProperties2)(gpu.physical, &properties);
  VkPhysicalDeviceShaderClockFeaturesKHR clock{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR};
  VkPhysicalDevice16BitStorageFeatures storage{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES,
      .pNext = offered.contains(VK_KHR_SHADER_CLOCK_EXTENSION_NAME) ? &clock : nullptr};
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &storage};
  VULKAN(gpu, vkGetPhysicalDeviceFeatures2)(gpu.physical, &features);

  DeviceFacts& facts = device.facts;
  facts.device = {gpu.properties.deviceName, gpu.driver,
                  gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU};
  if (has_cores) {
    facts.device.cores = cores.shaderSMCount;
    facts.device.waves_per_core = cores.shaderWarpsPerSM;
  }
  const VkPhysicalDeviceFeatures& core = features.features;
  facts.storing_stages = VK_SHADER_STAGE_COMPUTE_BIT |
                         (core.vertexPipelineStoresAndAtomics * VK_SHADER_STAGE_VERTEX_BIT) |
                         (core.fragmentStoresAndAtomics * VK_SHADER_STAGE_FRAGMENT_BIT);
  facts.ballot_stages =
      (waves.supportedOperations & VK_SUBGROUP_FEATURE_BALLOT_BIT) != 0 ? waves.supportedStages : 0;
  facts.has_statistics = core.pipelineStatisticsQuery != 0;
  facts.largest_buffer = gpu.properties.limits.maxStorageBufferRange;
  std::ranges::copy(gpu.properties.limits.maxComputeWorkGroupCount, facts.most_groups.begin());
  for (const auto& [is_there, start] : {std::pair(core.textureCompressionBC, "BC"),
                                        {core.textureCompressionETC2, "E"},
                                        {core.textureCompressionASTC_LDR, "ASTC"}}) {
    if (is_there != 0) {
      facts.compressions.emplace_back(start);
    }
  }
  facts.has_16_bit_interface = storage.storageInputOutput16 != 0;
  facts.has_clock = clock.shaderDeviceClock != 0;
  facts.reports_executables =
      offered.contains(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  choose_family(device);
  if (offered.contains(VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME)) {
    list_counters(device);
  }
}

void create_commands(OpenDevice& device) {
  const Gpu& gpu = device.gpu;
  VULKAN(gpu, vkGetDeviceQueue)(gpu.device, device.family, 0, &device.queue);
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                     .queueFamilyIndex = device.family};
  VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandBufferCount = 1};
  check(VULKAN(gpu, vkCreateCommandPool)(gpu.device, &pool, nullptr, &buffer.commandPool),
        "making a command pool");
  check(VULKAN(gpu, vkAllocateCommandBuffers)(gpu.device, &buffer, &device.commands),
        "making a command buffer");
  const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  check(VULKAN(gpu, vkCreateFence)(gpu.device, &fence, nullptr, &device.fence), "making a fence");
}

}  // namespace

std::optional<OpenDevice> find_device(const char* loader, const RunJob& job, RunOutcome& outcome) {
  void* handle = dlopen(loader, RTLD_NOW);
  void* entry = handle == nullptr ? nullptr : dlsym(handle, "vkGetInstanceProcAddr");
  outcome.has_loader = entry != nullptr;
  OpenDevice device{.gpu = {.find_function = reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry)}};
  if (entry == nullptr || !create_instance(device.gpu, job.validates)) {
    return std::nullopt;
  }
  device.gpu.physical = choose_device(device.gpu, job.device, outcome);
  if (device.gpu.physical == VK_NULL_HANDLE) {
    return std::nullopt;
  }
  read_properties(device.gpu);
  read_facts(device);
  return device;
}

void open_device(OpenDevice& device, const RunJob& job) {
  device.gpu.reports_executables =
      job.mode == RunMode::Compile ||
      (job.mode == RunMode::Time && device.facts.reports_executables &&
       offered_extensions(device.gpu).contains(VK_KHR_MAINTENANCE_5_EXTENSION_NAME));
  const Features features(device.gpu, job);
  create_device(device.gpu, {.extensions = features.extensions(),
                             .features = features.chain(),
                             .queue_family = device.family,
                             .checks_bounds = job.checks_bounds});
  create_commands(device);
}

void check_validation() {
  ValidationLog& log = validation_log();
  const std::scoped_lock hold(log.lock);
  if (!log.text.empty()) {
    throw Error(Status::ToolFailed, "the validation layers object:" + log.text);
  }
}

void record_commands(const OpenDevice& device, const std::function<void(VkCommandBuffer)>& write) {
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(VULKAN(device.gpu, vkBeginCommandBuffer)(device.commands, &begin), "recording commands");
  write(device.commands);
  check(VULKAN(device.gpu, vkEndCommandBuffer)(device.commands), "recording commands");
}

void submit_commands(const OpenDevice& device, const Timeout& timeout, const void* options) {
  check_validation();
  const Gpu& gpu = device.gpu;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = options,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &device.commands};
  VkResult result = VULKAN(gpu, vkQueueSubmit)(device.queue, 1, &info, device.fence);
  if (result == VK_SUCCESS) {
    result = VULKAN(gpu, vkWaitForFences)(gpu.device, 1, &device.fence, VK_TRUE,
                                          static_cast<uint64_t>(timeout.seconds * 1e9));
  }
  if (result == VK_TIMEOUT) {
    throw Error(Status::InputFailed, timeout.message);
  }
  if (result == VK_ERROR_DEVICE_LOST) {
    throw Error(Status::InputFailed,
                "the device was lost: the shader ran until the system stopped it, or it reached "
                "memory that is not its own");
  }
  check(result, "running commands");
  check(VULKAN(gpu, vkResetFences)(gpu.device, 1, &device.fence), "running commands");
}

void do_now(const OpenDevice& device, const std::function<void(VkCommandBuffer)>& write) {
  record_commands(device, [&](VkCommandBuffer commands) {
    full_barrier(device.gpu, commands);
    write(commands);
    full_barrier(device.gpu, commands);
  });
  submit_commands(device, {own_work_seconds, "the device did not finish copying data in a minute"});
}

void full_barrier(const Gpu& gpu, VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                 VK_ACCESS_MEMORY_WRITE_BIT |
                                                 VK_ACCESS_HOST_READ_BIT};
  VULKAN(gpu, vkCmdPipelineBarrier)(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                                    0, 1, &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace shaderlens::runner
