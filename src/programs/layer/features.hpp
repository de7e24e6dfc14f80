// Adds the extensions and features that measuring needs to those that the application asks for.
#pragma once

#include "programs/layer/device.hpp"

namespace shaderlens::layer {

/// Without those that the layer hides: extensions newer than it, whose commands it could not log,
/// and those that make pipelines without SPIR-V.
VkResult list_usable_extensions(const Instance& instance, VkPhysicalDevice physical,
                                std::vector<VkExtensionProperties>& extensions);

/// A copy of `info` in `arena`. Sets the device's enabled features, and warns of what it lacks.
VkDeviceCreateInfo with_our_features(const VkDeviceCreateInfo& info, const Settings& wanted,
                                     Device& device, Arena& arena);

}  // namespace shaderlens::layer
