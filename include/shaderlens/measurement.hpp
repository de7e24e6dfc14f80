// What running a pipeline on a device showed. docs/profile.md says how each figure is measured.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shaderlens/diagnostic.hpp"
#include "shaderlens/output_diff.hpp"
#include "shaderlens/request.hpp"
#include "shaderlens/sample.hpp"

namespace shaderlens {

/// How often some code ran. A wave counts each time it runs the code with any lane.
struct Executions {
  uint64_t invocations = 0;
  uint64_t waves = 0;
};

/// The code at a line. For a block it is the first line, and is 0 if the block has none.
struct PlaceRuns {
  std::string file;
  unsigned line = 0;
  std::string function;
  Executions runs;
};

struct LoopRuns {
  std::string file;
  unsigned line = 0;
  Executions entries;
  /// A wave goes round until its last lane has finished.
  Executions trips;
};

struct StageCounts {
  Stage stage = Stage::Compute;
  /// Of the SPIR-V that was counted. The counts apply to no other.
  std::string spirv_hash;
  /// If false, the device cannot count waves in this stage, and they are all 0.
  bool has_waves = false;
  /// 0 if it is not known, or waves differed in size.
  unsigned wave_size = 0;
  /// What the shader recorded, the entry's first. The rest is worked out from it.
  std::vector<Executions> counters;
  /// Of the SPIR-V. A function has its blocks once for each chain of calls that leads to it.
  std::vector<PlaceRuns> blocks;
  /// These two are sorted by file and line, and summed over all calls.
  std::vector<PlaceRuns> lines;
  std::vector<LoopRuns> loops;
};

/// The share of the lanes that were active in `runs`, from 0 to 1, if that is known.
std::optional<double> active_share(const StageCounts& stage, const Executions& runs);

/// In nanoseconds.
struct Timing {
  double median = 0;
  /// The middle half of the samples lies between these.
  double lower_quartile = 0;
  double upper_quartile = 0;
  std::vector<double> samples;
};

enum class Verdict : uint8_t { WithinNoise, Faster, Slower };

/// A pipeline's time beside that of another, which ran in turns with it.
struct TimeComparison {
  Timing baseline;
  /// The median of the turns' ratios of own time to the baseline's, and its 99% interval.
  double ratio = 1;
  double lowest = 1;
  double highest = 1;
  Verdict verdict = Verdict::WithinNoise;
  /// What it wrote against what the baseline wrote, and the values on its own lines.
  std::vector<OutputDiff> outputs;
  std::vector<LineRange> ranges;
};

/// The waves of one stage over time.
struct TimelineLane {
  Stage stage = Stage::Compute;
  uint64_t waves = 0;
  /// The mean number in flight in each equal slice of the timeline.
  std::vector<double> in_flight;
  unsigned peak = 0;
  /// In ticks of the device clock.
  double mean_life = 0;
  /// Where the device names its cores: how many ran a wave, and the most that one held at once.
  std::optional<unsigned> cores;
  std::optional<unsigned> peak_per_core;
};

struct Timeline {
  /// From the first wave's start to the last one's end. Vulkan gives the clock no unit.
  uint64_t ticks = 0;
  std::vector<TimelineLane> lanes;
  /// The time of the run that recorded it, in nanoseconds, if the device has timestamps.
  std::optional<double> time;
};

/// A pipeline statistic, or one of the vendor's hardware counters.
struct Counter {
  std::string name;
  std::string category;
  std::string description;
  std::string unit;
  /// Empty if it was not measured.
  std::optional<double> value;
};

struct LiveDevice {
  std::string name;
  std::string driver;
  /// Its times say nothing of a GPU's.
  bool is_cpu = false;
  /// Where the device tells them.
  std::optional<unsigned> cores;
  std::optional<unsigned> waves_per_core;
};

/// What a uniform, buffer, texture or vertex input held.
struct InputValue {
  std::string name;
  std::string value;
  /// It was made up, not given by the user.
  bool is_synthetic = true;
};

enum class OutputCheck : uint8_t {
  /// The counted run wrote the same bytes as a plain one.
  Same,
  /// Two plain runs differ already, as they may with atomics or races.
  Unsteady,
  Changed,
};

/// The part of a large workload that was counted.
struct CountedSample {
  /// `workgroups`, or `tiles` of the picture.
  std::string unit;
  uint64_t taken = 0;
  uint64_t whole = 0;
};

struct Profile {
  LiveDevice device;
  /// Such as `a draw of 3 vertices at 1280x720`.
  std::string workload;
  std::vector<InputValue> inputs;
  /// Of the shader without instrumentation.
  std::optional<Timing> timing;
  std::optional<TimeComparison> comparison;
  std::vector<StageCounts> stages;
  /// The time of the run that counted, in nanoseconds.
  std::optional<double> counting_time;
  OutputCheck output = OutputCheck::Same;
  std::optional<Timeline> timeline;
  std::vector<Counter> statistics;
  /// Those that were asked for, and the runs that it took to read them.
  std::vector<Counter> counters;
  unsigned counter_passes = 0;
  /// A sentence for each thing that this device could not measure.
  std::vector<std::string> unavailable;
  /// A PNG file of the first render target or storage image. Empty unless asked for.
  std::string picture;
  /// The bytes of the buffers that were asked for, in that order.
  std::vector<std::string> kept_buffers;
  /// If it is set, the counts of the compute or fragment stage are scaled up from it.
  std::optional<CountedSample> sample;
  /// The addresses and branches of each stage on these inputs, for several wave sizes.
  std::vector<StageSample> stage_samples;
  /// The files of the images that were asked for, in that order.
  std::vector<std::string> kept_images;
};

/// What two pipelines wrote on the same inputs.
struct OutputComparison {
  std::vector<OutputDiff> outputs;
  /// Of the new side, by file and line.
  std::vector<LineRange> ranges;
  LiveDevice device;
  /// As in Profile.
  std::string workload;
  std::vector<InputValue> inputs;
  /// Warnings where the comparison says less than it seems to.
  std::vector<Diagnostic> diagnostics;
};

struct DeviceOffer {
  LiveDevice device;
  /// Of all the devices that there are to choose from.
  std::vector<std::string> names;
  /// Its hardware counters, without values.
  std::vector<Counter> counters;
};

}  // namespace shaderlens
