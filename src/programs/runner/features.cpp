// A driver may do anything with a shader that needs what it lacks, so that is checked first.
#include "programs/runner/features.hpp"

#include <algorithm>

#include "compile/spirv/module.hpp"

namespace shaderlens::runner {
namespace {

constexpr VkStructureType no_features = VK_STRUCTURE_TYPE_MAX_ENUM;

struct ShaderExtension {
  /// Without its `SPV_`.
  std::string_view name;
  const char* vulkan = nullptr;
  VkStructureType features = no_features;
};

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
/// Those that Vulkan 1.3 does not include. One may have several rows, and needs them all.
constexpr std::array shader_extensions = std::to_array<ShaderExtension>({
    {"KHR_shader_clock", "VK_KHR_shader_clock", FEATURES(SHADER_CLOCK_FEATURES_KHR)},
    {"NV_shader_sm_builtins", "VK_NV_shader_sm_builtins", FEATURES(SHADER_SM_BUILTINS_FEATURES_NV)},
    {"EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float",
     FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float",
     FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2",
     FEATURES(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT)},
    {"EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64",
     FEATURES(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT)},
    {"EXT_fragment_shader_interlock", "VK_EXT_fragment_shader_interlock",
     FEATURES(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
    {"KHR_fragment_shader_barycentric", "VK_KHR_fragment_shader_barycentric",
     FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR)},
    {"KHR_fragment_shading_rate", "VK_KHR_fragment_shading_rate",
     FEATURES(FRAGMENT_SHADING_RATE_FEATURES_KHR)},
    {"KHR_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives",
     FEATURES(COMPUTE_SHADER_DERIVATIVES_FEATURES_KHR)},
    {"KHR_cooperative_matrix", "VK_KHR_cooperative_matrix",
     FEATURES(COOPERATIVE_MATRIX_FEATURES_KHR)},
    {"KHR_expect_assume", "VK_KHR_shader_expect_assume", FEATURES(SHADER_EXPECT_ASSUME_FEATURES)},
    {"KHR_float_controls2", "VK_KHR_shader_float_controls2",
     FEATURES(SHADER_FLOAT_CONTROLS_2_FEATURES)},
    {"KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence",
     FEATURES(SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR)},
    {"KHR_quad_control", "VK_KHR_shader_maximal_reconvergence",
     FEATURES(SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR)},
    {"KHR_quad_control", "VK_KHR_shader_quad_control", FEATURES(SHADER_QUAD_CONTROL_FEATURES_KHR)},
    {"KHR_subgroup_rotate", "VK_KHR_shader_subgroup_rotate",
     FEATURES(SHADER_SUBGROUP_ROTATE_FEATURES)},
    {"KHR_workgroup_memory_explicit_layout", "VK_KHR_workgroup_memory_explicit_layout",
     FEATURES(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR)},
    {"KHR_untyped_pointers", "VK_KHR_shader_untyped_pointers",
     FEATURES(SHADER_UNTYPED_POINTERS_FEATURES_KHR)},
    {"KHR_ray_query", "VK_KHR_deferred_host_operations"},
    {"KHR_ray_query", "VK_KHR_acceleration_structure",
     FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR)},
    {"KHR_ray_query", "VK_KHR_ray_query", FEATURES(RAY_QUERY_FEATURES_KHR)},
    {"KHR_ray_tracing", "VK_KHR_deferred_host_operations"},
    {"KHR_ray_tracing", "VK_KHR_acceleration_structure",
     FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR)},
    {"KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline", FEATURES(RAY_TRACING_PIPELINE_FEATURES_KHR)},
    {"KHR_ray_tracing", "VK_KHR_pipeline_library"},
    {"EXT_mesh_shader", "VK_EXT_mesh_shader", FEATURES(MESH_SHADER_FEATURES_EXT)},
    {"KHR_post_depth_coverage", "VK_EXT_post_depth_coverage"},
    {"KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot"},
    {"KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote"},
    {"EXT_shader_stencil_export", "VK_EXT_shader_stencil_export"},
    {"EXT_shader_viewport_index_layer", "VK_EXT_shader_viewport_index_layer"},
    {"GOOGLE_decorate_string", "VK_GOOGLE_decorate_string"},
    {"GOOGLE_hlsl_functionality1", "VK_GOOGLE_hlsl_functionality1"},
    {"GOOGLE_user_type", "VK_GOOGLE_user_type"},
});

constexpr std::array included_extensions = std::to_array<std::string_view>(
    {"KHR_16bit_storage", "KHR_8bit_storage", "KHR_device_group", "KHR_float_controls",
     "KHR_integer_dot_product", "KHR_multiview", "KHR_non_semantic_info",
     "KHR_physical_storage_buffer", "EXT_physical_storage_buffer", "KHR_shader_draw_parameters",
     "KHR_storage_buffer_storage_class", "KHR_terminate_invocation", "KHR_variable_pointers",
     "KHR_vulkan_memory_model", "EXT_demote_to_helper_invocation", "EXT_descriptor_indexing"});

}  // namespace

Features::Features(const Gpu& gpu, const RunJob& job)
    : gpu_(gpu), offered_(offered_extensions(gpu)) {
  if (gpu.reports_executables) {
    add(VK_KHR_MAINTENANCE_5_EXTENSION_NAME, FEATURES(MAINTENANCE_5_FEATURES));
    add(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
        FEATURES(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR));
  }
  if (!job.counters.empty()) {
    add(VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME, FEATURES(PERFORMANCE_QUERY_FEATURES_KHR));
  }
  std::vector<const Job*> pipelines = {&job.counting.job, &job.clocking.job};
  for (const Scene& scene : job.scenes) {
    pipelines.push_back(&scene.job);
    if (scene.replay) {
      add_for_replay(*scene.replay);
    }
  }
  for (const Job* pipeline : pipelines) {
    try {
      add_for_pipeline(*pipeline);
    } catch (const Error&) {
      if (job.mode != RunMode::Time) {
        throw;
      }
    }
  }
}

Features::Features(const Gpu& gpu, const Job& pipeline)
    : gpu_(gpu), offered_(offered_extensions(gpu)) {
  add_for_pipeline(pipeline);
}

void Features::add_for_pipeline(const Job& pipeline) {
  if (pipeline.state.robust_access) {
    add(VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME, FEATURES(PIPELINE_ROBUSTNESS_FEATURES));
  }
  for (const StageCode& stage : pipeline.stages) {
    add_for_shader(stage);
  }
}

void Features::add_for_replay(const Replay& replay) {
  for (const Job& earlier : replay.jobs) {
    add_for_pipeline(earlier);
  }
  // For the slots that the application left empty.
  if (offered_.contains(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME)) {
    add(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME, FEATURES(ROBUSTNESS_2_FEATURES_EXT));
  }
  const auto has_bytes = [](const ReplayStep& step) {
    return step.index_type == VK_INDEX_TYPE_UINT8;
  };
  if (has_bytes(replay.event) || std::ranges::any_of(replay.earlier, has_bytes)) {
    add(VK_EXT_INDEX_TYPE_UINT8_EXTENSION_NAME, FEATURES(INDEX_TYPE_UINT8_FEATURES));
  }
}
#undef FEATURES

void Features::require(bool is_there, const std::string& name) const {
  if (!is_there) {
    throw Error(Cause::Unsupported,
                std::string(gpu_.properties.deviceName) + " does not support " + name);
  }
}

void Features::add(const char* extension, VkStructureType features) {
  require(offered_.contains(extension), extension);
  if (std::ranges::count(extensions_, std::string_view(extension)) != 0) {
    return;
  }
  extensions_.push_back(extension);
  if (features != no_features) {
    chain_ = &flags_.emplace_back(features, chain_);
  }
}

void Features::add_for_shader(const StageCode& stage) {
  VkPhysicalDeviceVulkan12Features newer{.sType =
                                             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                .pNext = &newer};
  VULKAN(gpu_, vkGetPhysicalDeviceFeatures2)(gpu_.physical, &all);
  using enum spv::Capability;
  const std::map<spv::Capability, std::pair<VkBool32, const char*>> optional = {
      {Float64, {all.features.shaderFloat64, "64-bit floats"}},
      {Int64, {all.features.shaderInt64, "64-bit integers"}},
      {Int64Atomics, {newer.shaderBufferInt64Atomics, "64-bit atomics"}},
      {Float16, {newer.shaderFloat16, "16-bit floats"}},
      {Int16, {all.features.shaderInt16, "16-bit integers"}},
      {Int8, {newer.shaderInt8, "8-bit integers"}},
      {Geometry, {all.features.geometryShader, "geometry shaders"}},
      {Tessellation, {all.features.tessellationShader, "tessellation"}},
      {SparseResidency, {all.features.shaderResourceResidency, "sparse residency"}},
      {MinLod, {all.features.shaderResourceMinLod, "a least level of detail"}}};
  const spirv::Module module = spirv::from_words(stage.spirv);
  for (const spv::Capability capability : spirv::capabilities_of(module)) {
    if (const auto found = optional.find(capability); found != optional.end()) {
      require(found->second.first != 0, found->second.second);
    }
  }
  for (const std::string& whole : spirv::extensions_of(module)) {
    const std::string name = whole.substr(whole.find('_') + 1);
    for (const ShaderExtension& row : shader_extensions) {
      if (row.name == name) {
        add(row.vulkan, row.features);
      }
    }
    if (std::ranges::count(shader_extensions, name, &ShaderExtension::name) == 0 &&
        std::ranges::count(included_extensions, name) == 0) {
      throw Error(Cause::Unsupported, "shaderlens cannot enable " + whole + " on a real device");
    }
  }
}

}  // namespace shaderlens::runner
