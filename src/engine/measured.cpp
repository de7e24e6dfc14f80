// Lays counts, fresh or saved, over a build and its machine code.
#include "engine/measured.hpp"

#include <fmt/format.h>

#include "analysis/counts/weights.hpp"
#include "compile/sources/file_access.hpp"
#include "output/profile_json.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {

std::optional<double> active_share(const StageCounts& stage, const Executions& runs) {
  if (stage.wave_size == 0 || runs.waves == 0) {
    return std::nullopt;
  }
  return static_cast<double>(runs.invocations) / static_cast<double>(runs.waves) / stage.wave_size;
}

const StageCounts* counts_of(const Report& report, Stage stage) {
  if (!report.profile) {
    return nullptr;
  }
  const auto found = std::ranges::find(report.profile->stages, stage, &StageCounts::stage);
  return found == report.profile->stages.end() ? nullptr : &*found;
}

namespace live {

namespace {

bool fits(const StageSample& sample, const CountedStage& stage) {
  const auto are_runs = [&](const std::vector<double>& runs) {
    return runs.size() == stage.graph.counters && runs.front() == 1 && std::ranges::min(runs) >= 0;
  };
  const auto is_sound = [&](const AccessSample& access) {
    return access.runs > 0 && access.bytes > 0 &&
           (!access.resource || *access.resource < sample.resources.size());
  };
  return are_runs(sample.wave_runs) && are_runs(sample.lane_runs) && are_runs(sample.group_runs) &&
         sample.launch.group_count() > 0 && sample.launch.group_lanes() > 0 &&
         sample.launch.invocations > 0 && sample.loops.size() == stage.graph.loops.size() &&
         std::ranges::all_of(sample.accesses, is_sound) &&
         std::ranges::all_of(
             sample.loops,
             [](const LoopSample& loop) { return !loop.bound || !loop.exits.empty(); }) &&
         std::ranges::all_of(sample.branches, [&](const BranchSample& branch) {
           return branch.block < stage.graph.blocks.size();
         });
}

Profile profile_for(const Build& build, const std::string& text, const std::string& file) {
  Profile profile = read_profile(text, file);
  for (StageCounts& counts : profile.stages) {
    if (std::ranges::count(build.stages, counts.stage, &BuiltStage::stage) == 0) {
      throw Error(Status::InputFailed,
                  fmt::format("this profile has counts of a {} shader, and the pipeline has none",
                              name_of(counts.stage)),
                  file);
    }
    const CountedStage stage = find_counted_stage(code_of(build.job, counts.stage));
    if (stage.hash != counts.spirv_hash) {
      throw Error(
          Status::InputFailed,
          fmt::format("this profile is of another {} shader: its source, options or compiler "
                      "differed, so its counts do not apply; profile it again",
                      name_of(counts.stage)),
          file);
    }
    if (counts.counters.size() != stage.graph.counters || !counts_add_up(stage, counts)) {
      throw Error(Status::InputFailed, "this profile is damaged: its counts do not add up", file);
    }
    if (!std::ranges::all_of(profile.stage_samples, [&](const StageSample& sample) {
          return sample.launch.stage != counts.stage || fits(sample, stage);
        })) {
      throw Error(Status::InputFailed, "this profile is damaged: its samples do not fit the shader",
                  file);
    }
    tally(stage, build.origins, counts);
  }
  return profile;
}

/// A uniform may decide a loop or a branch. A measurement of version 0.1 does not say what it had.
void require_same_values(const std::string& measurement, const Workload& workload) {
  const Json root = Json::parse(measurement);
  if (!root.value("workload", Json()).is_object()) {
    return;
  }
  const Json measured = root["workload"].value("values", Json::object());
  for (const auto& [name, value] : workload.values) {
    if (!measured.contains(name) || measured[name] != value) {
      throw Error(
          Status::InputFailed,
          fmt::format("it was not made with {}={}, so its counts do not apply; profile it again",
                      name, value));
    }
  }
}

}  // namespace

std::optional<Profile> load_profile(const Build& build, const Request& request, Report& report) {
  if (const std::string& file = request.profile_file; !file.empty()) {
    const FileAccess access(request);
    return profile_for(build, access.read(access.locate(file), file), file);
  }
  try {
    if (!request.saved_profile.empty()) {
      Profile profile = profile_for(build, request.saved_profile, "");
      require_same_values(request.saved_profile, request.workload);
      return profile;
    }
  } catch (const Error& error) {
    report.diagnostics.push_back({Severity::Note, "the saved measurement is not used: " +
                                                      error.diagnostics().front().message});
  }
  return std::nullopt;
}

std::optional<MeasuredRuns> measure_runs(const Shader& shader, const Build& build,
                                         const Report& report, const TripOptions& trips) {
  const StageCounts* counts = counts_of(report, shader.stages.back());
  if (counts == nullptr || shader.stages.size() != 1 ||
      (counts->has_waves ? counts->counters.front().waves : counts->counters.front().invocations) ==
          0) {
    return std::nullopt;
  }
  return weigh_blocks(shader.listing, shader.control_flow,
                      compute_runs(shader.listing, shader.control_flow, shader.correlation, trips),
                      find_counted_stage(code_of(build.job, counts->stage)), *counts);
}

}  // namespace live
}  // namespace shaderlens
