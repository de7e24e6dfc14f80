// What generate.py makes of Vulkan's registry, and what its code is built on.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string_view>

#include "programs/layer/arena.hpp"
#include "programs/layer/chain.hpp"

namespace shaderlens::layer {
using Json = nlohmann::ordered_json;
}

#include "vulkan.hpp"

namespace shaderlens::layer {

/// A command with a copy of its arguments.
struct Call {
  Command command{};
  void* arguments = nullptr;

  template <typename Arguments>
  [[nodiscard]] Arguments& as() const {
    return *static_cast<Arguments*>(arguments);
  }
};

struct FunctionName {
  const char* spelling;
  /// The same for all the spellings of one function.
  const char* name;
  /// Of its place in Functions.
  size_t offset;
  /// Only commands have one.
  PFN_vkVoidFunction taping_hook;
};

std::span<const FunctionName> function_names();
std::span<const char* const> known_extensions();
std::string_view name_of(Command command);
void replay(const Functions& next, VkCommandBuffer handle, const Call& call);

/// 0 for a type that is not known.
size_t size_of_structure(VkStructureType type);

// own() makes a structure point only to copies in the arena.

void own_link(Arena& arena, VkBaseOutStructure& link);
VkBaseOutStructure* own_chain(Arena& arena, const void* chain);

template <typename Element>
Element* own_array(Arena& arena, const Element* elements, size_t count) {
  Element* copies = arena.copy(elements, count);
  for (size_t index = 0; copies != nullptr && index < count; ++index) {
    own(arena, copies[index]);
  }
  return copies;
}

// describe() gives JSON with Vulkan's names for the members, and numbers for handles.

template <typename Scalar>
  requires std::is_scalar_v<Scalar>
Json describe(Scalar value) {
  if constexpr (std::is_same_v<Scalar, const char*>) {
    return value == nullptr ? Json() : Json(value);
  } else if constexpr (std::is_pointer_v<Scalar>) {
    return reinterpret_cast<uint64_t>(value);
  } else {
    return value;
  }
}

template <typename Element>
Json describe_array(const Element* elements, size_t count) {
  using Unit = std::conditional_t<std::is_void_v<Element>, uint8_t, Element>;
  Json array;
  for (size_t index = 0; elements != nullptr && index < count; ++index) {
    array.push_back(describe(static_cast<const Unit*>(elements)[index]));
  }
  return array;
}

/// Null for a structure that bears neither on a shader's code nor on a replay.
Json describe_link(const VkBaseInStructure& link);
Json describe_chain(const void* chain);

/// The whole numbers that a draw or dispatch takes.
Json describe_arguments(const Call& call);

/// All the arguments of a command that binds, sets, draws or copies. Others have none.
Json describe_command(const Call& call);

/// Leaves out a null value.
void put(Json& object, const char* name, Json value);

}  // namespace shaderlens::layer
