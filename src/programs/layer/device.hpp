// What the layer knows of an instance and of a device.
#pragma once

#include <atomic>

#include "programs/layer/resources.hpp"
#include "programs/layer/settings.hpp"

namespace shaderlens::layer {

struct Instance {
  VkInstance handle = VK_NULL_HANDLE;
  PFN_vkGetInstanceProcAddr find_next = nullptr;
  uint32_t api_version = 0;
  std::string application;
  // The loader gives the next layer's functions only while the instance is being made.
  PFN_vkDestroyInstance destroy = nullptr;
  PFN_vkEnumerateDeviceExtensionProperties list_extensions = nullptr;
  PFN_vkGetPhysicalDeviceFeatures get_features = nullptr;
  PFN_vkGetPhysicalDeviceFeatures2 get_features2 = nullptr;
  PFN_vkGetPhysicalDeviceProperties get_properties = nullptr;
  PFN_vkGetPhysicalDeviceProperties2 get_properties2 = nullptr;
  PFN_vkGetPhysicalDeviceMemoryProperties get_memory = nullptr;
  PFN_vkGetPhysicalDeviceQueueFamilyProperties get_families = nullptr;
  PFN_vkGetPhysicalDeviceImageFormatProperties get_image_limits = nullptr;
  PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR get_surface_limits = nullptr;
  PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR list_counters = nullptr;
  PFN_vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR count_passes = nullptr;
};

/// What has been enabled for our sake, or was already.
struct EnabledFeatures {
  bool presents = false;
  bool is_robust = false;
  bool statistics = false;
  bool counters = false;
  /// The stages that can write to a buffer by its address, and those that have ballots.
  VkShaderStageFlags storing_stages = 0;
  VkShaderStageFlags ballot_stages = 0;
  bool has_clock = false;
};

struct QueuePlace {
  uint32_t family = 0;
  uint32_t index = 0;
};

class Recorder;

struct Device {
  Device(const Instance& owner, VkPhysicalDevice gpu);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  const Instance& instance;
  VkPhysicalDevice physical;
  VkDevice handle = VK_NULL_HANDLE;
  Functions next{};
  PFN_vkSetDeviceLoaderData adopt = nullptr;
  VkPhysicalDeviceProperties properties{};
  std::vector<VkQueueFamilyProperties> families;
  /// Those that the application has queues of.
  std::vector<uint32_t> used_families;
  EnabledFeatures enabled;
  Writer writer;
  Objects objects;
  Resources resources{objects};
  /// Once it is false, calls only pass through.
  std::atomic<bool> is_recording = false;
  std::unique_ptr<Recorder> recorder;
};

/// Takes a device or one of its queues.
Device& device_of(const void* dispatchable);

inline void check(VkResult result, const std::string& action) {
  if (result != VK_SUCCESS) {
    throw Failure(action + " failed with VkResult " + std::to_string(result));
  }
}

}  // namespace shaderlens::layer
