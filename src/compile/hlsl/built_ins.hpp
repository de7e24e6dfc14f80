// The types that HLSL's own functions, objects and methods take and give.
#pragma once

#include <span>

#include "compile/hlsl/types.hpp"

namespace shaderlens::hlsl {

/// What a call of a built-in function comes to, given the types of its arguments.
struct Signature {
  struct Slot {
    /// Unknown if the argument is to stay as it is.
    Type type;
    bool is_written = false;
  };

  Type result;
  /// There may be fewer or more than arguments.
  std::vector<Slot> parameters;
};

bool is_intrinsic(std::string_view name);

/// Needs a name that is one. Nothing if the arguments do not go together.
std::optional<Signature> intrinsic_signature(std::string_view name,
                                             std::span<const Type> arguments);

/// Nothing if no object has such a method. `chosen` is what `Load<T>` names.
std::optional<Signature> method_signature(const Type& object, std::string_view name,
                                          std::span<const Type> arguments, const Type& chosen);

/// The signature of `object[index]`.
Signature subscript_signature(const Type& object);

/// Such as `Texture2D` or `SamplerState`.
bool is_object_name(std::string_view name);

/// Whether its argument describes data in a buffer or texture.
bool holds_stored_data(std::string_view name);

/// Whether `Texture2D` is short for `Texture2D<float4>`, and so on.
bool has_default_element(std::string_view name);

/// It is one of DXC's names that we know no more about, such as a constant of ray tracing.
bool is_other_built_in(std::string_view name);

}  // namespace shaderlens::hlsl
