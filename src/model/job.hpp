// What the library asks of a worker process, and what it gets back.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <map>
#include <string>
#include <vector>

#include "shaderlens/result.hpp"

namespace shaderlens {

VkShaderStageFlagBits vulkan_stage(Stage stage);

struct StageCode {
  VkShaderStageFlagBits stage = VK_SHADER_STAGE_VERTEX_BIT;
  std::string entry;
  std::vector<uint32_t> spirv;
};

struct Sampler {
  VkFilter magnify = VK_FILTER_LINEAR;
  VkFilter minify = VK_FILTER_LINEAR;
  VkSamplerMipmapMode between_levels = VK_SAMPLER_MIPMAP_MODE_LINEAR;
  std::array<VkSamplerAddressMode, 3> address{};
  float level_bias = 0;
  /// 0 for none.
  float anisotropy = 0;
  bool compares = false;
  VkCompareOp comparison = VK_COMPARE_OP_LESS_OR_EQUAL;
  float first_level = 0;
  float last_level = VK_LOD_CLAMP_NONE;
  VkBorderColor border = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE;
  VkSamplerReductionMode reduction = VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
  bool is_unnormalised = false;
};

struct Descriptor {
  uint32_t set = 0;
  uint32_t binding = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  uint32_t count = 1;
  VkShaderStageFlags stages = 0;
  /// None, or `count` of them.
  std::vector<Sampler> immutable_samplers;
};

/// Whether a shader can write through it.
constexpr bool is_storage_type(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
         type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

struct VertexAttribute {
  uint32_t location = 0;
  VkFormat format = VK_FORMAT_UNDEFINED;
  uint32_t offset = 0;
  uint32_t buffer = 0;
};

/// State that decides what a draw writes, and that only a replayed one has.
struct DrawState {
  bool restarts_primitives = false;
  /// A bit for each vertex buffer whose stride is 0.
  uint64_t still_buffers = 0;
  bool discards = false;
  bool clamps_depth = false;
  VkPolygonMode polygons = VK_POLYGON_MODE_FILL;
  VkCullModeFlags culling = VK_CULL_MODE_NONE;
  VkFrontFace front = VK_FRONT_FACE_COUNTER_CLOCKWISE;
  float line_width = 1;
  bool has_bias = false;
  /// The constant factor, the clamp and the slope factor.
  std::array<float, 3> bias{};
  bool tests_bounds = false;
  std::array<float, 2> bounds{};
  bool tests_stencil = false;
  /// For front faces, and for back faces.
  std::array<VkStencilOpState, 2> stencil{};
  bool shades_samples = false;
  float least_shaded = 0;
  uint32_t sample_mask = ~0U;
  bool alpha_to_one = false;
  bool has_logic = false;
  VkLogicOp logic = VK_LOGIC_OP_COPY;
  std::array<float, 4> blend_constants{};
  uint32_t viewports = 1;
  /// 0 for the first `views`.
  uint32_t view_mask = 0;
  /// Its attachments are then in the general layout, since the shaders may read them too.
  bool is_replayed = false;
};

/// Everything besides the shaders that a driver takes into account.
struct PipelineState {
  std::vector<Descriptor> descriptors;
  uint32_t push_constant_bytes = 0;
  /// Resources come from a descriptor heap, so there is no layout.
  bool descriptor_heap = false;
  std::vector<VertexAttribute> attributes;
  std::vector<VertexBuffer> vertex_buffers;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  uint32_t patch_points = 0;
  /// By location. An undefined format is a gap.
  std::vector<VkFormat> render_targets;
  /// One for each render target.
  std::vector<VkPipelineColorBlendAttachmentState> blends;
  /// By input attachment index, likewise.
  std::vector<VkFormat> subpass_inputs;
  bool inputs_from_earlier_subpass = true;
  bool fragment_density_map = false;
  VkFormat depth_format = VK_FORMAT_UNDEFINED;
  bool alpha_to_coverage = false;
  bool robust_access = false;
  uint32_t samples = 1;
  /// 0 without multiview.
  uint32_t views = 0;
  /// 0 leaves it to the driver.
  uint32_t wave_size = 0;
  /// For the stages that have one of their own.
  std::map<VkShaderStageFlags, uint32_t> stage_wave_sizes;
  /// These three count if there is a depth buffer.
  bool tests_depth = true;
  bool writes_depth = true;
  VkCompareOp depth_comparison = VK_COMPARE_OP_LESS;
  DrawState draw;
  /// The sets and bindings stand for Direct3D's spaces, tables and registers, which have no limits.
  /// A device that cannot have those numbers gives them others.
  bool may_renumber = false;

  [[nodiscard]] uint32_t wave_size_of(VkShaderStageFlags stage) const;
};

/// What to hold against the device's limits. A driver trusts its caller to have done that.
struct Demands {
  std::array<uint32_t, 3> workgroup_size{1, 1, 1};
  uint64_t shared_bytes = 0;
  /// One past the highest location between the stages.
  uint32_t varying_locations = 0;
};

/// Kinds of pipeline that need extensions. A device gets only those of its kind, since enabling one
/// can change the code of other pipelines.
enum class DeviceKind : uint8_t { Plain, Mesh, Rays };

/// With no stages, the worker only opens the device.
struct Job {
  std::vector<StageCode> stages;
  PipelineState state;
  Demands demands;
  bool keep_intermediates = false;

  [[nodiscard]] DeviceKind device_kind() const;
};

/// The job must have that stage.
const StageCode& code_of(const Job& job, Stage stage);

struct Executable {
  std::string name;
  VkShaderStageFlags stages = 0;
  std::vector<Statistic> statistics;
  /// The two parts of what the exporter wrote, as JSON.
  std::string listing;
  std::string resources;
  std::vector<Intermediate> intermediates;
  uint32_t wave_size = 0;
};

struct Outcome {
  Status status = Status::Done;
  Cause cause = Cause::Other;
  std::string message;
  /// The driver's version and the device's name, as they report them.
  std::string driver;
  std::string device;
  std::vector<Executable> executables;
  /// How many sets the device has, if the job had more, so that some had to share one; else 0.
  uint32_t exceeded_sets = 0;
  /// What the device has in place of the job's depth format, if it lacks that.
  VkFormat other_depth_format = VK_FORMAT_UNDEFINED;
};

/// The exit status of a worker whose driver lacks a SPIR-V capability. The last line of its
/// standard error is the capability's name.
constexpr int unsupported_capability_status = 64;

/// Both ends of the pipe are built together, so the encoding has no version.
std::string encode(const Job& job);
std::string encode(const Outcome& outcome);

/// These throw Error if `bytes` is not what encode() gives.
Job decode_job(const std::string& bytes);
Outcome decode_outcome(const std::string& bytes);

}  // namespace shaderlens
