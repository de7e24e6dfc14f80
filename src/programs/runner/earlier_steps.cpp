#include "programs/runner/earlier_steps.hpp"

#include "programs/runner/counters.hpp"
#include "programs/runner/step_commands.hpp"

namespace shaderlens::runner {
namespace {

Scene scene_of_step(const Scene& whole, const ReplayStep& step) {
  Scene scene{.job = whole.replay->jobs.at(step.job),
              .groups = {step.numbers[0], step.numbers[1], step.numbers[2]},
              .replay = whole.replay};
  for (const ReplayBinding& binding : step.bindings) {
    scene.inputs.push_back({.set = binding.set,
                            .binding = binding.binding,
                            .name = "a buffer of an earlier draw",
                            .is_read_only = !binding.is_written,
                            .table = binding.table});
  }
  return scene;
}

}  // namespace

void prepare(const OpenDevice& device, const Scene& scene, Resources& resources,
             const Timeout& timeout, RunOutcome* outcome) {
  do_now(device, [&](VkCommandBuffer commands) { resources.reset(commands, true); });
  if (!scene.replay) {
    return;
  }
  Replayed& replayed = resources.replayed();
  replayed.upload();
  std::map<uint32_t, VkPipeline> pipelines;
  for (const ReplayStep& step : scene.replay->earlier) {
    std::map<VkShaderStageFlags, double> invocations;
    if (step.runs_shaders()) {
      const Scene own = scene_of_step(scene, step);
      const Program program(device, own, resources, step, pipelines[step.job]);
      pipelines[step.job] = program.pipeline();
      if (outcome != nullptr && !program.is_dispatch()) {
        invocations = count_invocations(device, program, timeout);
      } else {
        record_commands(device, [&](VkCommandBuffer commands) {
          program.work(commands);
          full_barrier(device.gpu, commands);
        });
        submit_commands(device, timeout);
      }
    } else {
      do_now(device, [&](VkCommandBuffer commands) {
        issue_plain_step(device.gpu, commands, replayed, step);
      });
    }
    if (outcome != nullptr) {
      outcome->invocations.push_back(std::move(invocations));
    }
  }
  replayed.remember();
}

}  // namespace shaderlens::runner
