// Each value gets a summary of where it comes from: the ids and how far they take it, or a field of
// a buffer. Summaries go forwards through copies, conversions, index arithmetic, local variables
// and calls. A pointer has the summary of what it points to. The code is walked twice, so that
// callers see what functions return.
#include "compile/scene/uses.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace shaderlens::live {
namespace {

using spirv::Id;
using spirv::Operation;
using spv::Op;

/// A bit for each axis within a workgroup, and one for each axis of the workgroups.
constexpr uint8_t local_axes = 0b000111;
constexpr uint8_t group_axes = 0b111000;
constexpr double largest_made_up_integer = 8;

/// Of one component.
struct Summary {
  /// The ids that it grows with.
  uint8_t axes = 0;
  bool is_constant = false;
  /// `field` divides the ids.
  bool is_divided = false;
  /// How far the ids take it, or what its field is multiplied by, or its constant value.
  double scale = 0;
  /// What it is a multiple of.
  Field field;
  /// A second factor, if it has no ids.
  Field partner;
  /// The field that it is an offset from, should it turn out to be an address.
  Field base;
  /// Something was added to `base`.
  bool is_moved = false;

  [[nodiscard]] bool has_field() const { return field.structure != 0; }
  [[nodiscard]] bool is_empty() const {
    return axes == 0 && !is_constant && !has_field() && base.structure == 0;
  }
};

using Summaries = std::array<Summary, 4>;

Summary constant_summary(double value) {
  return {.is_constant = true, .scale = value};
}

Summary scaled(Summary value, double factor) {
  if (!(factor > 0) || value.is_empty()) {
    return {};
  }
  value.scale *= factor;
  value.base = {};
  return value;
}

template <typename Key>
void raise_to(std::map<Key, double>& values, const Key& key, double least) {
  double& value = values[key];
  value = std::max(value, least);
}

class UseFinder {
 public:
  UseFinder(const StageFacts& stage, const IdExtents& extents)
      : stage_(stage), declared_(stage.declared), extents_(extents) {}

  Uses run() {
    for (const Id variable : stage_.reached.variables) {
      start_at(variable);
    }
    for (const auto& [variable, contents] : stage_.raw_blocks) {
      std::map<uint64_t, Field>& fields = raw_fields_[variable];
      for (const spirv::NamedPart& part : named_parts(declared_, contents.type)) {
        for (uint32_t index = 0; index < component_count(declared_, part.type); ++index) {
          fields[part.offset + (4ULL * index)] = {part.structure, part.member, index};
        }
      }
    }
    for (size_t walk = 0; walk < std::min<size_t>(stage_.reached.functions.size(), 2); ++walk) {
      for (const std::span<const Operation> function : stage_.reached.functions) {
        function_ = function.front().at(1);
        for (const Operation& operation : function) {
          follow_handles(operation);
          follow_values(operation);
          follow_lengths(operation);
          if (stage_.is_translated) {
            follow_channels(operation);
          }
        }
      }
    }
    return std::move(uses_);
  }

 private:
  void start_at(Id variable) {
    if (static_cast<spv::StorageClass>(declared_[variable].at(2)) ==
        spv::StorageClass::UniformConstant) {
      handles_[variable] = {variable};
    }
    const std::optional<uint32_t> number = declared_.decoration(variable, spv::Decoration::BuiltIn);
    if (!number) {
      return;
    }
    using enum spv::BuiltIn;
    const auto built_in = static_cast<spv::BuiltIn>(*number);
    const std::array<uint32_t, 3>& size = stage_.reflection.workgroup_size;
    Summaries all;
    for (size_t axis = 0; axis < size.size(); ++axis) {
      const auto along = [&](uint8_t axes, uint32_t extent) {
        return Summary{.axes = static_cast<uint8_t>(axes & (0b1001U << axis)),
                       .scale = static_cast<double>(extent)};
      };
      if (built_in == GlobalInvocationId || built_in == LaunchIdKHR ||
          (built_in == FragCoord && axis < 2)) {
        all.at(axis) = along(local_axes | group_axes, extents_.invocations.at(axis));
      } else if (built_in == WorkgroupId) {
        all.at(axis) = along(group_axes, extents_.groups.at(axis));
      } else if (built_in == LocalInvocationId) {
        all.at(axis) = along(local_axes, size.at(axis));
      } else if (built_in == NumWorkgroups || built_in == LaunchSizeKHR) {
        all.at(axis) = constant_summary(extents_.groups.at(axis));
      }
    }
    if (built_in == LocalInvocationIndex) {
      all[0] = {.axes = local_axes, .scale = static_cast<double>(size[0]) * size[1] * size[2]};
    }
    keep(variable, all);
  }

  // Textures and samplers.

  void pass_handles(Id from, Id to) {
    if (const auto found = handles_.find(from); found != handles_.end() && from != to) {
      const std::set<Id>& variables = found->second;
      handles_[to].insert(variables.begin(), variables.end());
    }
  }

  void follow_handles(const Operation& operation) {
    switch (operation.opcode) {
      case Op::OpLoad:
      case Op::OpAccessChain:
      case Op::OpInBoundsAccessChain:
      case Op::OpCopyObject:
      case Op::OpImage:
        pass_handles(operation.at(2), operation.at(1));
        break;
      case Op::OpStore:
        pass_handles(operation.at(1), operation.at(0));
        break;
      case Op::OpSampledImage:
        for (const Id texture : handles_[operation.at(2)]) {
          for (const Id sampler : handles_[operation.at(3)]) {
            uses_.samplings.emplace(texture, sampler);
          }
        }
        pass_handles(operation.at(2), operation.at(1));
        pass_handles(operation.at(3), operation.at(1));
        break;
      case Op::OpImageSampleDrefImplicitLod:
      case Op::OpImageSampleDrefExplicitLod:
      case Op::OpImageSampleProjDrefImplicitLod:
      case Op::OpImageSampleProjDrefExplicitLod:
      case Op::OpImageDrefGather:
        uses_.comparing.merge(std::set(handles_[operation.at(2)]));
        break;
      default:
        break;
    }
  }

  // The channels of texels. Direct3D writes the first one again into those that a type lacks.

  void use_channels(Id image, unsigned count) {
    for (const Id variable : handles_[image]) {
      uses_.channels[variable] = std::max(uses_.channels[variable], count);
    }
  }

  void follow_channels(const Operation& operation) {
    const auto image_of = [&](Id texel) {
      const Operation& read = declared_[texel];
      return read.opcode == Op::OpImageRead || read.opcode == Op::OpImageFetch ? read.at(2) : 0;
    };
    if (operation.opcode == Op::OpCompositeExtract) {
      use_channels(image_of(operation.at(2)), operation.at(3) + 1);
      return;
    }
    for (size_t at = 2; at < operation.operands.size(); ++at) {
      use_channels(image_of(operation.at(at)), 4);
    }
    if (operation.opcode == Op::OpImageWrite) {
      const Operation& texel = declared_[operation.at(2)];
      const bool has_parts = texel.opcode == Op::OpCompositeConstruct && texel.operands.size() == 6;
      unsigned count = 4;
      while (has_parts && count > 1 && texel.at(count + 1) == texel.at(2)) {
        --count;
      }
      use_channels(operation.at(0), count);
    }
  }

  // The lengths of arrays without a size, and the comparisons with them.

  void pass_length(Id from, Id to) {
    if (const auto found = lengths_.find(from); found != lengths_.end()) {
      lengths_.emplace(to, found->second);
    }
  }

  void follow_lengths(const Operation& operation) {
    const Op opcode = operation.opcode;
    if (opcode == Op::OpArrayLength) {
      lengths_[operation.at(1)] = {
          declared_.path_of(operation.at(2)).variable,
          declared_.pointee(operation.at(2)).at(size_t{1} + operation.at(3))};
    } else if (opcode == Op::OpStore) {
      pass_length(operation.at(1), operation.at(0));
    } else if (opcode == Op::OpLoopMerge) {
      awaits_loop_test_ = true;
    } else if (opcode == Op::OpBranchConditional && std::exchange(awaits_loop_test_, false)) {
      if (const auto found = lengths_.find(operation.at(0)); found != lengths_.end()) {
        uses_.walked.insert(found->second);
      }
    } else if (opcode == Op::OpLoad || opcode == Op::OpBitcast ||
               opcode == Op::OpCompositeExtract) {
      pass_length(operation.at(2), operation.at(1));
    } else if (opcode == Op::OpCompositeConstruct ||
               (opcode >= Op::OpINotEqual && opcode <= Op::OpSLessThanEqual)) {
      pass_length(operation.at(2), operation.at(1));
      pass_length(operation.at(3), operation.at(1));
    }
  }

  // Numbers.

  [[nodiscard]] Summary constant_of(Id id) const {
    const Operation& type = declared_[declared_[id].at(0)];
    const std::optional<uint32_t> bits = declared_.constant(id);
    if (bits && type.opcode == Op::OpTypeInt) {
      return constant_summary(std::bit_cast<int32_t>(*bits));
    }
    return bits && type.opcode == Op::OpTypeFloat && type.at(1) == 32
               ? constant_summary(std::bit_cast<float>(*bits))
               : Summary();
  }

  [[nodiscard]] Summaries summaries_of(Id id) const {
    if (const auto found = summaries_.find(id); found != summaries_.end()) {
      return found->second;
    }
    Summaries all;
    const Operation& operation = declared_[id];
    if (operation.opcode == Op::OpConstantComposite ||
        operation.opcode == Op::OpSpecConstantComposite ||
        operation.opcode == Op::OpCompositeConstruct) {
      for (size_t index = 0; index < all.size(); ++index) {
        all.at(index) = constant_of(operation.at(2 + index));
      }
    } else if (declared_.is_constant(id)) {
      all[0] = constant_of(id);
    }
    return all;
  }

  void keep(Id id, const Summaries& all) {
    if (!std::ranges::all_of(all, &Summary::is_empty)) {
      summaries_[id] = all;
    }
  }

  void pass(Id from, Id to) {
    if (const auto found = summaries_.find(from); found != summaries_.end()) {
      keep(to, Summaries(found->second));
    }
  }

  [[nodiscard]] size_t components_of(Id value) const {
    const Operation& type = declared_[declared_[value].at(0)];
    return type.opcode == Op::OpTypeVector ? std::min<size_t>(type.at(2), 4) : 1;
  }

  /// How far the ids take it, with its field at the most that it will hold.
  [[nodiscard]] double extent_of(const Summary& value) const {
    if (value.axes == 0 || !value.has_field()) {
      return value.axes == 0 ? 0 : value.scale;
    }
    const auto known = uses_.sizes.find(value.field);
    return value.scale * (known == uses_.sizes.end() ? largest_made_up_integer : known->second);
  }

  /// Ids along different axes are digits of one number, so the larger stands for the sum.
  Summary sum_of_ids(const Summary& left, const Summary& right) {
    Summary sum{.axes = static_cast<uint8_t>(left.axes | right.axes),
                .scale = std::max(extent_of(left), extent_of(right))};
    if ((left.axes & right.axes) != 0 || (!left.has_field() && !right.has_field())) {
      return sum;
    }
    sum.scale = left.scale * right.scale;
    const auto& [outer, inner] = left.has_field() ? std::tie(left, right) : std::tie(right, left);
    if (inner.has_field()) {
      sum.field = right.field;
    } else {
      raise_to(uses_.sizes, outer.field, inner.scale);
    }
    return sum;
  }

  Summary integer_sum(const Summary& left, const Summary& right) {
    Summary sum;
    if (left.axes != 0 && right.axes != 0) {
      sum = sum_of_ids(left, right);
    } else if (left.axes != 0 || (right.axes == 0 && left.has_field())) {
      sum = left;
    } else if (!right.is_constant) {
      sum = right;
    }
    sum.base = left.base.structure != 0 ? left.base : right.base;
    sum.is_moved = true;
    return sum;
  }

  static Summary float_sum(const Summary& left, const Summary& right) {
    const auto survives = [](const Summary& value, const Summary& other) {
      return !value.is_constant && (other.is_constant || (value.axes != 0 && value.has_field()));
    };
    if (survives(left, right)) {
      return left;
    }
    return survives(right, left) ? right : Summary();
  }

  [[nodiscard]] Summary product_of(Summary left, Summary right, bool is_float) const {
    if (left.is_constant || right.axes != 0) {
      std::swap(left, right);
    }
    if (right.is_constant) {
      return scaled(left, right.scale);
    }
    if (right.axes != 0 || (is_float && (left.has_field() || !right.has_field()))) {
      return {};
    }
    if (left.axes != 0) {
      return {.axes = left.axes,
              .scale = extent_of(left) * (right.has_field() ? right.scale : 1),
              .field = right.field};
    }
    return left.has_field() && right.has_field() ? Summary{.scale = left.scale * right.scale,
                                                           .field = left.field,
                                                           .partner = right.field}
                                                 : Summary();
  }

  Summary combine(Op opcode, const Summary& left, const Summary& right) {
    const double number = right.is_constant ? right.scale : 0;
    switch (opcode) {
      case Op::OpIAdd:
      case Op::OpIAddCarry:
      case Op::OpISub:
      case Op::OpBitwiseOr:
        return integer_sum(left, right);
      case Op::OpFAdd:
      case Op::OpFSub:
        return float_sum(left, right);
      case Op::OpIMul:
        return product_of(left, right, false);
      case Op::OpShiftLeftLogical:
        return scaled(left, right.is_constant ? std::exp2(number) : 0);
      case Op::OpShiftRightLogical:
      case Op::OpShiftRightArithmetic:
        return scaled(left, right.is_constant ? std::exp2(-number) : 0);
      case Op::OpFDiv:
        if (left.axes != 0 && !left.has_field() && right.axes == 0 && right.has_field()) {
          return {.axes = left.axes,
                  .is_divided = true,
                  .scale = left.scale / right.scale,
                  .field = right.field};
        }
        [[fallthrough]];
      case Op::OpUDiv:
      case Op::OpSDiv:
        return scaled(left, number > 0 ? 1 / number : 0);
      default:
        return product_of(left, right, true);
    }
  }

  void compute(const Operation& operation) {
    if (!summaries_.contains(operation.at(2)) && !summaries_.contains(operation.at(3))) {
      return;
    }
    const Summaries left = summaries_of(operation.at(2));
    const Summaries right = summaries_of(operation.at(3));
    Summaries result;
    for (size_t index = 0, count = components_of(operation.at(2)); index < count; ++index) {
      result.at(index) = combine(operation.opcode, left.at(index),
                                 right.at(operation.opcode == Op::OpVectorTimesScalar ? 0 : index));
    }
    keep(operation.at(1), result);
  }

  void note_bound(const Summary& id, const Summary& limit, bool is_sure) {
    if ((id.axes & group_axes) == 0 || limit.axes != 0 || !limit.has_field()) {
      return;
    }
    const double size = std::ceil(extent_of(id) / limit.scale);
    if (limit.partner.structure != 0) {
      raise_to(uses_.likely_sizes, limit.field, std::ceil(std::sqrt(size)));
      raise_to(uses_.likely_sizes, limit.partner, std::ceil(std::sqrt(size)));
    } else {
      raise_to(is_sure ? uses_.sizes : uses_.likely_sizes, limit.field, size);
      if (const unsigned axes = (id.axes & group_axes) >> 3;
          is_sure && size > 0 && std::has_single_bit(axes)) {
        uses_.bounds[limit.field] = {static_cast<size_t>(std::countr_zero(axes)), size};
      }
    }
  }

  void compare(Id first, Id second, bool is_float, bool is_sure) {
    if (!summaries_.contains(first) || !summaries_.contains(second)) {
      return;
    }
    const Summaries left = summaries_of(first);
    const Summaries right = summaries_of(second);
    for (size_t index = 0, count = components_of(first); index < count; ++index) {
      for (const auto& [id, limit] : {std::pair(&left, &right), {&right, &left}}) {
        // A float that a field has scaled is no longer a count.
        if (!is_float || !id->at(index).has_field()) {
          note_bound(id->at(index), limit->at(index), is_sure);
        }
      }
    }
  }

  /// The coordinates of a sample run from 0 to 1.
  void note_coordinates(Id coordinates) {
    for (const Summary& value : summaries_of(coordinates)) {
      if ((value.axes & group_axes) != 0 && value.has_field()) {
        uses_.likely_sizes.emplace(value.field, value.is_divided ? value.scale : 1 / value.scale);
      }
    }
  }

  void note_texels(Id image, Id coordinates) {
    if (const double extent = extent_of(summaries_of(coordinates)[0]); extent > 0) {
      for (const Id variable : handles_[image]) {
        raise_to(uses_.reaches, {variable, 0}, extent);
      }
    }
  }

  void note_reach(Id variable, Id array, double elements) {
    const auto raw = stage_.raw_blocks.find(variable);
    if (raw == stage_.raw_blocks.end()) {
      raise_to(uses_.reaches, {variable, array}, elements);
      return;
    }
    const auto stride_of = [&](Id type) {
      return std::max(declared_.decoration(type, spv::Decoration::ArrayStride).value_or(1), 1U);
    };
    const Id own = declared_[raw->second.type].operands.back();
    raise_to(uses_.reaches, {0, own}, elements * stride_of(array) / stride_of(own));
  }

  void load(const Operation& operation) {
    const spirv::RawPlace place =
        raw_fields_.empty() ? spirv::RawPlace() : place_of(declared_, operation.at(2));
    const auto fields = raw_fields_.find(place.variable);
    if (fields == raw_fields_.end()) {
      pass(operation.at(2), operation.at(1));
      return;
    }
    Summaries all;
    for (size_t index = 0; !place.is_dynamic && index < components_of(operation.at(1)); ++index) {
      if (const auto field = fields->second.find(place.offset + (4 * index));
          field != fields->second.end()) {
        all.at(index) = {.scale = 1, .field = field->second, .base = field->second};
      }
    }
    keep(operation.at(1), all);
  }

  /// Takes the part of a composite or of what a pointer points to.
  void select_part(const Operation& operation, size_t first_index) {
    const bool is_chain = operation.opcode != Op::OpCompositeExtract;
    const Id whole = operation.at(2);
    const Operation* type =
        is_chain ? &declared_.pointee(whole) : &declared_[declared_[whole].at(0)];
    Summaries all = summaries_of(whole);
    for (const uint32_t step : std::span(operation.operands).subspan(first_index)) {
      const uint32_t index = is_chain ? declared_.constant(step).value_or(~0U) : step;
      if (type->opcode == Op::OpTypeVector) {
        all = {index < all.size() ? all.at(index) : Summary()};
      } else if (declared_[whole].opcode == Op::OpIAddCarry) {
        all = index == 0 ? all : Summaries();
      } else if (type->opcode == Op::OpTypeStruct) {
        for (uint32_t component = 0; component < all.size(); ++component) {
          const Field field{type->at(0), index, component};
          all.at(component) = {.scale = 1, .field = field, .base = field};
        }
      } else if (type->opcode == Op::OpTypeRuntimeArray) {
        note_reach(declared_.path_of(whole).variable, type->at(0),
                   extent_of(summaries_of(step)[0]));
      }
      type = &declared_[type->at(type->opcode == Op::OpTypeStruct ? size_t{1} + index : 1)];
    }
    keep(operation.at(1), all);
  }

  void construct(const Operation& operation) {
    const std::span parts = std::span(operation.operands).subspan(2);
    if (declared_[operation.at(0)].opcode != Op::OpTypeVector ||
        std::ranges::none_of(parts, [&](Id part) { return summaries_.contains(part); })) {
      return;
    }
    Summaries all;
    size_t next = 0;
    for (const Id part : parts) {
      const Summaries own = summaries_of(part);
      for (size_t index = 0; index < components_of(part) && next < all.size(); ++index) {
        all.at(next++) = own.at(index);
      }
    }
    keep(operation.at(1), all);
  }

  void shuffle(const Operation& operation) {
    if (!summaries_.contains(operation.at(2)) && !summaries_.contains(operation.at(3))) {
      return;
    }
    const size_t split = components_of(operation.at(2));
    Summaries all;
    for (size_t index = 0; index < components_of(operation.at(1)); ++index) {
      const size_t chosen = operation.at(4 + index);
      const size_t within = chosen < split ? chosen : chosen - split;
      if (within < all.size()) {
        all.at(index) = summaries_of(operation.at(chosen < split ? 2 : 3)).at(within);
      }
    }
    keep(operation.at(1), all);
  }

  void store(Id pointer, Id value) {
    // A variable that starts as a constant is most often a counter.
    if (!summaries_.contains(value)) {
      return;
    }
    const Operation& chain = declared_[pointer];
    if (chain.opcode != Op::OpAccessChain) {
      pass(value, pointer);
    } else if (declared_.pointee(chain.at(2)).opcode == Op::OpTypeVector) {
      if (const uint32_t index = declared_.constant(chain.at(3)).value_or(~0U); index < 4) {
        const Summary part = summaries_of(value)[0];
        summaries_[chain.at(2)].at(index) = part;
      }
    }
  }

  [[nodiscard]] bool points_to_integers(Id pointer_type) const {
    const Operation& type = declared_[declared_[pointer_type].at(2)];
    return (type.opcode == Op::OpTypeVector ? declared_[type.at(1)] : type).opcode == Op::OpTypeInt;
  }

  /// The base is a field, or stands for the type of a pointer that was made an integer.
  void note_address(const Summary& address, Id pointer_type) {
    Id own = address.base.structure;
    if (declared_[own].opcode == Op::OpTypeStruct) {
      Id& known = uses_.addresses.emplace(address.base, pointer_type).first->second;
      // Small integers do no harm when read as floats, but the bits of a float make a huge count.
      if (points_to_integers(pointer_type) && !points_to_integers(known)) {
        if (const auto step = uses_.steps.find(known); step != uses_.steps.end()) {
          raise_to(uses_.steps, pointer_type, step->second);
        }
        known = pointer_type;
      }
      own = known;
    }
    if (address.is_moved) {
      raise_to(uses_.steps, own, extent_of(address));
    }
  }

  void convert(const Operation& operation) {
    const auto found = summaries_.find(operation.at(2));
    if (found == summaries_.end()) {
      return;
    }
    Summaries all = found->second;
    if (declared_[operation.at(0)].opcode == Op::OpTypePointer) {
      note_address(all[0], operation.at(0));
      return;
    }
    // What is widened is the offset, and not the address.
    if (operation.opcode != Op::OpBitcast) {
      std::ranges::for_each(all, [](Summary& each) { each.base = {}; });
    }
    keep(operation.at(1), all);
  }

  void call(const Operation& operation) {
    const Operation* parameter = &declared_[operation.at(2)];
    for (const Id argument : std::span(operation.operands).subspan(3)) {
      // The module's operations lie in a row, and a function's parameters follow it.
      do {
        parameter = std::next(parameter);
      } while (parameter->opcode != Op::OpFunctionParameter);
      pass(argument, parameter->at(1));
      pass_handles(argument, parameter->at(1));
    }
    pass(operation.at(2), operation.at(1));
  }

  void follow_library(const Operation& operation) {
    const uint32_t function = operation.at(3);
    const bool is_clamp = function == GLSLstd450UClamp || function == GLSLstd450SClamp;
    if (is_clamp || function == GLSLstd450UMin || function == GLSLstd450SMin) {
      compare(operation.at(4), operation.at(is_clamp ? 6 : 5), false, false);
      pass(operation.at(4), operation.at(1));
    }
  }

  void follow_values(const Operation& operation) {
    const Op opcode = operation.opcode;
    switch (opcode) {
      case Op::OpLoad:
        load(operation);
        break;
      case Op::OpCopyObject:
      case Op::OpPhi:
        pass(operation.at(2), operation.at(1));
        break;
      case Op::OpStore:
        store(operation.at(0), operation.at(1));
        break;
      case Op::OpReturnValue:
        pass(operation.at(0), function_);
        break;
      case Op::OpFunctionCall:
        call(operation);
        break;
      case Op::OpPtrAccessChain: {
        const Id type = declared_[operation.at(2)].at(0);
        raise_to(uses_.steps, type,
                 extent_of(summaries_of(operation.at(3))[0]) *
                     declared_.decoration(type, spv::Decoration::ArrayStride).value_or(0));
        select_part(operation, 4);
        break;
      }
      case Op::OpAccessChain:
      case Op::OpInBoundsAccessChain:
      case Op::OpCompositeExtract:
        select_part(operation, 3);
        break;
      case Op::OpCompositeConstruct:
        construct(operation);
        break;
      case Op::OpVectorShuffle:
        shuffle(operation);
        break;
      case Op::OpConvertPtrToU:
        keep(operation.at(1), {Summary{.base = {declared_[operation.at(2)].at(0)}}});
        break;
      case Op::OpConvertFToU:
      case Op::OpConvertFToS:
      case Op::OpConvertSToF:
      case Op::OpConvertUToF:
      case Op::OpUConvert:
      case Op::OpSConvert:
      case Op::OpConvertUToPtr:
      case Op::OpBitcast:
        convert(operation);
        break;
      case Op::OpIAdd:
      case Op::OpIAddCarry:
      case Op::OpISub:
      case Op::OpIMul:
      case Op::OpUDiv:
      case Op::OpSDiv:
      case Op::OpBitwiseOr:
      case Op::OpShiftLeftLogical:
      case Op::OpShiftRightLogical:
      case Op::OpShiftRightArithmetic:
      case Op::OpFAdd:
      case Op::OpFSub:
      case Op::OpFMul:
      case Op::OpFDiv:
      case Op::OpVectorTimesScalar:
        compute(operation);
        break;
      case Op::OpExtInst:
        follow_library(operation);
        break;
      case Op::OpImageSampleImplicitLod:
      case Op::OpImageSampleExplicitLod:
      case Op::OpImageGather:
        note_coordinates(operation.at(3));
        break;
      case Op::OpImageFetch:
      case Op::OpImageRead:
        note_texels(operation.at(2), operation.at(3));
        break;
      case Op::OpImageWrite:
        note_texels(operation.at(0), operation.at(1));
        break;
      default:
        if (opcode >= Op::OpUGreaterThan && opcode <= Op::OpSLessThanEqual) {
          compare(operation.at(2), operation.at(3), false, true);
        } else if (opcode >= Op::OpFOrdLessThan && opcode <= Op::OpFUnordGreaterThanEqual) {
          compare(operation.at(2), operation.at(3), true, false);
        }
    }
  }

  const StageFacts& stage_;
  const spirv::Declarations& declared_;
  IdExtents extents_;
  Id function_ = 0;
  /// Only those that say anything. A function has that of what it returns.
  std::unordered_map<Id, Summaries> summaries_;
  /// The variables that a texture or sampler may come from.
  std::unordered_map<Id, std::set<Id>> handles_;
  std::unordered_map<Id, std::pair<Id, Id>> lengths_;
  /// By the variable of a raw block, and a word's offset in it.
  std::map<Id, std::map<uint64_t, Field>> raw_fields_;
  bool awaits_loop_test_ = false;
  Uses uses_;
};

}  // namespace

Uses find_uses(const StageFacts& stage, const IdExtents& extents) {
  return UseFinder(stage, extents).run();
}

}  // namespace shaderlens::live
