// What the library asks of the runner, the process that drives a real device, and what it gets
// back.
#pragma once

#include "model/scene.hpp"
#include "shaderlens/measurement.hpp"

namespace shaderlens {

/// The first scene's pipeline, instrumented. Its last descriptor is for the record.
struct Recording {
  Job job;
  /// 0 if there is to be no such run.
  uint64_t words = 0;
};

/// Lets the counting run take one workgroup or tile in every so many. The runner chooses that
/// stride, and puts it in the first word of the record.
struct SamplePlan {
  /// All the workgroups or tiles. 0 if it must count them all.
  uint32_t units = 0;
  /// The work that one run should take.
  double budget = 0;
  /// The work of a run is the sum of these words of its record, each times its entry of
  /// `word_work`, which repeats.
  uint64_t first_word = 0;
  uint64_t end_word = 0;
  std::vector<double> word_work;
};

/// The numbers of the 64-bit specialisation constants by which guards know where the buffers with
/// addresses lie. The runner sets them.
// NOLINTNEXTLINE(performance-enum-size)
enum class ArenaConstant : uint32_t {
  Start = 0x7ffffff0,
  /// From the start.
  LastMargin = 0x7ffffff1,
};

/// Before, between and after those buffers. It is longer than any one access.
constexpr uint64_t arena_margin = 1 << 20;

enum class RunMode : uint8_t {
  Describe,
  /// Only make the first scene's pipeline, and read its executables.
  Compile,
  Measure,
  /// Only time the scenes, one after another.
  Time,
  /// Only run the first scene once, and read all that it wrote.
  Outputs,
  /// Only run the earlier steps of the first scene's replay, and read the parts of `after`.
  Steps,
};

struct RunJob {
  RunMode mode = RunMode::Describe;
  /// Part of a name, or a number from 0. Empty for the most powerful kind.
  std::string device;
  /// Run under the validation layers, and fail on any message of theirs.
  bool validates = false;
  bool checks_bounds = false;
  /// The one to measure, and perhaps a baseline to time in turns with it.
  std::vector<Scene> scenes;
  Recording counting;
  Recording clocking;
  /// Turns are timed until there are the fewest and the time is used up, or there are the most.
  unsigned fewest_turns = 0;
  unsigned most_turns = 0;
  /// For one run, in seconds.
  double run_limit = 0;
  /// Indices into DeviceFacts::counters.
  std::vector<uint32_t> counters;
  bool wants_images = false;
  /// The storage buffers to read back, as indices into the first scene's inputs.
  std::vector<uint32_t> kept_buffers;
  SamplePlan sampling;
};

struct DeviceFacts {
  LiveDevice device;
  /// The stages that can write to buffers, and those that have ballots.
  VkShaderStageFlags storing_stages = 0;
  VkShaderStageFlags ballot_stages = 0;
  bool has_timestamps = false;
  bool has_statistics = false;
  bool has_clock = false;
  bool has_16_bit_interface = false;
  bool reports_executables = false;
  std::vector<Counter> counters;
  /// The bytes of a storage buffer, and the workgroups along each axis.
  uint64_t largest_buffer = 0;
  std::array<uint32_t, 3> most_groups{};
  /// How the names of the compressed formats that it has start.
  std::vector<std::string> compressions;
};

struct Record {
  /// The words that the shaders wrote, without the zeros at their end.
  std::string bytes;
  /// In nanoseconds.
  double time = 0;
};

/// What a run left in something that it may write.
struct Written {
  enum class Kind : uint8_t { Buffer, Image, RenderTarget, Depth };

  Kind kind = Kind::Buffer;
  /// Of the scene's input, or a render target's location.
  uint32_t index = 0;
  /// A buffer's bytes are its one level. Samples are averaged.
  Texture texture;
  /// In an array of descriptors that differ.
  uint32_t element = no_index;
};

struct RunOutcome {
  Status status = Status::Done;
  Cause cause = Cause::Other;
  std::string message;
  /// All that the loader found. None if there is no loader.
  std::vector<std::string> device_names;
  bool has_loader = false;
  DeviceFacts facts;
  std::vector<Executable> executables;
  /// For each scene, in nanoseconds.
  std::vector<std::vector<double>> times;
  Record counts;
  Record clocks;
  OutputCheck output = OutputCheck::Same;
  std::vector<Counter> statistics;
  std::vector<double> counter_values;
  unsigned counter_passes = 0;
  /// By the first scene: its images if they were wanted, and all with RunMode::Outputs.
  std::vector<Written> written;
  /// With RunMode::Steps, those parts in their order.
  std::vector<std::string> kept_buffers;
  /// With RunMode::Steps, for each step: its invocations by stage.
  std::vector<std::map<VkShaderStageFlags, double>> invocations;
  /// With RunMode::Time, for each scene: how many of the executables are its own, and why it has
  /// no times, if it has none.
  std::vector<uint32_t> executable_counts;
  std::vector<std::string> refusals;
  /// Of the sample that was counted; 1 for the whole.
  uint32_t stride = 1;
};

std::string encode(const RunJob& job);
std::string encode(const RunOutcome& outcome);

/// These throw Error if `bytes` is not what encode() gives.
RunJob decode_run_job(const std::string& bytes);
RunOutcome decode_run_outcome(const std::string& bytes);

}  // namespace shaderlens
