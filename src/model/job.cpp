#include "model/job.hpp"

#include <nlohmann/json.hpp>

#include "model/measurement_json.hpp"
#include "model/run.hpp"

// NOLINTNEXTLINE(misc-use-internal-linkage): the JSON library finds these by argument.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VkPipelineColorBlendAttachmentState, blendEnable,
                                   srcColorBlendFactor, dstColorBlendFactor, colorBlendOp,
                                   srcAlphaBlendFactor, dstAlphaBlendFactor, alphaBlendOp,
                                   colorWriteMask)

namespace shaderlens {

using nlohmann::json;

// The JSON library finds these by argument, so they cannot be in an anonymous namespace.
// NOLINTBEGIN(misc-use-internal-linkage)
void to_json(json& object, const Statistic& statistic) {
  object["name"] = statistic.name;
  std::visit([&](auto value) { object["value"] = value; }, statistic.value);
}

void from_json(const json& object, Statistic& statistic) {
  statistic.name = object.at("name");
  const json& value = object.at("value");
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
                                   border, reduction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Descriptor, set, binding, type, count, stages,
                                   immutable_samplers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VertexAttribute, location, format, offset, buffer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VertexBuffer, stride, per_instance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PipelineState, descriptors, push_constant_bytes, descriptor_heap,
                                   attributes, vertex_buffers, topology, patch_points,
                                   render_targets, blends, subpass_inputs,
                                   inputs_from_earlier_subpass, fragment_density_map, depth_format,
                                   alpha_to_coverage, robust_access, samples, views, wave_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Demands, workgroup_size, shared_bytes, varying_locations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, stages, state, demands, keep_intermediates)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Intermediate, name, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Executable, name, stages, statistics, listing, resources,
                                   intermediates, wave_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, status, cause, message, driver, device, executables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferData, bytes, repeat_from, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageData, view, extent, layers, samples, file, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BoundInput, set, binding, name, format, buffer, image,
                                   is_read_only, compares, attachment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scene, job, inputs, push_constants, vertex_buffers, groups,
                                   vertices, resolution, is_upside_down)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recording, job, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunJob, mode, device, validates, checks_bounds, scenes, counting,
                                   clocking, fewest_turns, most_turns, run_limit, counters,
                                   wants_picture, kept_buffers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceFacts, device, storing_stages, ballot_stages,
                                   has_timestamps, has_statistics, has_clock, reports_executables,
                                   counters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, bytes, time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunOutcome, status, cause, message, device_names, has_loader,
                                   facts, executables, times, counts, clocks, output, statistics,
                                   counter_values, counter_passes, picture, kept_buffers)
// NOLINTEND(misc-use-internal-linkage)

namespace {

std::string to_bytes(const json& value) {
  std::string bytes;
  json::to_cbor(value, bytes);
  return bytes;
}

template <typename Message>
Message from_bytes(const std::string& bytes) {
  try {
    return json::from_cbor(bytes).get<Message>();
  } catch (const json::exception& error) {
    throw Error(Status::ToolFailed,
                std::string("garbled message between shaderlens and its worker: ") + error.what());
  }
}

}  // namespace

DeviceKind Job::device_kind() const {
  for (const StageCode& code : stages) {
    if (code.stage == VK_SHADER_STAGE_MESH_BIT_EXT) {
      return DeviceKind::Mesh;
    }
    if (code.stage >= VK_SHADER_STAGE_RAYGEN_BIT_KHR) {
      return DeviceKind::Rays;
    }
  }
  return DeviceKind::Plain;
}

std::string encode(const Job& job) {
  return to_bytes(job);
}

std::string encode(const Outcome& outcome) {
  return to_bytes(outcome);
}

std::string encode(const RunJob& job) {
  return to_bytes(job);
}

std::string encode(const RunOutcome& outcome) {
  return to_bytes(outcome);
}

RunJob decode_run_job(const std::string& bytes) {
  return from_bytes<RunJob>(bytes);
}

RunOutcome decode_run_outcome(const std::string& bytes) {
  return from_bytes<RunOutcome>(bytes);
}

Job decode_job(const std::string& bytes) {
  return from_bytes<Job>(bytes);
}

Outcome decode_outcome(const std::string& bytes) {
  return from_bytes<Outcome>(bytes);
}

VkShaderStageFlagBits vulkan_stage(Stage stage) {
  constexpr std::array bits = {VK_SHADER_STAGE_VERTEX_BIT,
                               VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                               VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                               VK_SHADER_STAGE_GEOMETRY_BIT,
                               VK_SHADER_STAGE_TASK_BIT_EXT,
                               VK_SHADER_STAGE_MESH_BIT_EXT,
                               VK_SHADER_STAGE_FRAGMENT_BIT,
                               VK_SHADER_STAGE_COMPUTE_BIT,
                               VK_SHADER_STAGE_RAYGEN_BIT_KHR,
                               VK_SHADER_STAGE_RAYGEN_BIT_KHR,
                               VK_SHADER_STAGE_INTERSECTION_BIT_KHR,
                               VK_SHADER_STAGE_ANY_HIT_BIT_KHR,
                               VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,
                               VK_SHADER_STAGE_MISS_BIT_KHR,
                               VK_SHADER_STAGE_CALLABLE_BIT_KHR};
  return bits.at(static_cast<size_t>(stage));
}

}  // namespace shaderlens
