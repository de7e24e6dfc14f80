// What an entry point needs from the pipeline around it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

class Declarations;

enum class Number : uint8_t { Float, Signed, Unsigned };

struct VectorType {
  Number number = Number::Float;
  unsigned bits = 32;
  unsigned components = 1;

  auto operator<=>(const VectorType&) const = default;
};

/// One scalar or vector of an input or output. Arrays, matrices and structures have several.
struct Slot {
  unsigned location = 0;
  unsigned component = 0;
  VectorType type;
};

struct Varying {
  Id variable = 0;
  std::string name;
  /// The HLSL semantic, in capitals and with its index; empty for other languages.
  std::string semantic;
  std::vector<Slot> slots;
  bool flat = false;
  /// The second source of dual-source blending.
  bool second_source = false;
  /// Whether any code refers to it.
  bool used = false;
  /// There is one value for a whole patch, or for each primitive of a mesh.
  bool per_patch = false;
  bool per_primitive = false;
  /// If it is an array with an element for each vertex or primitive, its length. The slots are
  /// those of one element.
  unsigned elements = 0;
};

struct Resource {
  Id variable = 0;
  std::string name;
  unsigned set = 0;
  unsigned binding = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  /// 0 for an array without a size.
  unsigned count = 1;
  /// For a subpass input.
  unsigned attachment = 0;
  Number texel = Number::Float;
  /// For a storage buffer.
  bool read_only = false;
  /// For a uniform buffer, up to the end of its last member.
  unsigned bytes = 0;
};

struct Reflection {
  std::vector<Varying> inputs;
  std::vector<Varying> outputs;
  std::vector<Resource> resources;
  unsigned push_constant_bytes = 0;
  /// The least that its shared variables can take.
  uint64_t shared_bytes = 0;
  std::array<uint32_t, 3> workgroup_size{1, 1, 1};
  /// The built-in variables that code refers to.
  std::set<spv::BuiltIn> built_ins;
  /// Of those, the inputs and the outputs. Each has its length, if one vertex has an array of it.
  std::map<spv::BuiltIn, unsigned> built_in_inputs;
  std::map<spv::BuiltIn, unsigned> built_in_outputs;
  std::set<spv::Capability> capabilities;
  /// Each with its first value, or 0.
  std::map<spv::ExecutionMode, uint32_t> modes;
  /// The least that what a task shader hands to its mesh shaders can take.
  uint64_t task_payload_bytes = 0;
  /// Whether it interpolates anywhere but at the pixel's centre, or reads a multisampled input.
  bool uses_samples = false;
};

/// Needs a module that has no violation. Leaves out resources that the entry point never uses.
Reflection reflect(const Module& module, const EntryPoint& entry);

/// The same for a caller that has the declarations, and knows which variables are used.
Reflection reflect(const Module& module, const EntryPoint& entry, const Declarations& declared,
                   const std::set<Id>& used);

/// Changes the value of a decoration that `target` has.
void redecorate(Module& module, Id target, spv::Decoration decoration, uint32_t value);

}  // namespace shaderlens::spirv
