#include "model/job.hpp"

#include <algorithm>

#include "model/job_json.hpp"
#include "model/message.hpp"

namespace shaderlens {

uint32_t PipelineState::wave_size_of(VkShaderStageFlags stage) const {
  const auto own = stage_wave_sizes.find(stage);
  return wave_size != 0 || own == stage_wave_sizes.end() ? wave_size : own->second;
}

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

const StageCode& code_of(const Job& job, Stage stage) {
  return *std::ranges::find(job.stages, vulkan_stage(stage), &StageCode::stage);
}

}  // namespace shaderlens
