#include "engine/stage_samples.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "analysis/sampling/sample.hpp"
#include "engine/launch.hpp"

namespace shaderlens {

namespace {

const StageSample* find_sample(const Profile& profile, Stage stage, unsigned wave_size) {
  const auto found = std::ranges::find_if(profile.stage_samples, [&](const StageSample& sample) {
    return sample.launch.stage == stage && sample.wave_size == wave_size;
  });
  return found == profile.stage_samples.end() ? nullptr : &*found;
}

/// By target and stage, the wave sizes of the last pipeline that had them.
struct RecentWaveSizes {
  std::mutex mutex;
  std::map<std::pair<std::string, Stage>, std::set<unsigned>> sizes;
};

RecentWaveSizes& recent_wave_sizes() {
  static RecentWaveSizes only;
  return only;
}

}  // namespace

StageSamples::StageSamples(const Build& build, const Workload& workload,
                           std::shared_ptr<const Replay> replay, Report& report)
    : build_(build), workload_(workload) {
  Workload without_files = workload;
  without_files.files.clear();
  live::WorkloadInputs inputs(without_files, {});
  inputs.replay = std::move(replay);
  scene_ = sketch_scene(build.job, scene_stages(build), inputs);
  for (const std::string& caveat :
       scene_.replay ? scene_.replay->caveats : std::vector<std::string>()) {
    report.diagnostics.push_back({Severity::Warning, caveat});
  }
  for (const Diagnostic& untaken : inputs.find_untaken()) {
    report.diagnostics.emplace_back(untaken).severity = Severity::Warning;
  }
}

const live::CountedStage* StageSamples::counted(const BuiltStage& stage) {
  const auto [entry, is_new] = counted_.try_emplace(&stage);
  std::optional<live::CountedStage>& counted = entry->second;
  try {
    if (is_new && build_.tracing != Tracing::Off) {
      counted = live::find_counted_stage(scene_.job.stages.at(stage.code));
    }
  } catch (const Error&) {
    return nullptr;
  }
  return counted ? &*counted : nullptr;
}

const std::optional<sampling::Samples>& StageSamples::sampled(const BuiltStage& stage,
                                                              unsigned wave_size) {
  const std::pair key(&stage, wave_size);
  if (!samples_.contains(key)) {
    const live::CountedStage* blocks = counted(stage);
    samples_.emplace(key, blocks == nullptr
                              ? std::nullopt
                              : sample_stage(*blocks, scene_, launch_of(stage, scene_, workload_),
                                             wave_size, sampling::Thoroughness::Quick));
  }
  return samples_.at(key);
}

void StageSamples::start_early(const std::string& target) {
  target_ = target;
  std::vector<std::pair<const BuiltStage*, unsigned>> expected;
  const std::scoped_lock lock(recent_wave_sizes().mutex);
  for (const BuiltStage& stage : build_.stages) {
    for (const unsigned size :
         std::exchange(recent_wave_sizes().sizes[{target, stage.stage}], {})) {
      expected.emplace_back(&stage, size);
    }
  }
  if (!expected.empty() && !early_.valid()) {
    early_ = std::async(std::launch::async, [this, expected] {
      for (const auto& [stage, size] : expected) {
        sampled(*stage, size);
      }
    });
  }
}

Grounds StageSamples::grounds_for(const BuiltStage& stage, unsigned wave_size,
                                  const Report& report) {
  // This waits for it. If it has failed, it will again below.
  early_ = {};
  if (!target_.empty()) {
    const std::scoped_lock lock(recent_wave_sizes().mutex);
    recent_wave_sizes().sizes[{target_, stage.stage}].insert(wave_size);
  }
  Grounds grounds{.launch = launch_of(stage, scene_, workload_),
                  .counted = counted(stage),
                  .counts = counts_of(report, stage.stage),
                  .tiles = tile_facts_of(scene_)};
  const char* formats = stage.stage == Stage::Vertex ? "attributes" : "render_targets";
  grounds.has_assumed_formats = std::ranges::count(report.inferred, formats) != 0;
  grounds.is_replayed = scene_.replay != nullptr;
  grounds.has_made_up_inputs = !scene_.replay || !scene_.replay->draw.is_replayed ||
                               std::ranges::count(scene_.inputs, no_index, &BoundInput::table) != 0;
  if (grounds.counts != nullptr &&
      (grounds.counts->counters.front().invocations == 0 ||
       (grounds.counts->has_waves && grounds.counts->counters.front().waves == 0))) {
    grounds.counts = nullptr;
  }
  if (grounds.counted == nullptr) {
    return grounds;
  }
  const StageSample* measured =
      report.profile ? find_sample(*report.profile, stage.stage, wave_size) : nullptr;
  const bool has_sizes = workload_.dispatch || workload_.resolution || workload_.vertices;
  if (report.profile && measured != nullptr && grounds.counts != nullptr &&
      (!has_sizes || measured->launch.description == grounds.launch.description)) {
    grounds.launch = measured->launch;
    grounds.sample = measured;
    grounds.has_made_up_inputs =
        std::ranges::any_of(report.profile->inputs, &InputValue::is_synthetic);
    return grounds;
  }
  if (const std::optional<sampling::Samples>& sample = sampled(stage, wave_size); sample) {
    grounds.sample = &sample->likely;
    grounds.others = grounds.counts == nullptr ? sample->others : grounds.others;
  }
  return grounds;
}

std::vector<StageSample> sample_thoroughly(const Build& build, const Scene& scene,
                                           Workload workload,
                                           const std::set<unsigned>& wave_sizes) {
  workload.vertices = scene.vertices;
  std::vector<StageSample> samples;
  for (const BuiltStage& stage : build.stages) {
    const live::CountedStage counted = live::find_counted_stage(scene.job.stages.at(stage.code));
    for (const unsigned wave_size : wave_sizes) {
      if (auto sample = sample_stage(counted, scene, launch_of(stage, scene, workload), wave_size,
                                     sampling::Thoroughness::Thorough)) {
        samples.push_back(std::move(sample->likely));
      }
    }
  }
  return samples;
}

}  // namespace shaderlens
