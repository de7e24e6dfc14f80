// A signature is written as its result and then its parameters:
//
//   T        the type that all the parameters with a T or a * have in common
//   t, T3    its scalar, and a vector of three of that
//   uint*    its shape, of that scalar
//   first    the type of the first argument
//   _        any type; the argument stays as it is
//   &        before a parameter that is written
//   element, gathered, coordinate, gradient, offset, texel    those of the method's object
#include "compile/hlsl/built_ins.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>

namespace shaderlens::hlsl {
namespace {

/// What the common type is made into.
enum class Domain : uint8_t {
  Any,
  /// A boolean becomes an integer.
  Numbers,
  Floats,
  /// Vulkan has these functions only for floats of 32 bits.
  Singles,
  /// At least 32 bits, since it is the bits that count.
  Bits,
};

struct Family {
  std::string_view signature;
  Domain domain;
  std::string_view names;
};

constexpr std::array intrinsic_families = std::to_array<Family>(
    {{"T T", Domain::Floats,
      "acos asin atan ceil cos cosh degrees exp exp2 floor frac log log10 log2 normalize radians "
      "rcp round rsqrt saturate sin sinh sqrt tan tanh trunc"},
     {"T T", Domain::Singles, "ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine fwidth"},
     {"T T T", Domain::Floats, "atan2 fmod ldexp pow reflect step"},
     {"T T T T", Domain::Floats, "faceforward fma lerp smoothstep"},
     {"T T", Domain::Numbers,
      "abs WaveActiveSum WaveActiveProduct WaveActiveMin WaveActiveMax WaveActiveBitAnd "
      "WaveActiveBitOr WaveActiveBitXor WavePrefixSum WavePrefixProduct"},
     {"T T T", Domain::Numbers, "max min"},
     {"T T T T", Domain::Numbers, "clamp mad"},
     {"T T", Domain::Any,
      "WaveReadLaneFirst QuadReadAcrossX QuadReadAcrossY QuadReadAcrossDiagonal"},
     {"T T uint", Domain::Any, "WaveReadLaneAt QuadReadLaneAt"},
     {"T T uint4", Domain::Numbers,
      "WaveMultiPrefixSum WaveMultiPrefixProduct WaveMultiPrefixBitAnd WaveMultiPrefixBitOr "
      "WaveMultiPrefixBitXor"},
     {"first _", Domain::Any, "NonUniformResourceIndex EvaluateAttributeCentroid"},
     {"first _ uint", Domain::Any, "EvaluateAttributeAtSample GetAttributeAtVertex"},
     {"first _ int2", Domain::Any, "EvaluateAttributeSnapped"},
     {"t T", Domain::Floats, "length determinant"},
     {"t T T", Domain::Floats, "distance"},
     {"t T T", Domain::Numbers, "dot"},
     {"T3 T3 T3", Domain::Floats, "cross"},
     {"T4 T4 T4", Domain::Floats, "dst"},
     {"T T T t", Domain::Floats, "refract"},
     {"T T &T", Domain::Floats, "modf"},
     {"T T &int*", Domain::Floats, "frexp"},
     {"void T &T &T", Domain::Floats, "sincos"},
     {"void T", Domain::Floats, "clip"},
     {"int* T", Domain::Numbers, "sign"},
     {"bool* T", Domain::Floats, "isnan isinf isfinite"},
     {"bool bool*", Domain::Any, "any all"},
     {"bool* bool* bool*", Domain::Any, "and or"},
     {"T bool* T T", Domain::Any, "select"},
     {"bool* T", Domain::Any, "WaveActiveAllEqual"},
     {"float* T", Domain::Bits, "asfloat"},
     {"int* T", Domain::Bits, "asint"},
     {"uint* T", Domain::Bits, "asuint"},
     {"float16_t* T", Domain::Any, "asfloat16"},
     {"int16_t* T", Domain::Any, "asint16"},
     {"uint16_t* T", Domain::Any, "asuint16"},
     {"double* uint* uint*", Domain::Any, "asdouble"},
     {"uint* float*", Domain::Any, "f32tof16"},
     {"float* uint*", Domain::Any, "f16tof32"},
     {"uint* T", Domain::Bits, "countbits firstbithigh firstbitlow"},
     {"T T", Domain::Bits, "reversebits"},
     {"float4 float float float", Domain::Any, "lit"},
     {"int4 float4", Domain::Any, "D3DCOLORtoUBYTE4"},
     {"void _ first &first", Domain::Any,
      "InterlockedAdd InterlockedMin InterlockedMax InterlockedAnd InterlockedOr InterlockedXor "
      "InterlockedExchange"},
     {"void _ first first &first", Domain::Any,
      "InterlockedCompareStore InterlockedCompareExchange InterlockedCompareStoreFloatBitwise "
      "InterlockedCompareExchangeFloatBitwise"},
     {"bool bool", Domain::Any, "WaveActiveAnyTrue WaveActiveAllTrue QuadAny QuadAll"},
     {"uint bool", Domain::Any, "WaveActiveCountBits WavePrefixCountBits WaveMultiPrefixCountBits"},
     {"uint4 bool", Domain::Any, "WaveActiveBallot"},
     {"uint4", Domain::Any, "WaveMatch msad4 unpack_u8u32"},
     {"bool", Domain::Any, "WaveIsFirstLane IsHelperLane CheckAccessFullyMapped ReportHit"},
     {"uint", Domain::Any,
      "WaveGetLaneIndex WaveGetLaneCount PrimitiveIndex InstanceID InstanceIndex GeometryIndex "
      "HitKind RayFlags GetRenderTargetSampleCount dot4add_u8packed"},
     {"uint3", Domain::Any, "DispatchRaysIndex DispatchRaysDimensions"},
     {"float", Domain::Any, "RayTMin RayTCurrent dot2add"},
     {"float3", Domain::Any, "WorldRayOrigin WorldRayDirection ObjectRayOrigin ObjectRayDirection"},
     {"float3x4", Domain::Any, "ObjectToWorld WorldToObject ObjectToWorld3x4 WorldToObject3x4"},
     {"float4x3", Domain::Any, "ObjectToWorld4x3 WorldToObject4x3"},
     {"void uint uint uint", Domain::Any, "SetMeshOutputCounts DispatchMesh"},
     {"void", Domain::Any,
      "AllMemoryBarrier AllMemoryBarrierWithGroupSync DeviceMemoryBarrier GroupMemoryBarrier "
      "DeviceMemoryBarrierWithGroupSync GroupMemoryBarrierWithGroupSync TraceRay CallShader "
      "IgnoreHit AcceptHitAndEndSearch printf abort"},
     {"_", Domain::Any,
      "mul transpose AddUint64 Barrier GetRenderTargetSamplePosition GetGroupWaveIndex "
      "GetGroupWaveCount GetRemainingRecursionLevels dot4add_i8packed unpack_s8s16 unpack_u8u16 "
      "unpack_s8s32 pack_s8 pack_u8 pack_clamp_s8 pack_clamp_u8 ProcessIsolineTessFactors "
      "Process2DQuadTessFactorsAvg Process2DQuadTessFactorsMax Process2DQuadTessFactorsMin "
      "ProcessQuadTessFactorsAvg ProcessQuadTessFactorsMax ProcessQuadTessFactorsMin "
      "ProcessTriTessFactorsAvg ProcessTriTessFactorsMax ProcessTriTessFactorsMin"}});

constexpr std::array method_families = std::to_array<Family>(
    {{"element _ coordinate offset float", Domain::Any, "Sample"},
     {"element _ coordinate float offset", Domain::Any, "SampleLevel SampleBias"},
     {"element _ coordinate gradient gradient offset", Domain::Any, "SampleGrad"},
     {"float _ coordinate float offset", Domain::Any, "SampleCmp SampleCmpLevelZero"},
     {"float _ coordinate float float offset", Domain::Any, "SampleCmpLevel SampleCmpBias"},
     {"float _ coordinate float gradient gradient offset", Domain::Any, "SampleCmpGrad"},
     {"gathered _ coordinate offset offset offset offset", Domain::Any,
      "Gather GatherRed GatherGreen GatherBlue GatherAlpha"},
     {"gathered _ coordinate float offset offset offset offset", Domain::Any,
      "GatherCmp GatherCmpRed GatherCmpGreen GatherCmpBlue GatherCmpAlpha"},
     {"float _ gradient", Domain::Any, "CalculateLevelOfDetail CalculateLevelOfDetailUnclamped"},
     {"element texel", Domain::Any, "Load"},
     {"element", Domain::Any, "Consume SubpassLoad"},
     {"void element", Domain::Any, "Append"},
     {"uint2 uint", Domain::Any, "Load2"},
     {"uint3 uint", Domain::Any, "Load3"},
     {"uint4 uint", Domain::Any, "Load4"},
     {"void uint", Domain::Any,
      "Store InterlockedAdd InterlockedMin InterlockedMax InterlockedAnd InterlockedOr "
      "InterlockedXor InterlockedExchange InterlockedCompareStore InterlockedCompareExchange "
      "InterlockedAdd64 InterlockedMin64 InterlockedMax64 InterlockedAnd64 InterlockedOr64 "
      "InterlockedXor64 InterlockedExchange64 InterlockedCompareStore64 InterlockedExchangeFloat "
      "InterlockedCompareExchange64 InterlockedCompareStoreFloatBitwise "
      "InterlockedCompareExchangeFloatBitwise"},
     {"void uint uint2", Domain::Any, "Store2"},
     {"void uint uint3", Domain::Any, "Store3"},
     {"void uint uint4", Domain::Any, "Store4"},
     {"void", Domain::Any,
      "GetDimensions RestartStrip TraceRayInline Abort CommitNonOpaqueTriangleHit "
      "CommitProceduralPrimitiveHit WriteSamplerFeedback WriteSamplerFeedbackBias "
      "WriteSamplerFeedbackGrad WriteSamplerFeedbackLevel"},
     {"bool", Domain::Any,
      "Proceed CandidateProceduralPrimitiveNonOpaque CandidateTriangleFrontFace "
      "CommittedTriangleFrontFace"},
     {"uint", Domain::Any,
      "IncrementCounter DecrementCounter CommittedStatus CandidateType RayFlags "
      "CandidateInstanceIndex CandidateInstanceID CandidateGeometryIndex CandidatePrimitiveIndex "
      "CommittedInstanceIndex CommittedInstanceID CommittedGeometryIndex CommittedPrimitiveIndex "
      "CandidateInstanceContributionToHitGroupIndex CommittedInstanceContributionToHitGroupIndex"},
     {"float", Domain::Any, "RayTMin CandidateTriangleRayT CommittedRayT"},
     {"float2", Domain::Any,
      "GetSamplePosition CandidateTriangleBarycentrics CommittedTriangleBarycentrics"},
     {"float3", Domain::Any,
      "WorldRayOrigin WorldRayDirection CandidateObjectRayOrigin CandidateObjectRayDirection "
      "CommittedObjectRayOrigin CommittedObjectRayDirection"},
     {"float3x4", Domain::Any,
      "CandidateObjectToWorld3x4 CandidateWorldToObject3x4 CommittedObjectToWorld3x4 "
      "CommittedWorldToObject3x4"},
     {"float4x3", Domain::Any,
      "CandidateObjectToWorld4x3 CandidateWorldToObject4x3 CommittedObjectToWorld4x3 "
      "CommittedWorldToObject4x3"}});

std::vector<std::string_view> listed(std::string_view text) {
  std::vector<std::string_view> items;
  for (const auto item : std::views::split(text, ' ')) {
    items.emplace_back(item.begin(), item.end());
  }
  return items;
}

using Index = std::unordered_map<std::string_view, const Family*>;

Index by_name(std::span<const Family> families) {
  Index index;
  for (const Family& family : families) {
    for (const std::string_view name : listed(family.names)) {
      index[name] = &family;
    }
  }
  return index;
}

const Index& intrinsics() {
  static const Index index = by_name(intrinsic_families);
  return index;
}

/// The name of a texture or buffer without what says that it can be written.
std::string_view read_only_name(std::string_view name) {
  for (const std::string_view start : {"RW", "RasterizerOrdered", "Append", "Consume"}) {
    if (name.starts_with(start)) {
      return name.substr(start.size());
    }
  }
  return name;
}

struct Extent {
  /// Without and with the layer of an array. Both are 0 for what is no texture.
  int axes = 0;
  int coordinates = 0;
};

Extent extent_of(std::string_view name) {
  static const std::unordered_map<std::string_view, Extent> extents = {
      {"Texture1D", {1, 1}},   {"Texture1DArray", {1, 2}},   {"Texture2D", {2, 2}},
      {"Texture2DMS", {2, 2}}, {"Texture2DArray", {2, 3}},   {"Texture2DMSArray", {2, 3}},
      {"Texture3D", {3, 3}},   {"TextureCubeArray", {3, 4}}, {"TextureCube", {3, 3}}};
  const auto found = extents.find(read_only_name(name));
  return found == extents.end() ? Extent() : found->second;
}

Type vector_of(Scalar scalar, int count) {
  return count == 0 ? Type() : number_type(scalar, count == 1 ? 0 : count);
}

Type type_of_object(std::string_view code, const Type& object) {
  const Extent extent = extent_of(object.name);
  Type element = object.arguments.empty() ? Type() : object.arguments[0];
  if (code == "element") {
    return element;
  }
  if (code == "gathered") {
    return element.is_number() ? element.shaped(0, 4) : Type();
  }
  if (code == "coordinate" || code == "gradient") {
    return vector_of(Scalar::Float, code == "gradient" ? extent.axes : extent.coordinates);
  }
  if (code == "offset") {
    return object.name.starts_with("TextureCube") ? Type() : vector_of(Scalar::Int, extent.axes);
  }
  const bool has_levels =
      object.name.starts_with("Texture") && !object.name.starts_with("Texture2DMS");
  return vector_of(Scalar::Int, std::max(extent.coordinates, 1) + (has_levels ? 1 : 0));
}

Scalar within(Domain domain, Scalar scalar) {
  if (domain == Domain::Singles) {
    return scalar == Scalar::MinFloat ? scalar : Scalar::Float;
  }
  if (domain == Domain::Floats && !is_floating(scalar)) {
    return scalar == Scalar::LiteralInt ? Scalar::LiteralFloat : Scalar::Float;
  }
  if (domain == Domain::Bits && is_minimum_precision(scalar)) {
    return at_full_precision(scalar);
  }
  return domain != Domain::Any && scalar == Scalar::Bool ? Scalar::Int : scalar;
}

/// It is unknown if one of the arguments is. Nothing if they do not go together.
std::optional<Type> common_argument(const Family& family, std::span<const std::string_view> codes,
                                    std::span<const Type> arguments) {
  std::optional<Type> common = number_type(Scalar::Bool);
  for (size_t at = 0; at < std::min(codes.size(), arguments.size()) && common; ++at) {
    const bool gives_shape = codes[at].ends_with('*') && codes[at][0] != '&';
    if (codes[at][0] != 'T' && !gives_shape) {
      continue;
    }
    if (!arguments[at].is_number()) {
      return Type();
    }
    const Type own = gives_shape ? arguments[at].of(Scalar::Bool) : arguments[at];
    const Scalar so_far = common->scalar;
    common = common_type(*common, own);
    if (common && (so_far == Scalar::Bool || own.scalar == Scalar::Bool)) {
      common->scalar = std::max(so_far, own.scalar);
    }
  }
  if (common) {
    common = common->of(within(family.domain, common->scalar));
    common->is_stored = family.domain == Domain::Singles;
  }
  return common;
}

Type type_of_code(std::string_view code, const Type& common, std::span<const Type> arguments,
                  const Type& object) {
  if (code == "_" || code == "void") {
    return {.kind = code == "_" ? Type::Kind::Unknown : Type::Kind::Void};
  }
  if (code == "first") {
    return arguments.empty() ? Type() : arguments[0];
  }
  if (code == "T" || code == "t" || code == "T3" || code == "T4") {
    if (code == "T" || !common.is_number()) {
      return common;
    }
    return common.shaped(0, code == "t" ? 0 : code[1] - '0');
  }
  const bool has_shape = code.ends_with('*');
  const std::optional<Type> named =
      number_type_named(code.substr(0, code.size() - (has_shape ? 1 : 0)), Widths::Wide);
  if (named && has_shape) {
    return common.is_number() ? common.of(named->scalar) : Type();
  }
  return named ? *named : type_of_object(code, object);
}

std::optional<Signature> apply(const Family& family, std::span<const Type> arguments,
                               const Type& object) {
  const std::vector<std::string_view> all = listed(family.signature);
  const std::span codes = std::span(all).subspan(1);
  const std::optional<Type> common = common_argument(family, codes, arguments);
  if (!common) {
    return std::nullopt;
  }
  Signature signature{type_of_code(all[0], *common, arguments, object)};
  for (const std::string_view code : codes) {
    const bool is_written = code[0] == '&';
    signature.parameters.push_back(
        {type_of_code(code.substr(is_written ? 1 : 0), *common, arguments, object), is_written});
  }
  return signature;
}

/// The side that the two share is cut down to the shorter.
Signature product_signature(const Type& left, const Type& right) {
  const Scalar scalar = within(
      Domain::Numbers, common_type(left.shaped(0, 0), right.shaped(0, 0)).value_or(left).scalar);
  const auto shape = [&](int rows, int columns) {
    return number_type(scalar).shaped(rows, columns);
  };
  if (left.columns == 0 || right.columns == 0) {
    return {(left.columns == 0 ? right : left).of(scalar), {{left.of(scalar)}, {right.of(scalar)}}};
  }
  const int shared = std::min(left.columns, right.is_matrix() ? right.rows : right.columns);
  const Type first = shape(left.rows, shared);
  if (!right.is_matrix()) {
    return {shape(0, left.rows), {{first}, {shape(0, shared)}}};
  }
  return {shape(left.rows, right.columns), {{first}, {shape(shared, right.columns)}}};
}

/// Slang wants all that it writes to be of one type.
Signature dimensions_signature(std::span<const Type> arguments) {
  Signature signature{{.kind = Type::Kind::Void}};
  const bool is_mixed = std::ranges::any_of(arguments, [&](const Type& type) {
    return !type.is_number() || (type.scalar != Scalar::Float && type.scalar != Scalar::Uint) ||
           type.scalar != arguments.back().scalar;
  });
  for (const Type& argument : arguments) {
    // A level comes first, is only read, and is mostly an integer.
    const bool may_be_level = &argument == arguments.data() && arguments.size() > 2;
    const bool stays = !is_mixed || (may_be_level && !is_floating(argument.scalar));
    signature.parameters.push_back({stays ? Type() : number_type(Scalar::Uint), !stays});
  }
  return signature;
}

}  // namespace

bool is_intrinsic(std::string_view name) {
  return intrinsics().contains(name);
}

std::optional<Signature> intrinsic_signature(std::string_view name,
                                             std::span<const Type> arguments) {
  const bool are_numbers = std::ranges::all_of(arguments, &Type::is_number);
  if (name == "mul" && arguments.size() == 2 && are_numbers) {
    return product_signature(arguments[0], arguments[1]);
  }
  if (name == "transpose" && arguments.size() == 1 && are_numbers && arguments[0].is_matrix()) {
    return Signature{arguments[0].shaped(arguments[0].columns, arguments[0].rows)};
  }
  const Family& family = *intrinsics().at(name);
  std::optional<Signature> signature = apply(family, arguments, {});
  // The other signatures list only the arguments that are to be converted.
  const bool is_exact = family.signature.find('T') != std::string_view::npos && name != "asuint";
  if ((name == "mul" && arguments.size() != 2) ||
      (signature && is_exact && signature->parameters.size() != arguments.size())) {
    return std::nullopt;
  }
  if (signature && name.starts_with("firstbit") && are_numbers && !arguments.empty() &&
      arguments[0].scalar == Scalar::Int) {
    signature->result.scalar = Scalar::Int;
  }
  return signature;
}

std::optional<Signature> method_signature(const Type& object, std::string_view name,
                                          std::span<const Type> arguments, const Type& chosen) {
  static const Index methods = by_name(method_families);
  const auto found = methods.find(name);
  if (found == methods.end()) {
    return std::nullopt;
  }
  if (name == "GetDimensions") {
    return dimensions_signature(arguments);
  }
  const Type address = number_type(Scalar::Uint);
  if (object.name.ends_with("ByteAddressBuffer") && name == "Load") {
    return Signature{chosen.kind == Type::Kind::Unknown ? address : chosen, {{address}}};
  }
  if (name == "Store" && arguments.size() == 2) {
    Type data = chosen.kind == Type::Kind::Unknown ? arguments[1] : chosen;
    data.is_stored = true;
    return Signature{{.kind = Type::Kind::Void}, {{address}, {data}}};
  }
  return apply(*found->second, arguments, object);
}

Signature subscript_signature(const Type& object) {
  const Type index = vector_of(Scalar::Uint, extent_of(object.name).coordinates);
  return {type_of_object("element", object), {{index}}};
}

bool is_object_name(std::string_view name) {
  static const std::vector<std::string_view> others = listed(
      "SamplerState SamplerComparisonState RaytracingAccelerationStructure RayQuery InputPatch "
      "OutputPatch PointStream LineStream TriangleStream SubpassInput SubpassInputMS");
  return holds_stored_data(name) || std::ranges::count(others, name) != 0;
}

bool holds_stored_data(std::string_view name) {
  const std::string_view plain = read_only_name(name);
  return has_default_element(name) || plain == "StructuredBuffer" || plain == "ByteAddressBuffer" ||
         name == "ConstantBuffer" || name == "TextureBuffer";
}

bool has_default_element(std::string_view name) {
  return extent_of(name).axes != 0 || read_only_name(name) == "Buffer" ||
         name.starts_with("SubpassInput");
}

bool is_other_built_in(std::string_view name) {
  static const std::vector<std::string_view> starts = listed(
      "RAY_FLAG_ RAYQUERY_FLAG_ COMMITTED_ CANDIDATE_ HIT_KIND_ SAMPLER_FEEDBACK_ FeedbackTexture "
      "ResourceDescriptorHeap SamplerDescriptorHeap int8_t4_packed uint8_t4_packed "
      "DispatchNodeInputRecord RWDispatchNodeInputRecord GroupNodeInputRecords NodeOutput "
      "ThreadNodeInputRecord ThreadNodeOutputRecords GroupNodeOutputRecords EmptyNode");
  return name == "vk" || name == "dx" ||
         std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

}  // namespace shaderlens::hlsl
