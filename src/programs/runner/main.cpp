// shaderlens-runner LOADER: reads a job from standard input, does it on a real device, and writes
// the outcome to standard output.
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <sstream>

#include "programs/runner/measure.hpp"
#include "programs/runner/program.hpp"
#include "programs/worker/renumbering.hpp"
#include "programs/worker/reply.hpp"
#include "programs/worker/steps.hpp"

namespace shaderlens::runner {
namespace {

/// The recordings are of the first scene, and are bound to its inputs.
void fit_to_device(const Gpu& gpu, RunJob& job) {
  for (Scene& scene : job.scenes) {
    std::vector<Job*> jobs = {&scene.job};
    if (&scene == &job.scenes.front()) {
      jobs.insert(jobs.end(), {&job.counting.job, &job.clocking.job});
    }
    PipelineState all{.may_renumber = scene.job.state.may_renumber};
    for (const Job* each : jobs) {
      std::ranges::copy(each->state.descriptors, std::back_inserter(all.descriptors));
    }
    const Renumbering renumbering(all, gpu.properties.limits.maxBoundDescriptorSets);
    for (Job* each : jobs) {
      renumbering.apply(*each);
    }
    for (BoundInput& input : scene.inputs) {
      renumbering.apply(input.set, input.binding);
    }
  }
}

void run_job(const char* loader, RunJob job, RunOutcome& outcome) {
  std::optional<OpenDevice> device = find_device(loader, job, outcome);
  if (!device) {
    return;
  }
  outcome.facts = device->facts;
  if (job.mode == RunMode::Describe) {
    return;
  }
  open_device(*device, job);
  fit_to_device(device->gpu, job);
  if (job.mode == RunMode::Compile) {
    outcome.executables = read_executables(
        device->gpu, create_checked_pipeline(device->gpu, job.scenes.front().job), true);
  } else if (job.mode == RunMode::Time) {
    time_scenes(*device, job, outcome);
  } else if (job.mode == RunMode::Outputs) {
    read_outputs(*device, job, outcome);
  } else if (job.mode == RunMode::Steps) {
    run_steps(*device, job, outcome);
  } else {
    measure(*device, job, outcome);
  }
  check_validation();
}

RunOutcome work(const char* loader) {
  RunOutcome outcome;
  try {
    std::ostringstream input;
    input << std::cin.rdbuf();
    run_job(loader, decode_run_job(input.str()), outcome);
  } catch (const Error& error) {
    return {error.status(), error.diagnostics().front().cause, error.what()};
  }
  return outcome;
}

}  // namespace
}  // namespace shaderlens::runner

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "shaderlens runs this program itself\n";
    return 2;
  }
  std::ios::sync_with_stdio(false);
  const shaderlens::Reply reply;
  // A runaway shader may still be running, and only our end stops it.
  _exit(reply.send(encode(shaderlens::runner::work(argv[1]))));
}
