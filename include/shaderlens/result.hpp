// What an analysis gives. The JSON of docs/json.md is a direct image of it.
#pragma once

#include <array>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "shaderlens/analysis.hpp"
#include "shaderlens/card.hpp"
#include "shaderlens/cost.hpp"
#include "shaderlens/diagnostic.hpp"
#include "shaderlens/estimate.hpp"
#include "shaderlens/measurement.hpp"
#include "shaderlens/request.hpp"
#include "shaderlens/targets.hpp"

namespace shaderlens {

struct Statistic {
  std::string name;
  std::variant<bool, int64_t, uint64_t, double> value;
};

/// A program in one of the forms it takes on its way to machine code.
struct Intermediate {
  std::string name;
  std::string text;
};

/// The same executable with no uniform pinned.
struct Unpinned {
  double cost = 0;
  unsigned instructions = 0;
  /// Of the main register file.
  unsigned peak_live = 0;
  /// As many lanes, in waves of the pinned shader's size.
  unsigned waves = 0;
};

/// One executable. A driver may merge stages into one, or make several of one stage.
struct Shader {
  std::string name;
  std::vector<Stage> stages;
  std::string file;
  std::string entry;
  /// It stands for its stage: the widest SIMD variant, and not the binning pass.
  bool is_primary = false;
  /// Of the machine code. Equal code has equal hashes.
  std::string code_hash;
  /// The driver's own names and values.
  std::vector<Statistic> driver_statistics;
  std::vector<Intermediate> intermediates;
  Listing listing;
  Correlation correlation;
  ControlFlow control_flow;
  Liveness liveness;
  Dependencies dependencies;
  /// One list for each register file.
  std::vector<std::vector<PeakValue>> peak_values;
  Occupancy occupancy;
  /// The statistics that the vendor defines, if it does.
  std::vector<Count> counts;
  Cost cost;
  std::vector<Advice> advice;
  std::optional<Unpinned> unpinned;
  /// For a compute, task or mesh shader.
  std::optional<std::array<unsigned, 3>> workgroup_size;
  /// The HLSL semantics of its first stage's inputs, by location: `TEXCOORD0`.
  std::map<unsigned, std::string> input_semantics;
  /// That of a primary executable includes the other passes that its stage needs.
  Estimate estimate;
  /// It holds code of its stage that the primary executable lacks, as Mali's varying shader does.
  bool is_further_part = false;
  ThreadCycles thread_cycles;
};

/// Whether it is the primary executable of its stage, or a further part. Those hold all its code.
inline bool is_part_of_stage(const Shader& shader) {
  return shader.is_primary || shader.is_further_part;
}

/// How much the locations tell. The code is always that of a build without debug flags.
enum class Tracing : uint8_t {
  Off,
  /// All the lines and callers that the front end records.
  Full,
  /// Some are missing, and a note says why.
  Partial,
};

struct TargetResult {
  Target target;
  std::string frontend;
  std::string backend;
  /// The languages that the shader passed through.
  std::string route;
  Tracing tracing = Tracing::Off;
  /// What the shaders' counts are called, such as `adreno`; empty if there are none.
  std::string counts_name;
  std::vector<Shader> shaders;
  /// What the shaders' estimates are for.
  Card card;
};

/// The name of the target that stands for the installed driver.
constexpr const char* device_target = "device";

/// An executable as the installed driver describes it. There is no listing to analyse.
struct DeviceShader {
  std::string name;
  std::vector<Stage> stages;
  std::string file;
  std::string entry;
  unsigned wave_size = 0;
  std::vector<Statistic> driver_statistics;
  /// Its disassembly and other forms, if the driver shows any.
  std::vector<Intermediate> intermediates;
};

struct DeviceResult {
  LiveDevice device;
  std::string frontend;
  std::string route;
  std::vector<DeviceShader> shaders;
};

/// A line's share of its stage's cost, from 0 to 1.
struct MeanShare {
  Stage stage = Stage::Fragment;
  std::string file;
  unsigned line = 0;
  /// Means over the targets that have code for the stage.
  double self = 0;
  double inclusive = 0;
  /// Its self share in each result; 0 in one that has no code for the stage.
  std::vector<double> by_target;
};

/// Whether any of its primary executables holds code of the stage.
bool has_stage(const TargetResult& result, Stage stage);

/// A share is of all the executables that are part of the stage. Sorted by stage, file and line.
std::vector<MeanShare> compute_mean_shares(const std::vector<TargetResult>& results);

/// Something that the input left open, and what was taken for it.
struct Assumption {
  std::string topic;
  std::string value;

  bool operator==(const Assumption&) const = default;
};

struct Report {
  /// The worst that happened. Targets that worked have their results even if others failed.
  Status status = Status::Done;
  std::vector<Diagnostic> diagnostics;
  std::vector<Assumption> assumptions;
  /// The lines of each file that a location names, where they could be read.
  std::map<std::string, std::vector<std::string>> sources;
  std::vector<TargetResult> results;
  /// Only with several results.
  std::vector<MeanShare> mean_shares;
  /// The state that the drivers got, and the names of those of its fields that were inferred.
  PipelineOptions state;
  std::vector<std::string> inferred;
  /// For the target `device`.
  std::optional<DeviceResult> device_result;
  /// What was measured, now or earlier.
  std::optional<Profile> profile;
  /// Every file that the analysis read, also if it failed: the inputs, what the compilers say that
  /// they included or imported, and any cost file or profile. Absolute, sorted and each once.
  std::vector<std::string> files_read;
  /// The value in force of each specialisation constant, by its name or else its id.
  std::vector<Setting> constants;
  /// What the request said of it, without the files.
  Workload workload;
  /// What each stage was compiled as, with all the defines and flags that it got.
  std::vector<Input> inputs;
  /// Where it looked for a file in vain. One that appears there could change the result.
  std::vector<std::string> files_missed;
};

/// Null unless the report has a profile that counted this stage.
const StageCounts* counts_of(const Report& report, Stage stage);

}  // namespace shaderlens
