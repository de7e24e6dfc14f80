#include "features/profile/recordings.hpp"

#include <fmt/format.h>

#include <cstring>

#include "compile/spirv/early_tests.hpp"
#include "engine/measured.hpp"
#include "features/profile/timeline.hpp"
#include "features/profile/unrun.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::live {
namespace {

/// With padding, so that counters keep their alignment.
constexpr uint64_t stride_words = 4;
constexpr size_t timeline_slices = 200;
/// Two stages' records then fit the least that a storage buffer may hold.
constexpr uint64_t most_clocked_waves = 4'000'000;
/// Room for waves that are far from full, as along the edges of small triangles.
constexpr uint64_t fewest_lanes = 2;
constexpr uint64_t spare_waves = 65536;

spirv::RecordPlace next_place(const Recording& recording, spirv::RecordForm form) {
  return {0, recording.job.state.descriptors.back().binding, static_cast<uint32_t>(recording.words),
          form};
}

void replace_stage(Recording& recording, const CountedStage& original, spirv::Module module,
                   uint64_t words) {
  const Stage stage = original.entry.stage;
  // Only a replayed draw has anything in front of it.
  if (const PipelineState& state = recording.job.state;
      stage == Stage::Fragment && state.draw.is_replayed && !state.alpha_to_coverage) {
    keep_early_tests(original.module, module);
  }
  if (const std::optional<std::string> violation = spirv::find_violation(module)) {
    throw Error(Status::ToolFailed, fmt::format("shaderlens failed to instrument the {} shader: {}",
                                                name_of(stage), *violation));
  }
  std::ranges::find(recording.job.stages, vulkan_stage(stage), &StageCode::stage)->spirv =
      to_words(module);
  recording.words += words;
}

std::vector<uint32_t> words_of(const Record& record, uint64_t first, uint64_t count) {
  std::vector<uint32_t> words(count);
  const std::string_view bytes =
      std::string_view(record.bytes)
          .substr(std::min<size_t>(first * sizeof(uint32_t), record.bytes.size()),
                  count * sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

}  // namespace

Recordings::Recordings(const Build& build, const Scene& scene, const DeviceFacts& facts,
                       uint64_t invocations, bool may_sample, Profile& profile)
    : build_(build),
      facts_(facts),
      form_(spirv::record_form_for(facts.device)),
      counting_{spirv::with_record(scene.job)},
      clocking_(counting_) {
  if (!facts.has_clock) {
    profile.unavailable.emplace_back("Occupancy over time: the device has no clock for shaders.");
  }
  const auto capacity = static_cast<uint32_t>(
      std::min(most_clocked_waves, (invocations / fewest_lanes) + spare_waves));
  // The first word is for a sample's stride.
  counting_.words = stride_words;
  for (const BuiltStage& built : build.stages) {
    const Stage stage = built.stage;
    if ((facts.storing_stages & vulkan_stage(stage)) == 0) {
      profile.unavailable.push_back(fmt::format(
          "Counts of the {} shader: the device lets it write to no buffer.", name_of(stage)));
      continue;
    }
    RecordedStage& own = stages_.emplace_back(find_counted_stage(code_of(scene.job, stage)),
                                              (facts.ballot_stages & vulkan_stage(stage)) != 0);
    // The scene may have moved bindings, but saved counts are for the shader as it was built.
    own.counted.hash = spirv_hash_of(code_of(build.job, stage));
    const CountedStage& counted = own.counted;
    // A replayed draw need not cover the picture, whose tiles a sample is spread over.
    own.grid = may_sample && (scene.is_dispatch() || !scene.replay)
                   ? grid_to_sample(scene, counted, facts.device)
                   : std::nullopt;
    add_counting(own);
    if (!own.has_waves) {
      profile.unavailable.push_back(
          fmt::format("Waves, active lanes and occupancy of the {} shader: the device has no "
                      "subgroup operations there.",
                      name_of(stage)));
    } else if (facts.has_clock) {
      own.clocks = {clocking_.words, spirv::clocking_words(capacity, form_)};
      replace_stage(clocking_, counted,
                    spirv::clock_waves(counted.module, counted.entry, next_place(clocking_, form_),
                                       capacity, facts.device.cores.has_value()),
                    own.clocks.count);
    }
  }
  counting_.words = stages_.empty() ? 0 : counting_.words;
}

void Recordings::add_counting(RecordedStage& own) {
  const CountedStage& counted = own.counted;
  own.counts = {counting_.words, spirv::counting_words(counted.graph, form_)};
  spirv::RecordPlace place = next_place(counting_, form_);
  spirv::Module module =
      spirv::count_blocks(counted.module, counted.entry, counted.graph, place, own.has_waves);
  if (own.grid) {
    place.first_word = 0;
    module = skip_unsampled(module, counted.entry, *own.grid, place);
    sampling_ = plan_sampling(counted, *own.grid, facts_.device,
                              own.counts.first + spirv::counting_header_words(form_),
                              own.counts.first + own.counts.count);
  }
  replace_stage(counting_, counted, std::move(module), own.counts.count);
}

void Recordings::warn_of_unrun_code(const Profile& profile, Report& report) const {
  for (size_t index = 0; index < stages_.size(); ++index) {
    if (const std::optional<Diagnostic> warning = find_unrun_code(
            stages_[index].counted, profile.stages[index], build_.origins, profile.inputs)) {
      report.diagnostics.push_back(*warning);
    }
  }
}

void Recordings::read(const RunOutcome& outcome, Profile& profile) const {
  for (const RecordedStage& own : stages_) {
    spirv::BlockCounts counted =
        spirv::read_counts(words_of(outcome.counts, own.counts.first, own.counts.count), form_);
    StageCounts& counts =
        profile.stages.emplace_back(own.counted.entry.stage, own.counted.hash, own.has_waves,
                                    counted.wave_size, std::move(counted.counters));
    if (!counts_add_up(own.counted, counts)) {
      throw Error(
          Status::InputFailed,
          fmt::format("a loop of the {} shader ran until the device broke out of it, so it may "
                      "never end on these inputs",
                      name_of(counts.stage)));
    }
    if (own.grid && outcome.stride > 1) {
      profile.sample = scale_to_whole(*own.grid, outcome.stride, counts.counters);
    }
    tally(own.counted, build_.origins, counts);
  }
  if (facts_.has_timestamps && counting_.words != 0 && !profile.sample) {
    profile.counting_time = outcome.counts.time;
  }
  profile.output = outcome.output;
  read_timeline(outcome.clocks, profile);
}

void Recordings::read_timeline(const Record& record, Profile& profile) const {
  std::vector<StageSpans> all;
  for (const RecordedStage& own : stages_) {
    if (own.clocks.count == 0) {
      continue;
    }
    if (auto spans =
            spirv::read_spans(words_of(record, own.clocks.first, own.clocks.count), form_)) {
      all.push_back({own.counted.entry.stage, std::move(*spans)});
    } else {
      profile.unavailable.push_back(
          fmt::format("Occupancy of the {} shader: it had too many waves to record.",
                      name_of(own.counted.entry.stage)));
    }
  }
  Timeline timeline = make_timeline(all, facts_.device.cores.has_value(), timeline_slices);
  if (!timeline.lanes.empty()) {
    timeline.time = facts_.has_timestamps ? std::optional(record.time) : std::nullopt;
    profile.timeline = std::move(timeline);
  }
}

}  // namespace shaderlens::live
