#include "programs/worker/gpu.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <vector>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens {
namespace {

VkPhysicalDevice find_device(Gpu& gpu) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_4};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  check(VULKAN(gpu, vkCreateInstance)(&info, nullptr, &gpu.instance), "starting the driver");
  // The fake device hides all real ones, so the first is ours.
  uint32_t count = 1;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VULKAN(gpu, vkEnumeratePhysicalDevices)(gpu.instance, &count, &physical);
  if (physical == VK_NULL_HANDLE) {
    throw Error(Status::ToolFailed, "the driver found no device");
  }
  return physical;
}

/// Throws Error if the device lacks the one that its kind is named after.
std::vector<const char*> extensions_for(const Gpu& gpu, DeviceKind kind) {
  const std::set<std::string> offered = offered_extensions(gpu);
  std::vector<const char*> names = {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME};
  const auto need = [&](const char* name, const std::string& feature) {
    if (!offered.contains(name)) {
      throw Error(Cause::Unsupported, feature + " are not supported (" + name + ")");
    }
    names.push_back(name);
  };
  if (kind == DeviceKind::Mesh) {
    need(VK_EXT_MESH_SHADER_EXTENSION_NAME, "task and mesh shaders");
  } else if (kind == DeviceKind::Rays) {
    for (const char* name :
         {VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
          VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME}) {
      need(name, "ray-tracing pipelines");
    }
  }
  return names;
}

void create_device_of(Gpu& gpu, DeviceKind kind) {
  VkPhysicalDeviceMeshShaderFeaturesEXT mesh{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
  VkPhysicalDeviceAccelerationStructureFeaturesKHR structures{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR};
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR rays{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
      .pNext = &structures};
  const std::array<void*, 3> own_features = {nullptr, &mesh, &rays};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      .pNext = own_features.at(static_cast<size_t>(kind))};
  create_device(gpu, {extensions_for(gpu, kind), &executables});
}

}  // namespace

void read_properties(Gpu& gpu) {
  VkPhysicalDeviceMultiviewProperties multiview{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_PROPERTIES};
  VkPhysicalDeviceDriverProperties driver{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, .pNext = &multiview};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &driver};
  VULKAN(gpu, vkGetPhysicalDeviceProperties2)(gpu.physical, &properties);
  gpu.properties = properties.properties;
  gpu.max_views = multiview.maxMultiviewViewCount;
  const std::string info = driver.driverInfo;
  gpu.driver = info.substr(0, info.find(" ("));
}

std::set<std::string> offered_extensions(const Gpu& gpu) {
  const auto enumerate_offers = VULKAN(gpu, vkEnumerateDeviceExtensionProperties);
  uint32_t count = 0;
  enumerate_offers(gpu.physical, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> offered(count);
  enumerate_offers(gpu.physical, nullptr, &count, offered.data());
  std::set<std::string> names;
  for (const VkExtensionProperties& offer : offered) {
    names.insert(offer.extensionName);
  }
  return names;
}

void create_device(Gpu& gpu, const DeviceNeeds& needs) {
  VkPhysicalDevice physical = gpu.physical;
  VkPhysicalDeviceVulkan13Features core13{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = needs.features};
  VkPhysicalDeviceVulkan12Features core12{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &core13};
  VkPhysicalDeviceVulkan11Features core11{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &core12};
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &core11};
  VULKAN(gpu, vkGetPhysicalDeviceFeatures2)(physical, &features);
  features.features.robustBufferAccess = needs.checks_bounds ? VK_TRUE : VK_FALSE;
  core13.robustImageAccess = features.features.robustBufferAccess;
  for (auto* own = static_cast<VkBaseOutStructure*>(needs.features); own != nullptr;
       own = own->pNext) {
    if (own->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT) {
      // Counting invocations adds code to them.
      reinterpret_cast<VkPhysicalDeviceMeshShaderFeaturesEXT*>(own)->meshShaderQueries = VK_FALSE;
    } else if (own->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT) {
      // Only its null descriptors are wanted.
      auto& robustness = *reinterpret_cast<VkPhysicalDeviceRobustness2FeaturesEXT*>(own);
      robustness.robustBufferAccess2 = robustness.robustImageAccess2 = VK_FALSE;
    }
  }

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = needs.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = count_of(needs.extensions),
                                .ppEnabledExtensionNames = needs.extensions.data()};
  check(VULKAN(gpu, vkCreateDevice)(physical, &info, nullptr, &gpu.device), "opening the device");
}

void check(VkResult result, const char* action) {
  if (result < VK_SUCCESS) {
    throw Error(Status::ToolFailed,
                std::string(action) + " failed with Vulkan error " + std::to_string(result));
  }
}

Gpu open_gpu(const char* library, DeviceKind kind) {
  void* handle = dlopen(library, RTLD_NOW);
  void* entry = handle == nullptr ? nullptr : dlsym(handle, "vk_icdGetInstanceProcAddr");
  if (entry == nullptr) {
    throw Error(Status::ToolFailed, std::string("cannot load the driver: ") + dlerror());
  }
  Gpu gpu{.find_function = reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry)};
  gpu.physical = find_device(gpu);
  read_properties(gpu);
  create_device_of(gpu, kind);
  return gpu;
}

}  // namespace shaderlens
