// The `device` target: what the installed driver itself says of a pipeline.
#include "compile/drivers/connection.hpp"
#include "engine/measured.hpp"

namespace shaderlens::live {
namespace {

/// NVIDIA's driver writes only the lower half of this one.
void drop_rubbish(Statistic& statistic) {
  if (auto* value = std::get_if<uint64_t>(&statistic.value);
      value != nullptr && statistic.name == "Local Memory Size") {
    *value &= std::numeric_limits<uint32_t>::max();
  }
}

}  // namespace

DeviceResult compile_on_device(const Build& build, const Request& request) {
  const Connection connection(request.device);
  DeviceResult result{connection.facts().device, build.compilers, build.route};
  if (!connection.facts().reports_executables) {
    throw Error(Status::ToolFailed,
                (connection.fell_back() ? "there is no GPU here, and " : "") + result.device.name +
                    " tells nothing of its code: it lacks VK_KHR_pipeline_executable_properties");
  }
  Scene scene{.job = build.job};
  scene.job.state.fragment_density_map = false;
  RunOutcome outcome =
      connection.ask({.mode = RunMode::Compile, .scenes = {scene}}, request.time_limit);
  for (Executable& executable : outcome.executables) {
    std::ranges::for_each(executable.statistics, drop_rubbish);
    DeviceShader shader{.name = executable.name,
                        .wave_size = executable.wave_size,
                        .driver_statistics = std::move(executable.statistics),
                        .intermediates = std::move(executable.intermediates)};
    for (const BuiltStage& stage : build.stages) {
      if ((executable.stages & vulkan_stage(stage.stage)) != 0) {
        shader.stages.push_back(stage.stage);
        shader.file = stage.file;
        shader.entry = stage.entry;
      }
    }
    if (!shader.stages.empty()) {
      result.shaders.push_back(std::move(shader));
    }
  }
  return result;
}

}  // namespace shaderlens::live
