// A worker's job and its outcome to and from JSON. Files of replayed events hold jobs, so their
// fields keep their names, and a new one needs a default.
#pragma once

#include <nlohmann/json.hpp>

#include "model/job.hpp"

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VkPipelineColorBlendAttachmentState, blendEnable,
                                   srcColorBlendFactor, dstColorBlendFactor, colorBlendOp,
                                   srcAlphaBlendFactor, dstAlphaBlendFactor, alphaBlendOp,
                                   colorWriteMask)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VkStencilOpState, failOp, passOp, depthFailOp, compareOp,
                                   compareMask, writeMask, reference)

namespace shaderlens {

inline void to_json(nlohmann::json& object, const Statistic& statistic) {
  object["name"] = statistic.name;
  std::visit([&](auto value) { object["value"] = value; }, statistic.value);
}

inline void from_json(const nlohmann::json& object, Statistic& statistic) {
  statistic.name = object.at("name");
  const nlohmann::json& value = object.at("value");
  if (value.is_boolean()) {
    statistic.value = value.get<bool>();
  } else if (value.is_number_float()) {
    statistic.value = value.get<double>();
  } else if (value.is_number_unsigned()) {
    statistic.value = value.get<uint64_t>();
  } else {
    statistic.value = value.get<int64_t>();
  }
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageCode, stage, entry, spirv)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sampler, magnify, minify, between_levels, address, level_bias,
                                   anisotropy, compares, comparison, first_level, last_level,
                                   border, reduction, is_unnormalised)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Descriptor, set, binding, type, count, stages,
                                   immutable_samplers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VertexAttribute, location, format, offset, buffer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VertexBuffer, stride, per_instance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DrawState, restarts_primitives, still_buffers,
                                                discards, clamps_depth, polygons, culling, front,
                                                line_width, has_bias, bias, tests_bounds, bounds,
                                                tests_stencil, stencil, shades_samples,
                                                least_shaded, sample_mask, alpha_to_one, has_logic,
                                                logic, blend_constants, viewports, view_mask,
                                                is_replayed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(
    PipelineState, descriptors, push_constant_bytes, descriptor_heap, attributes, vertex_buffers,
    topology, patch_points, render_targets, blends, subpass_inputs, inputs_from_earlier_subpass,
    fragment_density_map, depth_format, alpha_to_coverage, robust_access, samples, views, wave_size,
    stage_wave_sizes, tests_depth, writes_depth, depth_comparison, draw, may_renumber)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Demands, workgroup_size, shared_bytes, varying_locations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, stages, state, demands, keep_intermediates)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Intermediate, name, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Executable, name, stages, statistics, listing, resources,
                                   intermediates, wave_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, status, cause, message, driver, device, executables,
                                   exceeded_sets, other_depth_format)

}  // namespace shaderlens
