// The functions that the layer puts in place of a device's, other than the commands.
#pragma once

#include <string_view>
#include <vector>

#include "programs/layer/chain.hpp"

namespace shaderlens::layer {

struct Hook {
  std::string_view name;
  PFN_vkVoidFunction function;
};

/// The cast checks the function's signature.
#define SHADERLENS_HOOK(name, ...)                           \
  Hook {                                                     \
    #name, as_function(static_cast<PFN_##name>(__VA_ARGS__)) \
  }

std::vector<Hook> logging_hooks();
std::vector<Hook> object_hooks();
std::vector<Hook> queue_hooks();
/// None unless inputs are kept.
std::vector<Hook> resource_hooks();

}  // namespace shaderlens::layer
