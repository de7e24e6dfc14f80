// Every run starts from the same inputs, so a shader that changes its own data does the same work
// each time. Restoring them is outside the timestamps.
#include "programs/runner/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>
#include <utility>

#include "programs/runner/counters.hpp"
#include "programs/runner/earlier_steps.hpp"
#include "programs/runner/features.hpp"
#include "programs/worker/steps.hpp"

namespace shaderlens::runner {
namespace {

/// Two are used. After a multiview pass has ended, lavapipe still writes one for each view.
constexpr uint32_t timestamp_slots = 33;

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// A GPU takes about this long to raise its clocks.
constexpr auto warm_up_time = 200ms;
constexpr auto timing_budget = 3s;
constexpr auto scene_budget = 150ms;
constexpr unsigned warm_up_runs = 3;
/// Counting adds atomics to every block, so such a run gets a longer limit.
constexpr double recording_allowance = 10;
constexpr double least_compiling_seconds = 60;
constexpr auto recording_budget = 3s;
constexpr unsigned most_recordings = 3;
constexpr unsigned steadiness_runs = 5;
/// A sample starts this small, and is trusted once it has the second size.
constexpr double first_sample_units = 16;
constexpr double fair_sample_units = 512;
/// So many budgets may be spent on reaching that size, or on counting the whole.
constexpr double budgets_for_fair = 4;
constexpr double budgets_for_whole = 2;

class Stopwatch {
 public:
  explicit Stopwatch(const OpenDevice& device)
      : device_(device),
        pool_(device.facts.has_timestamps
                  ? create_queries(device.gpu, {.queryType = VK_QUERY_TYPE_TIMESTAMP},
                                   timestamp_slots)
                  : VK_NULL_HANDLE) {}

  /// Runs the program once, and gives the nanoseconds; 0 if the device has no timestamps.
  [[nodiscard]] double time(const Program& program, const Timeout& timeout) const {
    const Gpu& gpu = device_.gpu;
    record_commands(device_, [&](VkCommandBuffer commands) {
      full_barrier(gpu, commands);
      program.reset(commands);
      full_barrier(gpu, commands);
      stamp(commands, 0);
      // Else the work could start before the first stamp is taken. A recording has no barrier
      // there, and a replay is to be timed as its event was.
      if (!program.is_replayed()) {
        full_barrier(gpu, commands);
      }
      program.work(commands);
      stamp(commands, 1);
    });
    submit_commands(device_, timeout);
    if (pool_ == VK_NULL_HANDLE) {
      return 0;
    }
    std::array<uint64_t, 2> ticks{};
    check(VULKAN(gpu, vkGetQueryPoolResults)(gpu.device, pool_, 0, 2, sizeof(ticks), ticks.data(),
                                             sizeof(uint64_t),
                                             VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "reading timestamps");
    VULKAN(gpu, vkResetQueryPool)(gpu.device, pool_, 0, 2);
    return static_cast<double>((ticks[1] - ticks[0]) & device_.timestamp_mask) *
           gpu.properties.limits.timestampPeriod;
  }

 private:
  void stamp(VkCommandBuffer commands, uint32_t query) const {
    if (pool_ != VK_NULL_HANDLE) {
      VULKAN(device_.gpu, vkCmdWriteTimestamp)(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                               pool_, query);
    }
  }

  const OpenDevice& device_;
  VkQueryPool pool_;
};

Timeout run_timeout(const RunJob& job) {
  return {job.run_limit,
          fmt::format("the shader did not finish one run within {:g} s: a loop may never end "
                      "on these inputs, or the workload is too large (--run-limit raises the "
                      "limit)",
                      job.run_limit)};
}

/// A CPU's driver compiles in the first run.
Timeout first_timeout(const OpenDevice& device, const RunJob& job) {
  Timeout timeout = run_timeout(job);
  timeout.seconds += device.facts.device.is_cpu ? 2 * job.run_limit : 0;
  return timeout;
}

std::vector<double> time_alone(const Program& program, const Stopwatch& stopwatch,
                               const RunJob& job, Clock::time_point warm) {
  const Timeout timeout = run_timeout(job);
  const Clock::time_point late = Clock::now() + scene_budget;
  for (unsigned run = 0; Clock::now() < (run < warm_up_runs ? std::max(warm, late) : warm); ++run) {
    std::ignore = stopwatch.time(program, timeout);
  }
  std::vector<double> times;
  const Clock::time_point end = Clock::now() + scene_budget;
  while (times.size() < job.most_turns && (times.size() < job.fewest_turns || Clock::now() < end)) {
    times.push_back(stopwatch.time(program, timeout));
  }
  return times;
}

/// An instrumented program with its record.
class Recorder {
 public:
  Recorder(const OpenDevice& device, const Scene& scene, Resources& resources,
           const Recording& recording)
      : device_(device),
        record_(create_buffer(device.gpu, recording.words * sizeof(uint32_t),
                              VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)),
        landing_(create_buffer(device.gpu, record_.size, 0)),
        program_(device, scene, resources, recording.job, &record_) {}

  [[nodiscard]] Program& program() { return program_; }

  /// As Record::bytes.
  [[nodiscard]] std::string read() const {
    do_now(device_, [&](VkCommandBuffer commands) {
      copy_buffer(device_.gpu, commands, record_, landing_);
    });
    const std::string_view bytes(landing_.bytes.data(), landing_.size);
    return std::string(bytes.substr(0, bytes.find_last_not_of('\0') + 1));
  }

 private:
  const OpenDevice& device_;
  Buffer record_;
  Buffer landing_;
  Program program_;
};

double work_in(std::string record, const SamplePlan& sampling) {
  record.resize(sampling.end_word * sizeof(uint32_t));
  double work = 0;
  for (uint64_t at = sampling.first_word; at < sampling.end_word; ++at) {
    uint32_t word = 0;
    std::memcpy(&word, &record[at * sizeof(word)], sizeof(word));
    work += word * sampling.word_work[(at - sampling.first_word) % sampling.word_work.size()];
  }
  return work;
}

/// After a sample with `stride` has done `work`. It is the same if that sample will do.
uint32_t next_stride(const SamplePlan& sampling, uint32_t stride, double work) {
  const double taken = static_cast<double>(sampling.units) / stride;
  const double affordable = taken * sampling.budget / std::max(work, 1.0);
  double wanted = std::min(affordable * budgets_for_fair, fair_sample_units);
  if (2 * taken > fair_sample_units) {
    wanted = affordable;
  }
  if (wanted * budgets_for_whole >= sampling.units) {
    return 1;
  }
  return wanted < 2 * taken ? stride : static_cast<uint32_t>(sampling.units / wanted);
}

class Measurer {
 public:
  Measurer(const OpenDevice& device, const RunJob& job)
      : device_(device), job_(job), stopwatch_(device), timeout_(run_timeout(job)) {
    for (const Scene& scene : job.scenes) {
      prepare(device, scene, resources_.emplace_back(device, scene), first_timeout(device, job));
    }
  }

  /// A CPU counts first, and runs a slow workload whole only as far as the job needs that.
  void run(RunOutcome& outcome) {
    Resources& own = resources_.front();
    const bool counts_first = device_.facts.device.is_cpu && job_.sampling.units != 0;
    std::optional<uint64_t> counted = counts_first ? count(outcome, timeout_) : std::nullopt;
    const bool is_brief = outcome.stride > 1;
    const bool needs_times = job_.scenes.size() > 1 || !job_.counters.empty();
    if (is_brief && !needs_times && !job_.wants_images && job_.kept_buffers.empty()) {
      return;
    }
    for (size_t index = 0; index < resources_.size(); ++index) {
      programs_.emplace_back(device_, job_.scenes[index], resources_[index],
                             job_.scenes[index].job);
    }
    std::ignore = stopwatch_.time(programs_.front(), timeout_);
    if (job_.wants_images) {
      outcome.written = own.read_written(false);
    }
    for (const uint32_t input : job_.kept_buffers) {
      outcome.kept_buffers.push_back(own.contents_of(input));
    }
    if (is_brief && !needs_times) {
      return;
    }
    const uint64_t plain = own.hash_outputs();
    time_whole(outcome);
    if (!is_brief) {
      outcome.clocks = record(job_.clocking);
    }
    counted = counts_first ? counted : count(outcome, recording_timeout());
    if (counted && counted != plain) {
      outcome.output = is_steady(plain) ? OutputCheck::Changed : OutputCheck::Unsteady;
    }
  }

 private:
  void time_whole(RunOutcome& outcome) {
    if (device_.facts.has_statistics) {
      outcome.statistics = read_statistics(device_, programs_.front(), timeout_);
    }
    if (device_.facts.has_timestamps) {
      outcome.times = time_turns();
    }
    if (!job_.counters.empty()) {
      read_counters(device_, programs_.front(), timeout_, job_.counters, outcome);
    }
  }

  bool is_steady(uint64_t plain) {
    for (unsigned run = 0; run < steadiness_runs; ++run) {
      std::ignore = stopwatch_.time(programs_.front(), timeout_);
      if (resources_.front().hash_outputs() != plain) {
        return false;
      }
    }
    return true;
  }

  /// The order within a turn alternates, so that neither program always follows the other.
  [[nodiscard]] std::vector<std::vector<double>> time_turns() const {
    const Clock::time_point warm = Clock::now() + warm_up_time;
    do {
      for (const Program& program : programs_) {
        std::ignore = stopwatch_.time(program, timeout_);
      }
    } while (Clock::now() < warm);
    std::vector<std::vector<double>> times(programs_.size());
    const Clock::time_point end = Clock::now() + timing_budget;
    for (unsigned turn = 0;
         turn < job_.most_turns && (turn < job_.fewest_turns || Clock::now() < end); ++turn) {
      for (size_t step = 0; step < programs_.size(); ++step) {
        const size_t index = (step + turn) % programs_.size();
        times[index].push_back(stopwatch_.time(programs_[index], timeout_));
      }
    }
    return times;
  }

  [[nodiscard]] Timeout compiling_timeout() const {
    const double limit = std::max(job_.run_limit * recording_allowance, least_compiling_seconds);
    return {limit, fmt::format("the driver did not compile the instrumented shader within {:g} s; "
                               "raise --run-limit",
                               limit)};
  }

  [[nodiscard]] Timeout recording_timeout() const {
    const double limit = job_.run_limit * recording_allowance;
    return {limit, fmt::format("the instrumented shader did not finish within {:g} s; make the "
                               "workload smaller, or raise --run-limit",
                               limit)};
  }

  /// A first run may include the driver's own set-up, so a quick one is repeated and the last kept.
  Record record_whole(Recorder& recorder) {
    const Timeout timeout = recording_timeout();
    double time = stopwatch_.time(recorder.program(), timeout);
    const Clock::time_point end = Clock::now() + recording_budget;
    for (unsigned run = 1; run < most_recordings &&
                           Clock::now() + std::chrono::duration<double, std::nano>(time) < end;
         ++run) {
      time = stopwatch_.time(recorder.program(), timeout);
    }
    return {recorder.read(), time};
  }

  Record record(const Recording& recording) {
    if (recording.words == 0) {
      return {};
    }
    Recorder recorder(device_, job_.scenes.front(), resources_.front(), recording);
    return record_whole(recorder);
  }

  /// Gives the hash of the outputs if it counted the whole. The first sample has `sample_timeout`.
  std::optional<uint64_t> count(RunOutcome& outcome, const Timeout& sample_timeout) {
    if (job_.counting.words == 0) {
      return std::nullopt;
    }
    Recorder recorder(device_, job_.scenes.front(), resources_.front(), job_.counting);
    const SamplePlan& sampling = job_.sampling;
    Timeout timeout = sample_timeout;
    if (device_.facts.device.is_cpu && sampling.units != 0) {
      // A CPU's driver compiles in the first run. So that one has a stride that picks nothing.
      recorder.program().first_word = ~uint32_t{0};
      std::ignore = stopwatch_.time(recorder.program(), compiling_timeout());
    }
    for (auto stride = static_cast<uint32_t>(sampling.units / first_sample_units); stride > 1;) {
      recorder.program().first_word = stride;
      std::ignore =
          stopwatch_.time(recorder.program(), std::exchange(timeout, recording_timeout()));
      outcome.counts.bytes = recorder.read();
      const uint32_t next = next_stride(sampling, stride, work_in(outcome.counts.bytes, sampling));
      if (next == stride) {
        outcome.stride = stride;
        return std::nullopt;
      }
      stride = next;
    }
    recorder.program().first_word = sampling.units == 0 ? 0 : 1;
    outcome.counts = record_whole(recorder);
    return resources_.front().hash_outputs();
  }

  const OpenDevice& device_;
  const RunJob& job_;
  Stopwatch stopwatch_;
  Timeout timeout_;
  std::deque<Resources> resources_;
  std::deque<Program> programs_;
};

}  // namespace

void measure(const OpenDevice& device, const RunJob& job, RunOutcome& outcome) {
  Measurer(device, job).run(outcome);
}

void read_outputs(const OpenDevice& device, const RunJob& job, RunOutcome& outcome) {
  const Scene& scene = job.scenes.front();
  Resources resources(device, scene);
  prepare(device, scene, resources, first_timeout(device, job));
  const Program program(device, scene, resources, scene.job);
  std::ignore = Stopwatch(device).time(program, first_timeout(device, job));
  outcome.written = resources.read_written(true);
}

void run_steps(const OpenDevice& device, const RunJob& job, RunOutcome& outcome) {
  const Scene& scene = job.scenes.front();
  Resources resources(device, scene);
  prepare(device, scene, resources, first_timeout(device, job), &outcome);
  for (uint32_t index = 0; index < scene.replay->resources.size(); ++index) {
    for (const ReplayPart& part : scene.replay->resources[index].after) {
      outcome.kept_buffers.push_back(resources.replayed().read(index, part));
    }
  }
}

void time_scenes(const OpenDevice& device, const RunJob& job, RunOutcome& outcome) {
  if (!device.facts.has_timestamps) {
    throw Error(Cause::Unsupported, device.facts.device.name + " has no timestamps");
  }
  const Stopwatch stopwatch(device);
  outcome.times.resize(job.scenes.size());
  outcome.executable_counts.resize(job.scenes.size());
  outcome.refusals.assign(job.scenes.size(), "an earlier scene left the device unusable");
  Clock::duration warm_up = warm_up_time;
  for (size_t index = 0; index < job.scenes.size(); ++index) {
    const Scene& scene = job.scenes[index];
    bool has_started = false;
    try {
      const Features checked(device.gpu, scene.job);
      Resources resources(device, scene);
      const Program program(device, scene, resources, scene.job);
      if (device.gpu.reports_executables) {
        const std::vector<Executable> own = read_executables(device.gpu, program.pipeline(), false);
        outcome.executables.insert(outcome.executables.end(), own.begin(), own.end());
        outcome.executable_counts[index] = count_of(own);
      }
      has_started = true;
      prepare(device, scene, resources, run_timeout(job));
      outcome.times[index] =
          time_alone(program, stopwatch, job, Clock::now() + std::exchange(warm_up, 0ms));
      outcome.refusals[index].clear();
    } catch (const Error& error) {
      outcome.refusals[index] = error.what();
      if (has_started) {
        return;
      }
    }
    free_memory(device.gpu);
  }
}

}  // namespace shaderlens::runner
