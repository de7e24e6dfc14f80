// A Vulkan device, opened straight from a driver's library. Nothing is ever destroyed: the worker
// ends when its job does.
#pragma once

#include <vulkan/vulkan_core.h>

#include <set>
#include <string>

#include "model/job.hpp"

namespace shaderlens {

struct Gpu {
  PFN_vkGetInstanceProcAddr find_function = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  uint32_t max_views = 0;
  /// Such as `Mesa 26.1.6`.
  std::string driver;
  /// Its pipelines keep what read_executables() gives.
  bool reports_executables = true;
};

/// What a device is opened with, besides every core feature that it has.
struct DeviceNeeds {
  std::vector<const char*> extensions;
  /// A chain of their features' structures, which get all that the device has.
  void* features = nullptr;
  uint32_t queue_family = 0;
  /// Robust access to buffers and images, which changes the code.
  bool checks_bounds = false;
};

// The steps of opening one, once its instance and physical device are set.
void read_properties(Gpu& gpu);
std::set<std::string> offered_extensions(const Gpu& gpu);
void create_device(Gpu& gpu, const DeviceNeeds& needs);

/// Enables every core feature that the device has, except robust access, which changes the code.
/// Throws Error if the library does not load or finds no device, or none of that kind.
Gpu open_gpu(const char* library, DeviceKind kind);

/// Throws Error, naming `action`, unless `result` is a success.
void check(VkResult result, const char* action);

template <typename Items>
uint32_t count_of(const Items& items) {
  return static_cast<uint32_t>(items.size());
}

}  // namespace shaderlens

/// The driver's implementation of a Vulkan command.
#define VULKAN(gpu, command) \
  reinterpret_cast<PFN_##command>((gpu).find_function((gpu).instance, #command))
