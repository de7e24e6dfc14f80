// What the library asks of the runner, the process that drives a real device, and what it gets
// back.
#pragma once

#include "model/job.hpp"
#include "shaderlens/measurement.hpp"

namespace shaderlens {

/// `bytes`, and then their part from `repeat_from` on, again and again up to `size`.
struct BufferData {
  std::string bytes;
  uint64_t repeat_from = 0;
  uint64_t size = 0;
};

struct ImageData {
  VkImageViewType view = VK_IMAGE_VIEW_TYPE_2D;
  std::array<uint32_t, 3> extent{1, 1, 1};
  uint32_t layers = 1;
  uint32_t samples = 1;
  /// The bytes of a PNG or JPEG file, which then settles the width and height. Else it is noise.
  std::string file;
  uint64_t seed = 0;
};

/// What one binding holds. All elements of an array hold the same.
struct BoundInput {
  uint32_t set = 0;
  uint32_t binding = 0;
  std::string name;
  /// Of an image or a texel buffer.
  VkFormat format = VK_FORMAT_UNDEFINED;
  BufferData buffer;
  ImageData image;
  /// Every stage declares that it does not write it.
  bool is_read_only = true;
  /// Its sampler compares depths.
  bool compares = false;
  /// For a subpass input.
  uint32_t attachment = 0;
};

/// A pipeline with all that it needs to run.
struct Scene {
  Job job;
  std::vector<BoundInput> inputs;
  std::string push_constants;
  std::vector<BufferData> vertex_buffers;
  /// Workgroups, for a dispatch.
  std::array<uint32_t, 3> groups{};
  uint32_t vertices = 0;
  std::array<uint32_t, 2> resolution{};
  /// The first row of its textures and its picture is the lowest, as in OpenGL.
  bool is_upside_down = false;

  [[nodiscard]] bool is_dispatch() const {
    return job.stages.front().stage == VK_SHADER_STAGE_COMPUTE_BIT;
  }
};

/// The first scene's pipeline, instrumented. Its last descriptor is for the record.
struct Recording {
  Job job;
  /// 0 if there is to be no such run.
  uint64_t words = 0;
};

enum class RunMode : uint8_t {
  Describe,
  /// Only make the first scene's pipeline, and read its executables.
  Compile,
  Measure,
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
  bool wants_picture = false;
  /// The storage buffers to read back, as indices into the first scene's inputs.
  std::vector<uint32_t> kept_buffers;
};

struct DeviceFacts {
  LiveDevice device;
  /// The stages that can write to buffers, and those that have ballots.
  VkShaderStageFlags storing_stages = 0;
  VkShaderStageFlags ballot_stages = 0;
  bool has_timestamps = false;
  bool has_statistics = false;
  bool has_clock = false;
  bool reports_executables = false;
  std::vector<Counter> counters;
};

struct Record {
  /// The words that the shaders wrote, without the zeros at their end.
  std::string bytes;
  /// In nanoseconds.
  double time = 0;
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
  std::string picture;
  std::vector<std::string> kept_buffers;
};

std::string encode(const RunJob& job);
std::string encode(const RunOutcome& outcome);

/// These throw Error if `bytes` is not what encode() gives.
RunJob decode_run_job(const std::string& bytes);
RunOutcome decode_run_outcome(const std::string& bytes);

}  // namespace shaderlens
