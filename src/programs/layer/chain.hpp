// Chains of Vulkan structures, and the chain of layers.
#pragma once

#include <vulkan/vk_layer.h>

namespace shaderlens::layer {

/// Null if there is none. Only a chain of our own may be written to.
template <typename Wanted>
Wanted* find_link(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) {
    link = link->pNext;
  }
  return reinterpret_cast<Wanted*>(const_cast<VkBaseInStructure*>(link));
}

/// Takes all structures of a type out of the chain that follows `head`.
inline void remove_links(void* head, VkStructureType type) {
  for (auto* link = static_cast<VkBaseOutStructure*>(head); link->pNext != nullptr;) {
    if (link->pNext->sType == type) {
      link->pNext = link->pNext->pNext;
    } else {
      link = link->pNext;
    }
  }
}

/// One of the loader's own structures, which all have one type.
template <typename Info>
Info& find_loader_link(const void* chain, VkStructureType type, VkLayerFunction function) {
  auto* info = find_link<Info>(chain, type);
  while (info->function != function) {
    info = find_link<Info>(info->pNext, type);
  }
  return *info;
}

/// Gives the way to the next layer, and moves the chain on for it.
template <typename Info>
auto& take_next_layer(const void* chain, VkStructureType type) {
  Info& info = find_loader_link<Info>(chain, type, VK_LAYER_LINK_INFO);
  auto& next = *info.u.pLayerInfo;
  info.u.pLayerInfo = next.pNext;
  return next;
}

template <typename Function>
PFN_vkVoidFunction as_function(Function* function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

}  // namespace shaderlens::layer
