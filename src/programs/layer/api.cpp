#include "programs/layer/api.hpp"

#include "programs/layer/command_log.hpp"
#include "vulkan.inc"

namespace shaderlens::layer {

VkBaseOutStructure* own_chain(Arena& arena, const void* chain) {
  if (chain == nullptr) {
    return nullptr;
  }
  const size_t bytes = size_of_structure(static_cast<const VkBaseInStructure*>(chain)->sType);
  if (bytes == 0) {
    arena.is_whole = false;
    return nullptr;
  }
  auto* link = static_cast<VkBaseOutStructure*>(arena.copy(chain, bytes));
  own_link(arena, *link);
  return link;
}

Json describe_chain(const void* chain) {
  Json links;
  for (const auto* link = static_cast<const VkBaseInStructure*>(chain); link != nullptr;
       link = link->pNext) {
    if (Json described = describe_link(*link); !described.is_null()) {
      described.erase("pNext");
      links.push_back(std::move(described));
    }
  }
  return links;
}

void put(Json& object, const char* name, Json value) {
  if (!value.is_null()) {
    object[name] = std::move(value);
  }
}

}  // namespace shaderlens::layer
