#include "compile/spirv/reflection.hpp"

#include <algorithm>
#include <cctype>
#include <limits>

#include "base/text.hpp"
#include "compile/spirv/declarations.hpp"
#include "shaderlens/diagnostic.hpp"

// Types nest only as deep as the validator allows.
// NOLINTBEGIN(misc-no-recursion)
namespace shaderlens::spirv {
namespace {

using spv::Decoration;
using spv::Op;
using spv::StorageClass;

/// Far more than any GPU has, and few enough to list.
constexpr size_t slot_limit = 1024;

std::string normal_semantic(const std::string& written) {
  const std::string semantic = upper_case(written);
  const bool has_index =
      semantic.empty() || std::isdigit(static_cast<unsigned char>(semantic.back())) != 0;
  return has_index ? semantic : semantic + "0";
}

/// Sizes stop here, far above any device's limit, so that no product or sum of them wraps round.
constexpr uint64_t largest_size = uint64_t{1} << 46;

uint64_t capped_product(uint64_t count, uint64_t size) {
  return size != 0 && count > largest_size / size ? largest_size : count * size;
}

uint32_t narrowed(uint64_t size) {
  return static_cast<uint32_t>(std::min<uint64_t>(size, std::numeric_limits<int32_t>::max()));
}

class Reflector {
 public:
  Reflector(const Module& module, const EntryPoint& entry, const Declarations& declared,
            const std::set<Id>& used)
      : module_(module), declared_(declared), entry_(entry), used_(used) {}

  Reflection run() {
    for (const Operation* variable : declared_.variables()) {
      const Id id = variable->at(1);
      const Id type = declared_[variable->at(0)].at(2);
      const auto storage = static_cast<StorageClass>(variable->at(2));
      if (storage == StorageClass::Input || storage == StorageClass::Output) {
        add_varying(id, type, storage == StorageClass::Input);
      } else if (storage == StorageClass::TaskPayloadWorkgroupEXT && used_.contains(id)) {
        result_.task_payload_bytes = packed_size_of(type);
      } else if (storage == StorageClass::PushConstant && used_.contains(id)) {
        result_.push_constant_bytes = narrowed(size_of(type, 0, false));
      } else if (storage == StorageClass::Workgroup && used_.contains(id)) {
        // Blocks of shared memory have a layout, and all start at its beginning.
        result_.shared_bytes = has(type, Decoration::Block)
                                   ? std::max(result_.shared_bytes, size_of(type, 0, false))
                                   : result_.shared_bytes + packed_size_of(type);
      } else if (declared_.decoration(id, Decoration::Binding) && used_.contains(id)) {
        add_resource(id, type, storage);
      }
    }
    read_modes();
    check_private_arrays();
    return std::move(result_);
  }

 private:
  /// A constant that is marked as the workgroup size overrides the execution mode, and comes after
  /// it.
  void read_modes() {
    const auto side = [&](Id id) {
      const uint32_t size = declared_.constant(id).value_or(0);
      if (size == 0) {
        throw Error(Status::InputFailed,
                    "with these specialisation constants, the workgroup has no threads");
      }
      return size;
    };
    for (const Operation& operation : module_.operations) {
      const auto mode = static_cast<spv::ExecutionMode>(operation.at(1));
      const bool is_ours = operation.at(0) == entry_.function;
      const bool is_composite = operation.opcode == Op::OpConstantComposite ||
                                operation.opcode == Op::OpSpecConstantComposite;
      if (operation.opcode == Op::OpExecutionMode && is_ours) {
        result_.modes[mode] = operation.at(2);
      }
      if (operation.opcode == Op::OpExecutionMode && is_ours &&
          mode == spv::ExecutionMode::LocalSize) {
        result_.workgroup_size = {operation.at(2), operation.at(3), operation.at(4)};
      } else if ((operation.opcode == Op::OpExecutionModeId && is_ours &&
                  mode == spv::ExecutionMode::LocalSizeId) ||
                 (is_composite && has(operation.at(1), Decoration::BuiltIn))) {
        result_.workgroup_size = {side(operation.at(2)), side(operation.at(3)),
                                  side(operation.at(4))};
      }
    }
  }

  uint64_t packed_size_of(Id type_id) {
    if (const auto known = packed_sizes_.find(type_id); known != packed_sizes_.end()) {
      return known->second;
    }
    const Operation& type = declared_[type_id];
    uint64_t size = 0;
    if (type.opcode == Op::OpTypeStruct) {
      for (const Id member : std::span(type.operands).subspan(1)) {
        size += packed_size_of(member);
      }
    } else if (type.opcode == Op::OpTypeArray) {
      size = capped_product(declared_.length_of(type_id), packed_size_of(type.at(1)));
    } else if (type.opcode == Op::OpTypeMatrix) {
      size = type.at(2) * packed_size_of(type.at(1));
    } else {
      size = size_of(type_id, 0, false);
    }
    return packed_sizes_[type_id] = std::min(size, largest_size);
  }

  /// The validator does not see lengths that are computed, and a driver trusts them.
  void check_private_arrays() {
    for (const Id id : used_) {
      if (declared_.is_private(id)) {
        packed_size_of(declared_.pointee(id).at(0));
      }
    }
  }

  [[nodiscard]] bool has(Id id, Decoration which, std::optional<uint32_t> member = {}) const {
    return declared_.decoration(id, which, member).has_value();
  }

  [[nodiscard]] VectorType vector_type(Id id) const {
    const bool is_vector = declared_[id].opcode == Op::OpTypeVector;
    const Operation& scalar = declared_[is_vector ? declared_[id].at(1) : id];
    const Number integer = scalar.at(2) != 0 ? Number::Signed : Number::Unsigned;
    return {.number = scalar.opcode == Op::OpTypeFloat ? Number::Float : integer,
            // Drivers keep a truth value in a word.
            .bits = scalar.opcode == Op::OpTypeBool ? 32 : scalar.at(1),
            .components = is_vector ? declared_[id].at(2) : 1};
  }

  /// Adds the slots of a value at `place`, and moves `place` past them.
  void flatten(Id type_id, Slot& place, Varying& varying) {
    const Operation& type = declared_[type_id];
    if (varying.slots.size() > slot_limit) {
      throw Error(Status::InputFailed,
                  "`" + varying.name + "` is too large to pass between stages");
    }
    if (type.opcode == Op::OpTypeArray || type.opcode == Op::OpTypeMatrix) {
      const uint32_t count =
          type.opcode == Op::OpTypeArray ? declared_.length_of(type_id) : type.at(2);
      for (uint32_t index = 0; index < count; ++index) {
        flatten(type.at(1), place, varying);
      }
    } else if (type.opcode == Op::OpTypeStruct) {
      for (uint32_t member = 0; member + 1 < type.operands.size(); ++member) {
        read_qualifiers(type_id, member, place, varying);
        flatten(type.at(member + 1), place, varying);
      }
    } else {
      place.type = vector_type(type_id);
      varying.slots.push_back(place);
      place.location += place.type.bits == 64 && place.type.components > 2 ? 2 : 1;
    }
  }

  void read_qualifiers(Id id, std::optional<uint32_t> member, Slot& place, Varying& varying) {
    place.location =
        declared_.decoration(id, Decoration::Location, member).value_or(place.location);
    place.component = declared_.decoration(id, Decoration::Component, member).value_or(0);
    varying.flat |= has(id, Decoration::Flat, member);
    result_.uses_samples |=
        has(id, Decoration::Sample, member) || has(id, Decoration::Centroid, member);
  }

  void use_built_in(uint32_t built_in, Id type, bool is_input) {
    result_.built_ins.insert(static_cast<spv::BuiltIn>(built_in));
    (is_input ? result_.built_in_inputs : result_.built_in_outputs)
        .emplace(static_cast<spv::BuiltIn>(built_in),
                 declared_[type].opcode == Op::OpTypeArray ? declared_.length_of(type) : 0);
  }

  /// A block has its qualifiers on its members.
  [[nodiscard]] bool is_qualified(Id id, Id type, Decoration which) const {
    const Id element = declared_[type].opcode == Op::OpTypeArray ? declared_[type].at(1) : type;
    return has(id, which) || has(element, which, 0);
  }

  [[nodiscard]] bool has_elements(Id id, Id type, bool is_input) const {
    const Stage stage = entry_.stage;
    const bool is_arrayed = is_input
                                ? stage == Stage::Hull || stage == Stage::Domain ||
                                      stage == Stage::Geometry || has(id, Decoration::PerVertexKHR)
                                : stage == Stage::Hull || stage == Stage::Mesh;
    return is_arrayed && declared_[type].opcode == Op::OpTypeArray &&
           !is_qualified(id, type, Decoration::Patch);
  }

  void add_varying(Id id, Id whole_type, bool is_input) {
    if (std::ranges::count(entry_.interface, id) == 0) {
      return;
    }
    const bool is_arrayed = has_elements(id, whole_type, is_input);
    const Id type = is_arrayed ? declared_[whole_type].at(1) : whole_type;
    if (const auto built_in = declared_.decoration(id, Decoration::BuiltIn)) {
      if (used_.contains(id)) {
        use_built_in(*built_in, type, is_input);
      }
      return;
    }
    if (has(type, Decoration::BuiltIn, 0)) {
      add_used_members(id, type, is_arrayed, is_input);
      return;
    }
    Varying varying{.variable = id,
                    .name = name_of(id, type),
                    .semantic = normal_semantic(declared_.semantic(id)),
                    .second_source = declared_.decoration(id, Decoration::Index) == 1U,
                    .used = used_.contains(id),
                    .per_patch = is_qualified(id, whole_type, Decoration::Patch),
                    .per_primitive = is_qualified(id, whole_type, Decoration::PerPrimitiveEXT),
                    .elements = is_arrayed ? declared_.length_of(whole_type) : 0};
    for (const std::string prefix : {"in.var.", "out.var."}) {
      if (varying.name.starts_with(prefix)) {
        varying.name.erase(0, prefix.size());
        varying.semantic = normal_semantic(varying.name);
      }
    }
    Slot place;
    read_qualifiers(id, std::nullopt, place, varying);
    flatten(type, place, varying);
    if (!varying.slots.empty()) {
      (is_input ? result_.inputs : result_.outputs).push_back(std::move(varying));
    }
  }

  /// For a block of built-in variables, which declares them all whether used or not.
  void add_used_members(Id block, Id type, bool is_arrayed, bool is_input) {
    for (const Operation& operation : module_.operations) {
      if (operation.opcode != Op::OpAccessChain || operation.at(2) != block) {
        continue;
      }
      const uint32_t member = declared_.constant(operation.at(is_arrayed ? 4 : 3)).value_or(0);
      if (const auto built_in = declared_.decoration(type, Decoration::BuiltIn, member)) {
        use_built_in(*built_in, declared_[type].at(member + 1), is_input);
      }
    }
  }

  /// A block goes by the name of its type.
  [[nodiscard]] std::string name_of(Id id, Id type) const {
    const bool is_block = has(type, Decoration::Block) && !has(id, Decoration::Binding);
    const std::string name = is_block ? "" : declared_.name(id);
    return name.empty() ? declared_.name(type) : name;
  }

  [[nodiscard]] uint64_t size_of(Id type_id, uint64_t matrix_stride, bool row_major) const {
    const Operation& type = declared_[type_id];
    uint64_t size = 0;
    switch (type.opcode) {
      case Op::OpTypeStruct:
        for (uint32_t member = 0; member + 1 < type.operands.size(); ++member) {
          const auto value = [&](Decoration which) {
            return declared_.decoration(type_id, which, member).value_or(0);
          };
          size = std::max(size, value(Decoration::Offset) +
                                    size_of(type.at(member + 1), value(Decoration::MatrixStride),
                                            has(type_id, Decoration::RowMajor, member)));
        }
        return size;
      case Op::OpTypeArray:
        return capped_product(declared_.length_of(type_id),
                              declared_.decoration(type_id, Decoration::ArrayStride).value_or(0));
      case Op::OpTypeMatrix:
        return matrix_stride * (row_major ? vector_type(type.at(1)).components : type.at(2));
      case Op::OpTypePointer:
        return sizeof(uint64_t);
      default:
        return uint64_t{vector_type(type_id).bits} / 8 * vector_type(type_id).components;
    }
  }

  static VkDescriptorType image_descriptor(const Operation& image) {
    const auto dimension = static_cast<spv::Dim>(image.at(2));
    const bool is_storage = image.at(6) == 2;
    if (dimension == spv::Dim::SubpassData) {
      return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    }
    if (dimension == spv::Dim::Buffer) {
      return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                        : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    }
    return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  }

  [[nodiscard]] VkDescriptorType descriptor_type(Id type_id, StorageClass storage) const {
    const Operation& type = declared_[type_id];
    switch (type.opcode) {
      case Op::OpTypeSampler:
        return VK_DESCRIPTOR_TYPE_SAMPLER;
      case Op::OpTypeImage:
        return image_descriptor(type);
      case Op::OpTypeSampledImage:
        return image_descriptor(declared_[type.at(1)]) == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                   ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                   : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
      case Op::OpTypeAccelerationStructureKHR:
        return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
      default:
        return storage == StorageClass::StorageBuffer || has(type_id, Decoration::BufferBlock)
                   ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                   : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    }
  }

  void add_resource(Id id, Id type, StorageClass storage) {
    const auto value = [&](Decoration which) {
      return declared_.decoration(id, which).value_or(0);
    };
    Resource resource{.variable = id,
                      .set = value(Decoration::DescriptorSet),
                      .binding = value(Decoration::Binding),
                      .attachment = value(Decoration::InputAttachmentIndex)};
    for (; declared_[type].opcode == Op::OpTypeArray ||
           declared_[type].opcode == Op::OpTypeRuntimeArray;
         type = declared_[type].at(1)) {
      const bool has_length = declared_[type].opcode == Op::OpTypeArray;
      resource.count =
          narrowed(capped_product(resource.count, has_length ? declared_.length_of(type) : 0));
    }
    resource.name = name_of(id, type);
    resource.type = descriptor_type(type, storage);
    resource.read_only = is_qualified(id, type, Decoration::NonWritable);
    if (resource.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) {
      resource.bytes = narrowed(size_of(type, 0, false));
    }
    if (resource.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
      resource.texel = vector_type(declared_[type].at(1)).number;
      result_.uses_samples |= declared_[type].at(5) != 0;
    }
    result_.resources.push_back(std::move(resource));
  }

  const Module& module_;
  const Declarations& declared_;
  const EntryPoint& entry_;
  const std::set<Id>& used_;
  std::map<Id, uint64_t> packed_sizes_;
  Reflection result_;
};

}  // namespace

Reflection reflect(const Module& module, const EntryPoint& entry) {
  return reflect(module, entry, Declarations(module), ids_used_from(module, entry.function));
}

Reflection reflect(const Module& module, const EntryPoint& entry, const Declarations& declared,
                   const std::set<Id>& used) {
  Reflection reflection = Reflector(module, entry, declared, used).run();
  const std::vector<spv::Capability> capabilities = capabilities_of(module);
  reflection.capabilities.insert(capabilities.begin(), capabilities.end());
  reflection.uses_samples |=
      reflection.capabilities.contains(spv::Capability::InterpolationFunction);
  return reflection;
}

void redecorate(Module& module, Id target, Decoration decoration, uint32_t value) {
  for (Operation& operation : module.operations) {
    if (operation.decorates(decoration) && operation.at(0) == target) {
      operation.operands.at(2) = value;
    }
  }
}

}  // namespace shaderlens::spirv
// NOLINTEND(misc-no-recursion)
