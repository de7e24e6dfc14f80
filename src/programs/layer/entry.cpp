// The layer as the loader sees it: instances, devices, and the look-up of functions.
#include <shared_mutex>

#include "programs/layer/command_log.hpp"
#include "programs/layer/features.hpp"
#include "programs/layer/hooks.hpp"
#include "programs/layer/recorder.hpp"

namespace shaderlens::layer {
namespace {

/// Dispatchable handles start with a pointer of the loader's, which a family of them shares.
template <typename Owner>
class Owners {
 public:
  /// It is never destroyed, since other threads may go on while the program exits.
  static Owners& all() {
    static auto* const only = new Owners;
    return *only;
  }

  void add(const void* handle, std::unique_ptr<Owner> owner) {
    const std::scoped_lock lock(mutex_);
    by_key_[key_of(handle)] = std::move(owner);
  }

  Owner& find(const void* handle) {
    const std::shared_lock lock(mutex_);
    return *by_key_.at(key_of(handle));
  }

  std::unique_ptr<Owner> take(const void* handle) {
    const std::scoped_lock lock(mutex_);
    return std::move(by_key_.extract(key_of(handle)).mapped());
  }

 private:
  static const void* key_of(const void* handle) { return *static_cast<const void* const*>(handle); }

  std::shared_mutex mutex_;
  std::map<const void*, std::unique_ptr<Owner>> by_key_;
};

template <typename Function>
void load(const Instance& instance, const char* name, Function& function) {
  function = reinterpret_cast<Function>(instance.find_next(instance.handle, name));
}

void load_functions(Instance& instance) {
  load(instance, "vkDestroyInstance", instance.destroy);
  load(instance, "vkEnumerateDeviceExtensionProperties", instance.list_extensions);
  load(instance, "vkGetPhysicalDeviceFeatures", instance.get_features);
  load(instance, "vkGetPhysicalDeviceFeatures2", instance.get_features2);
  load(instance, "vkGetPhysicalDeviceProperties", instance.get_properties);
  load(instance, "vkGetPhysicalDeviceProperties2", instance.get_properties2);
  load(instance, "vkGetPhysicalDeviceMemoryProperties", instance.get_memory);
  load(instance, "vkGetPhysicalDeviceQueueFamilyProperties", instance.get_families);
  load(instance, "vkGetPhysicalDeviceImageFormatProperties", instance.get_image_limits);
  load(instance, "vkGetPhysicalDeviceSurfaceCapabilitiesKHR", instance.get_surface_limits);
  load(instance, "vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR",
       instance.list_counters);
  load(instance, "vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR", instance.count_passes);
}

VkResult create_instance(const VkInstanceCreateInfo* asked, const VkAllocationCallbacks* allocator,
                         VkInstance* handle) {
  auto instance = std::make_unique<Instance>();
  instance->find_next = take_next_layer<VkLayerInstanceCreateInfo>(
                            asked->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                            .pfnNextGetInstanceProcAddr;
  VkApplicationInfo application = asked->pApplicationInfo == nullptr
                                      ? VkApplicationInfo{VK_STRUCTURE_TYPE_APPLICATION_INFO}
                                      : *asked->pApplicationInfo;
  const std::optional<Settings>& wanted = settings();
  if (wanted && (!wanted->counters.empty() || wanted->instruments)) {
    application.apiVersion = std::max(application.apiVersion, VK_API_VERSION_1_1);
  }
  VkInstanceCreateInfo info = *asked;
  info.pApplicationInfo = &application;
  PFN_vkCreateInstance create = nullptr;
  load(*instance, "vkCreateInstance", create);
  const VkResult result = create(&info, allocator, handle);
  if (result == VK_SUCCESS) {
    instance->handle = *handle;
    instance->api_version = application.apiVersion;
    instance->application =
        application.pApplicationName == nullptr ? "" : application.pApplicationName;
    load_functions(*instance);
    Owners<Instance>::all().add(*handle, std::move(instance));
  }
  return result;
}

void destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
  if (handle != VK_NULL_HANDLE) {
    Owners<Instance>::all().take(handle)->destroy(handle, allocator);
  }
}

VkResult list_extensions(VkPhysicalDevice physical, const char* layer, uint32_t* count,
                         VkExtensionProperties* listed) {
  const Instance& instance = Owners<Instance>::all().find(physical);
  if (layer != nullptr && *layer != '\0') {
    return instance.list_extensions(physical, layer, count, listed);
  }
  std::vector<VkExtensionProperties> usable;
  const VkResult result = list_usable_extensions(instance, physical, usable);
  const auto all = static_cast<uint32_t>(usable.size());
  *count = listed == nullptr ? all : std::min(*count, all);
  if (listed != nullptr) {
    std::copy_n(usable.begin(), *count, listed);
  }
  return *count < all ? VK_INCOMPLETE : result;
}

void load_functions(Device& device, PFN_vkGetDeviceProcAddr find_next) {
  for (const FunctionName& name : function_names()) {
    auto& function =
        *reinterpret_cast<PFN_vkVoidFunction*>(reinterpret_cast<char*>(&device.next) + name.offset);
    if (function == nullptr) {
      function = find_next(device.handle, name.spelling);
    }
    // These belong to an extension of the instance, and older loaders offer them only there.
    if (function == nullptr && std::strstr(name.spelling, "DebugUtils") != nullptr) {
      function = device.instance.find_next(device.instance.handle, name.spelling);
    }
  }
  device.next.vkGetDeviceProcAddr = find_next;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* asked,
                       const VkAllocationCallbacks* allocator, VkDevice* handle) {
  constexpr VkStructureType loader_type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
  const auto& next = take_next_layer<VkLayerDeviceCreateInfo>(asked->pNext, loader_type);
  auto device = std::make_unique<Device>(Owners<Instance>::all().find(physical), physical);
  device->adopt =
      find_loader_link<VkLayerDeviceCreateInfo>(asked->pNext, loader_type, VK_LOADER_DATA_CALLBACK)
          .u.pfnSetDeviceLoaderData;
  const std::optional<Settings>& wanted = settings();
  Arena arena;
  const VkDeviceCreateInfo info =
      wanted ? with_our_features(*asked, *wanted, *device, arena) : *asked;
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(
      next.pfnNextGetInstanceProcAddr(device->instance.handle, "vkCreateDevice"));
  const VkResult result = create(physical, &info, allocator, handle);
  if (result != VK_SUCCESS) {
    return result;
  }
  device->handle = *handle;
  load_functions(*device, next.pfnNextGetDeviceProcAddr);
  for (const VkDeviceQueueCreateInfo& queues :
       std::span(info.pQueueCreateInfos, info.queueCreateInfoCount)) {
    if (std::ranges::count(device->used_families, queues.queueFamilyIndex) == 0) {
      device->used_families.push_back(queues.queueFamilyIndex);
    }
  }
  if (wanted) {
    device->recorder = std::make_unique<Recorder>(*device, *wanted);
    device->is_recording = true;
  } else {
    device->objects.release();
  }
  Owners<Device>::all().add(*handle, std::move(device));
  return result;
}

void destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
  if (handle == VK_NULL_HANDLE) {
    return;
  }
  const std::unique_ptr<Device> device = Owners<Device>::all().take(handle);
  if (device->recorder) {
    device->recorder->close();
  }
  forget_command_buffers(*device);
  device->next.vkDestroyDevice(handle, allocator);
}

PFN_vkVoidFunction find_of_device(VkDevice handle, const char* name);
PFN_vkVoidFunction find_of_instance(VkInstance handle, const char* name);

using HooksByName = std::map<std::string_view, PFN_vkVoidFunction>;

HooksByName gather_device_hooks() {
  HooksByName hooks;
  const std::vector<Hook> own = {SHADERLENS_HOOK(vkGetDeviceProcAddr, find_of_device),
                                 SHADERLENS_HOOK(vkDestroyDevice, destroy_device)};
  for (const std::vector<Hook>& group :
       {own, logging_hooks(), object_hooks(), queue_hooks(), resource_hooks()}) {
    for (const Hook& hook : group) {
      hooks[hook.name] = hook.function;
    }
  }
  for (const FunctionName& name : function_names()) {
    if (const PFN_vkVoidFunction hook =
            hooks.contains(name.name) ? hooks[name.name] : name.taping_hook) {
      hooks[name.spelling] = hook;
    }
  }
  return hooks;
}

/// A function that the next layer lacks is one that we lack.
PFN_vkVoidFunction in_place_of(PFN_vkVoidFunction next, const char* name) {
  static const auto* const hooks = new HooksByName(gather_device_hooks());
  const auto found = hooks->find(name);
  return next == nullptr || found == hooks->end() ? next : found->second;
}

PFN_vkVoidFunction find_of_device(VkDevice handle, const char* name) {
  return in_place_of(device_of(handle).next.vkGetDeviceProcAddr(handle, name), name);
}

PFN_vkVoidFunction find_of_instance(VkInstance handle, const char* name) {
  for (const Hook& hook : {SHADERLENS_HOOK(vkGetInstanceProcAddr, find_of_instance),
                           SHADERLENS_HOOK(vkCreateInstance, create_instance),
                           SHADERLENS_HOOK(vkDestroyInstance, destroy_instance),
                           SHADERLENS_HOOK(vkEnumerateDeviceExtensionProperties, list_extensions),
                           SHADERLENS_HOOK(vkCreateDevice, create_device)}) {
    if (hook.name == name) {
      return hook.function;
    }
  }
  if (handle == VK_NULL_HANDLE) {
    return nullptr;
  }
  return in_place_of(Owners<Instance>::all().find(handle).find_next(handle, name), name);
}

}  // namespace

Device::Device(const Instance& owner, VkPhysicalDevice gpu)
    : instance(owner), physical(gpu), writer(settings().value_or(Settings())) {
  instance.get_properties(physical, &properties);
  uint32_t count = 0;
  instance.get_families(physical, &count, nullptr);
  families.resize(count);
  instance.get_families(physical, &count, families.data());
}

Device::~Device() = default;

Device& device_of(const void* dispatchable) {
  return Owners<Device>::all().find(dispatchable);
}

}  // namespace shaderlens::layer

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* interface) {
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = shaderlens::layer::find_of_instance;
  interface->pfnGetDeviceProcAddr = shaderlens::layer::find_of_device;
  interface->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
