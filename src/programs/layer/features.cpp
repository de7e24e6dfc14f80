#include "programs/layer/features.hpp"

#include <algorithm>

namespace shaderlens::layer {
namespace {

class DeviceRequest {
 public:
  DeviceRequest(const VkDeviceCreateInfo& info, const Device& device, Arena& arena)
      : info_(info),
        device_(device),
        arena_(arena),
        extensions_(info.ppEnabledExtensionNames,
                    info.ppEnabledExtensionNames + info.enabledExtensionCount) {
    list_usable_extensions(device.instance, device.physical, offered_);
    copy_chain();
    if (auto* chained = find_link<VkPhysicalDeviceFeatures2>(
            info_.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)) {
      core_ = &chained->features;
    } else {
      const VkPhysicalDeviceFeatures none{};
      core_ = arena.copy(info.pEnabledFeatures == nullptr ? &none : info.pEnabledFeatures, 1);
      info_.pEnabledFeatures = core_;
    }
  }

  VkPhysicalDeviceFeatures& core() { return *core_; }

  [[nodiscard]] bool has(std::string_view extension) const {
    return std::ranges::count(extensions_, extension) != 0;
  }

  /// Whether the device has the feature, which is then enabled. Vulkan 1.2 has some features in a
  /// second place, `gathered`, and they may not be named in both.
  template <typename Features>
  bool enable(const char* extension, VkStructureType type, VkBool32 Features::* feature,
              VkBool32 VkPhysicalDeviceVulkan12Features::* gathered = nullptr) {
    if (std::ranges::none_of(offered_, [&](const auto& each) {
          return each.extensionName == std::string_view(extension);
        })) {
      return false;
    }
    Features offer{type};
    VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &offer};
    device_.instance.get_features2(device_.physical, &all);
    if (offer.*feature == VK_FALSE) {
      return false;
    }
    if (!has(extension)) {
      extensions_.push_back(extension);
    }
    auto* newer = find_link<VkPhysicalDeviceVulkan12Features>(
        info_.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    if (newer != nullptr && gathered != nullptr) {
      newer->*gathered = VK_TRUE;
      return true;
    }
    auto* own = find_link<Features>(info_.pNext, type);
    if (own == nullptr) {
      const Features blank{type, const_cast<void*>(info_.pNext)};
      own = arena_.copy(&blank, 1);
      info_.pNext = own;
    }
    own->*feature = VK_TRUE;
    return true;
  }

  VkDeviceCreateInfo finish() {
    info_.enabledExtensionCount = static_cast<uint32_t>(extensions_.size());
    info_.ppEnabledExtensionNames = arena_.copy(extensions_.data(), extensions_.size());
    return info_;
  }

 private:
  /// A structure that we do not know is of an extension that we hide, so drivers would ignore it.
  void copy_chain() {
    auto* last = reinterpret_cast<VkBaseOutStructure*>(&info_);
    for (const VkBaseOutStructure* link = last->pNext; link != nullptr; link = link->pNext) {
      const size_t bytes = link->sType == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO
                               ? sizeof(VkLayerDeviceCreateInfo)
                               : size_of_structure(link->sType);
      if (bytes != 0) {
        last->pNext = static_cast<VkBaseOutStructure*>(arena_.copy<void>(link, bytes));
        last = last->pNext;
      }
    }
    last->pNext = nullptr;
  }

  VkDeviceCreateInfo info_;
  const Device& device_;
  Arena& arena_;
  std::vector<const char*> extensions_;
  std::vector<VkExtensionProperties> offered_;
  VkPhysicalDeviceFeatures* core_ = nullptr;
};

bool has_version_1_1(const Device& device) {
  return std::min(device.instance.api_version, device.properties.apiVersion) >= VK_API_VERSION_1_1;
}

void enable_counters(DeviceRequest& request, Device& device) {
  if (request.has(VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME)) {
    device.writer.warn("there are no hardware counters: the application reads them itself");
    return;
  }
  device.enabled.counters =
      has_version_1_1(device) &&
      request.enable(VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME,
                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR,
                     &VkPhysicalDevicePerformanceQueryFeaturesKHR::performanceCounterQueryPools) &&
      request.enable(VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME,
                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES,
                     &VkPhysicalDeviceHostQueryResetFeatures::hostQueryReset,
                     &VkPhysicalDeviceVulkan12Features::hostQueryReset);
  if (!device.enabled.counters) {
    device.writer.warn("there are no hardware counters: the device lacks VK_KHR_performance_query");
  }
}

void enable_instruments(DeviceRequest& request, const VkPhysicalDeviceFeatures& offer,
                        Device& device) {
  EnabledFeatures& enabled = device.enabled;
  if (!has_version_1_1(device) || request.has(VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME) ||
      !request.enable(VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME,
                      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
                      &VkPhysicalDeviceBufferDeviceAddressFeatures::bufferDeviceAddress,
                      &VkPhysicalDeviceVulkan12Features::bufferDeviceAddress)) {
    device.writer.warn("no shader is instrumented: that needs VK_KHR_buffer_device_address");
    return;
  }
  request.core().vertexPipelineStoresAndAtomics = offer.vertexPipelineStoresAndAtomics;
  request.core().fragmentStoresAndAtomics = offer.fragmentStoresAndAtomics;
  enabled.storing_stages =
      VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_MESH_BIT_EXT | VK_SHADER_STAGE_TASK_BIT_EXT;
  if (offer.vertexPipelineStoresAndAtomics != 0) {
    enabled.storing_stages |= VK_SHADER_STAGE_ALL_GRAPHICS & ~VK_SHADER_STAGE_FRAGMENT_BIT;
  }
  if (offer.fragmentStoresAndAtomics != 0) {
    enabled.storing_stages |= VK_SHADER_STAGE_FRAGMENT_BIT;
  }
  VkPhysicalDeviceSubgroupProperties waves{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &waves};
  device.instance.get_properties2(device.physical, &all);
  if ((waves.supportedOperations & VK_SUBGROUP_FEATURE_BALLOT_BIT) != 0) {
    enabled.ballot_stages = waves.supportedStages;
  }
  enabled.has_clock = request.enable(VK_KHR_SHADER_CLOCK_EXTENSION_NAME,
                                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR,
                                     &VkPhysicalDeviceShaderClockFeaturesKHR::shaderDeviceClock);
  if (!enabled.has_clock) {
    device.writer.warn("there is no occupancy: the device has no clock for shaders");
  }
}

}  // namespace

VkResult list_usable_extensions(const Instance& instance, VkPhysicalDevice physical,
                                std::vector<VkExtensionProperties>& extensions) {
  uint32_t count = 0;
  VkResult result = instance.list_extensions(physical, nullptr, &count, nullptr);
  extensions.resize(count);
  if (result == VK_SUCCESS) {
    result = instance.list_extensions(physical, nullptr, &count, extensions.data());
    extensions.resize(count);
  }
  std::erase_if(extensions, [](const VkExtensionProperties& each) {
    const std::string_view name = each.extensionName;
    return std::ranges::count(known_extensions(), name) == 0 ||
           name == VK_EXT_SHADER_MODULE_IDENTIFIER_EXTENSION_NAME ||
           name == VK_KHR_PIPELINE_BINARY_EXTENSION_NAME;
  });
  return result;
}

VkDeviceCreateInfo with_our_features(const VkDeviceCreateInfo& info, const Settings& wanted,
                                     Device& device, Arena& arena) {
  DeviceRequest request(info, device, arena);
  VkPhysicalDeviceFeatures offer{};
  device.instance.get_features(device.physical, &offer);
  device.enabled.presents = request.has(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  device.enabled.is_robust = request.core().robustBufferAccess != 0;
  if (wanted.statistics && offer.pipelineStatisticsQuery != 0) {
    request.core().pipelineStatisticsQuery = VK_TRUE;
    device.enabled.statistics = true;
  } else if (wanted.statistics) {
    device.writer.warn("the device has no pipeline statistics");
  }
  if (!wanted.counters.empty()) {
    enable_counters(request, device);
  }
  if (wanted.instruments) {
    enable_instruments(request, offer, device);
  }
  return request.finish();
}

}  // namespace shaderlens::layer
