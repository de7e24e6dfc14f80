// Sampling, reading and writing images. Coordinates become floats in texels of the first level.
#include <algorithm>
#include <bit>

#include "analysis/sampling/translation.hpp"

namespace shaderlens::sampling {

namespace {

using spv::Op;

/// What one operation does with an image.
struct ImageUse {
  AccessKind kind = AccessKind::Sample;
  /// The index of the operand that holds the mask of the further ones.
  size_t mask_at = 4;
  bool is_implicit = false;
  bool projects = false;
  bool compares = false;
};

std::optional<ImageUse> use_of(Op opcode) {
  using enum AccessKind;
  switch (opcode) {
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageSparseSampleImplicitLod:
      return ImageUse{Sample, 4, true};
    case Op::OpImageSampleExplicitLod:
    case Op::OpImageSparseSampleExplicitLod:
      return ImageUse{Sample, 4};
    case Op::OpImageSampleDrefImplicitLod:
    case Op::OpImageSparseSampleDrefImplicitLod:
      return ImageUse{Sample, 5, true, false, true};
    case Op::OpImageSampleDrefExplicitLod:
    case Op::OpImageSparseSampleDrefExplicitLod:
      return ImageUse{Sample, 5, false, false, true};
    case Op::OpImageSampleProjImplicitLod:
      return ImageUse{Sample, 4, true, true};
    case Op::OpImageSampleProjExplicitLod:
      return ImageUse{Sample, 4, false, true};
    case Op::OpImageSampleProjDrefImplicitLod:
      return ImageUse{Sample, 5, true, true, true};
    case Op::OpImageSampleProjDrefExplicitLod:
      return ImageUse{Sample, 5, false, true, true};
    case Op::OpImageGather:
    case Op::OpImageSparseGather:
      return ImageUse{Gather, 5};
    case Op::OpImageDrefGather:
    case Op::OpImageSparseDrefGather:
      return ImageUse{Gather, 5, false, false, true};
    case Op::OpImageFetch:
    case Op::OpImageSparseFetch:
    case Op::OpImageRead:
    case Op::OpImageSparseRead:
      return ImageUse{Load, 4};
    case Op::OpImageWrite:
      return ImageUse{Store, 3};
    default:
      return std::nullopt;
  }
}

class ImageAccess {
 public:
  ImageAccess(Translation& state, const Value& image)
      : state_(state), code_(state.code), reference_(image.reference) {
    const spirv::Operation* type = &state.declared[image.type];
    type = type->opcode == Op::OpTypePointer ? &state.declared[type->at(2)] : type;
    type = type->opcode == Op::OpTypeSampledImage ? &state.declared[type->at(1)] : type;
    dimension_ = static_cast<spv::Dim>(type->at(2));
    is_layered_ = type->at(4) != 0;
    resource_ = reference_.home == Home::Descriptor ? reference_.object : state.contents.unknown();
    extent_ = state.contents[resource_].image.extent;
    if (dimension_ == spv::Dim::Buffer) {
      const auto bytes = static_cast<double>(state.contents[resource_].buffer.size);
      extent_[0] =
          static_cast<uint32_t>(std::min(bytes / state.contents.texel_bytes(resource_), 4e9));
    }
  }

  [[nodiscard]] size_t axes() const {
    if (dimension_ == spv::Dim::Dim1D || dimension_ == spv::Dim::Buffer) {
      return 1;
    }
    return dimension_ == spv::Dim::Dim3D ? 3 : 2;
  }

  Slots size(Slot level) {
    Slots result;
    for (size_t axis = 0; axis < axes(); ++axis) {
      const Slot halved =
          code_.apply(Code::ShiftRight, code_.seeded(extent_.at(axis), on_workload), level);
      result.push_back(code_.apply(Code::MaxUnsigned, halved, code_.word(1)));
    }
    result.push_back(code_.seeded(state_.contents[resource_].image.layers, on_workload));
    return result;
  }

  Slot levels() { return code_.seeded(state_.contents[resource_].image.levels, on_workload); }

  Slot samples() { return code_.seeded(state_.contents[resource_].image.samples, on_workload); }

  /// For atomics, it lies in rows like a buffer.
  Reference texel_pointer(const spirv::Operation& operation) {
    const Slots& place = state_.scalars(operation, 3);
    Slot index = 0;
    for (size_t axis = std::min(place.size(), extent_.size()); axis-- > 0;) {
      index = code_.apply(
          Code::Add, code_.apply(Code::Multiply, index, code_.word(extent_.at(axis))), place[axis]);
    }
    return {.home = Home::Buffer,
            .position = {state_.declared[operation.at(0)].at(2), Packing::Bytes,
                         Contents::address_of(resource_)},
            .moving = code_.apply(Code::Multiply, index, code_.word(4), 64),
            .object = resource_};
  }

  void perform(const spirv::Operation& operation, const ImageUse& use) {
    const bool is_store = use.kind == AccessKind::Store;
    const Slots& coordinates = state_.scalars(operation, is_store ? 1 : 3);
    const bool is_filtered = use.kind == AccessKind::Sample || use.kind == AccessKind::Gather;
    place_ = reals_of(code_, {0, 0, 0});
    level_ = {&code_, 0};
    if (is_filtered) {
      place_sample(reals_of(code_, coordinates), use.projects);
    } else {
      place_texel(dimension_ == spv::Dim::SubpassData ? pixel_of_lane(state_) : coordinates);
    }
    read_further_operands(operation, use.mask_at, is_filtered);
    Site site{.sample = {.space = dimension_ == spv::Dim::Buffer ? MemorySpace::TexelBuffer
                                                                 : MemorySpace::Image,
                         .kind = use.kind,
                         .bytes = state_.contents.texel_bytes(resource_)},
              .image = resource_,
              .has_implicit_level = use.is_implicit};
    const Index index = state_.touch(
        std::move(site),
        {place_[0].slot, place_[1].slot, place_[2].slot, level_.slot, reference_.descriptor});
    if (is_store) {
      code_.output(state_.scalars(operation, 2));
      return;
    }
    // A sparse access gives a code before its texel.
    const spirv::Operation& type = state_.declared[operation.at(0)];
    const bool is_sparse = type.opcode == Op::OpTypeStruct;
    Slots result = read(operation, use, is_sparse ? type.at(2) : operation.at(0));
    for (const Slot slot : result) {
      state_.program.sites[index].parts.push_back({slot});
    }
    result.insert(result.begin(), is_sparse ? 1 : 0, Slot{0});
    state_.define(operation, result);
  }

 private:
  [[nodiscard]] Real in_texels(Real coordinate, size_t axis) const {
    return coordinate * static_cast<float>(extent_.at(axis));
  }

  void place_on_cube(const Reals& direction) {
    const Real x = magnitude(direction.at(0));
    const Real y = magnitude(direction.at(1));
    const Real z = magnitude(direction.at(2));
    const auto by_face = [&](Real along_x, Real along_y, Real along_z) {
      return by_edge(x.with(Code::FloatMax, y.slot), z, along_z, by_edge(x, y, along_y, along_x));
    };
    const Real major = by_face(direction[0], direction[1], direction[2]);
    const Real scale = x.number(0.5) / magnitude(major);
    place_ = {in_texels((by_face(direction[2], direction[0], direction[0]) * scale) + 0.5F, 0),
              in_texels((by_face(direction[1], direction[2], direction[1]) * scale) + 0.5F, 1),
              by_face(x.number(0), x.number(2), x.number(4)) +
                  by_edge(major, x.number(0), x.number(1), x.number(0))};
  }

  void place_sample(const Reals& coordinates, bool projects) {
    if (dimension_ == spv::Dim::Cube) {
      place_on_cube(coordinates);
      return;
    }
    for (size_t axis = 0; axis < axes(); ++axis) {
      place_[axis] = in_texels(
          projects ? coordinates.at(axis) / coordinates.at(axes()) : coordinates.at(axis), axis);
    }
    place_[2] = is_layered_ ? coordinates.at(axes()) + 0.5F : place_[2];
  }

  void place_texel(const Slots& coordinates) {
    const size_t count = std::min(coordinates.size(),
                                  axes() + (is_layered_ || dimension_ == spv::Dim::Cube ? 1 : 0));
    for (size_t axis = 0; axis < count; ++axis) {
      place_[axis < axes() ? axis : 2].slot = code_.apply(Code::FromSigned, coordinates[axis]);
    }
  }

  [[nodiscard]] Real squared_slope(const Reals& gradient) const {
    Reals slope;
    for (size_t axis = 0; axis < axes(); ++axis) {
      slope.push_back(in_texels(gradient.at(axis), axis));
    }
    return dot(slope, slope);
  }

  void read_further_operands(const spirv::Operation& operation, size_t at, bool is_filtered) {
    using enum spv::ImageOperandsMask;
    const uint32_t mask = operation.at(at++);
    const auto has = [&](spv::ImageOperandsMask which) {
      return (mask & static_cast<uint32_t>(which)) != 0;
    };
    if (has(Bias) || has(Lod)) {
      level_.slot = state_.scalar(operation, at++);
      level_ = is_filtered ? level_ : level_.with(Code::FromSigned);
    }
    if (has(Grad)) {
      const Real along_x = squared_slope(state_.reals(operation, at++));
      level_ = along_x.with(Code::FloatMax, squared_slope(state_.reals(operation, at++)).slot)
                   .with(Code::Log2) *
               0.5F;
    }
    for (size_t axis = 0; axis < axes(); ++axis) {
      if (has(ConstOffset) || has(Offset)) {
        place_[axis] = place_[axis] +
                       Real{&code_, state_.scalars(operation, at).at(axis)}.with(Code::FromSigned);
      }
      if (!is_filtered && level_.slot != 0) {
        place_[axis] = place_[axis] * level_.with(Code::Exp2);
      }
    }
  }

  Slots read(const spirv::Operation& operation, const ImageUse& use, spirv::Id type) {
    const bool gathers = use.kind == AccessKind::Gather;
    const bool is_float = state_.layouts.scalar_of(type).is_float;
    Slots result(state_.layouts.size_of(type, Packing::Scalars));
    // A recorded texture is not named among the made-up inputs.
    const BoundInput& input = state_.contents[resource_];
    for (size_t index = 0; index < result.size(); ++index) {
      Reals place = place_;
      auto channel = static_cast<uint8_t>(index);
      if (gathers) {
        place[0] = place[0] + (index == 1 || index == 2 ? 0.5F : -0.5F);
        place[1] = place[1] + (index < 2 ? 0.5F : -0.5F);
        channel = static_cast<uint8_t>(
            use.compares ? 0 : state_.declared.constant(operation.at(4)).value_or(0));
      }
      const TexelRead what{static_cast<uint16_t>(resource_), static_cast<uint8_t>(channel % 4),
                           is_float};
      const Real texel{
          &code_,
          code_.marked(code_.compute({.code = Code::ReadTexel,
                                      .operands = {place[0].slot, place[1].slot, place[2].slot},
                                      .detail = std::bit_cast<uint32_t>(what)}),
                       on_data, input.table == no_index ? input.name : "")};
      result[index] = use.compares ? by_edge(texel, state_.reals(operation, 4).at(0),
                                             texel.number(0), texel.number(1))
                                         .slot
                                   : texel.slot;
    }
    return result;
  }

  Translation& state_;
  Emitter& code_;
  Reference reference_;
  spv::Dim dimension_;
  bool is_layered_;
  Index resource_;
  std::array<uint32_t, 3> extent_{};
  Reals place_;
  Real level_;
};

}  // namespace

bool translate_image(Translation& state, const spirv::Operation& operation) {
  if (const std::optional<ImageUse> use = use_of(operation.opcode)) {
    ImageAccess(state, state.value(operation, use->kind == AccessKind::Store ? 0 : 2))
        .perform(operation, *use);
    return true;
  }
  const auto image = [&] { return ImageAccess(state, state.value(operation, 2)); };
  switch (operation.opcode) {
    case Op::OpImageQuerySize:
      state.define(operation, image().size(0));
      return true;
    case Op::OpImageQuerySizeLod:
      state.define(operation, image().size(state.scalar(operation, 3)));
      return true;
    case Op::OpImageQueryLevels:
      state.define(operation, {image().levels()});
      return true;
    case Op::OpImageQuerySamples:
      state.define(operation, {image().samples()});
      return true;
    case Op::OpImageSparseTexelsResident:
      state.define(operation, {state.code.seeded(1, on_data)});
      return true;
    case Op::OpImageTexelPointer:
      state.define(operation, {}, image().texel_pointer(operation));
      return true;
    default:
      return false;
  }
}

}  // namespace shaderlens::sampling
