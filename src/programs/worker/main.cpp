// shaderlens-worker DRIVER KIND: has the driver compile each job that it is given, and writes the
// outcome to standard output. The library starts it with a fake device preloaded.
// shaderlens-worker --slang LIBRARY: the same for Slang.
#include <iostream>
#include <optional>
#include <span>

#include "programs/worker/renumbering.hpp"
#include "programs/worker/reply.hpp"
#include "programs/worker/serve.hpp"
#include "programs/worker/steps.hpp"

namespace shaderlens {
namespace {

Outcome failure_of(const Error& error) {
  return {.status = error.status(),
          .cause = error.diagnostics().front().cause,
          .message = error.what()};
}

Outcome compile_job(const Gpu& gpu, const std::string& input) {
  try {
    Job job = decode_job(input);
    Outcome outcome{.driver = gpu.driver, .device = gpu.properties.deviceName};
    if (!job.stages.empty()) {
      const uint32_t most_sets = gpu.properties.limits.maxBoundDescriptorSets;
      const Renumbering renumbering(job.state, most_sets);
      renumbering.apply(job);
      outcome.exceeded_sets = renumbering.joins_sets() ? most_sets : 0;
      if (const VkFormat own = depth_format_for(gpu, job.state.depth_format);
          own != job.state.depth_format) {
        outcome.other_depth_format = job.state.depth_format = own;
      }
      check_limits(gpu, job);
      outcome.executables =
          read_executables(gpu, create_pipeline(gpu, job), job.keep_intermediates);
    }
    return outcome;
  } catch (const Error& error) {
    return failure_of(error);
  }
}

[[noreturn]] void serve_driver(const char* library, DeviceKind kind) {
  const Reply reply;
  std::optional<Gpu> gpu;
  Outcome refusal;
  try {
    gpu = open_gpu(library, kind);
  } catch (const Error& error) {
    refusal = failure_of(error);
  }
  const auto work = [&](const std::string& input) {
    return reply.send(encode(gpu ? compile_job(*gpu, input) : refusal));
  };
  serve(work, [] {});
}

}  // namespace
}  // namespace shaderlens

int main(int argc, char** argv) {
  const std::span words(argv, argc);
  if (words.size() != 3) {
    std::cerr << "shaderlens runs this program itself\n";
    return 2;
  }
  if (words[1] == std::string_view("--slang")) {
    shaderlens::serve_slang(words[2]);
  }
  shaderlens::serve_driver(words[1], static_cast<shaderlens::DeviceKind>(*words[2] - '0'));
}
