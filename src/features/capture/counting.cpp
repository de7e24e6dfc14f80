#include "features/capture/counting.hpp"

#include <fmt/format.h>

#include "analysis/counts/counts.hpp"
#include "base/files.hpp"
#include "compile/spirv/early_tests.hpp"
#include "compile/spirv/instrument.hpp"
#include "engine/measured.hpp"
#include "features/project/json.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::capture {
namespace {

struct NumberedStage {
  spirv::Origins origins;
  live::CountedStage counted;
  std::map<std::string, std::string> texts;
};

/// As an analysis does it, so that the counters are the same. Without places in a source, the
/// places are the lines of the SPIR-V text.
NumberedStage number_stage(const LoadedStage& stage) {
  StageCode code{vulkan_stage(stage.stage), stage.entry};
  spirv::DebugInfo info = spirv::read_debug_info(stage.module);
  if (!info.has_places()) {
    spirv::place_in_text(stage.module, spirv::disassemble(stage.module), stage.file, info);
  }
  NumberedStage numbered{.texts = info.embedded};
  code.spirv = to_words(
      numbered.origins.stamp(stage.module, info, entry_point_of(stage.module, code).function));
  numbered.counted = live::find_counted_stage(code);
  return numbered;
}

std::optional<StageCounts> counts_of(const Capture& capture, Index pipeline,
                                     const live::CountedStage& stage,
                                     const spirv::Origins& origins) {
  const auto found =
      capture.contents->counts.find({capture.pipelines[pipeline].id, stage.entry.stage});
  if (found == capture.contents->counts.end()) {
    return std::nullopt;
  }
  const auto& [by_wave, bytes] = found->second;
  std::vector<uint32_t> words(spirv::counting_words(stage.graph));
  if (bytes.size() != words.size() * sizeof(uint32_t)) {
    damaged(
        fmt::format("the counts of a {} shader do not fit its SPIR-V", name_of(stage.entry.stage)));
  }
  std::memcpy(words.data(), bytes.data(), bytes.size());
  spirv::BlockCounts read = spirv::read_counts(words);
  StageCounts counts{stage.entry.stage, stage.hash, by_wave, read.wave_size,
                     std::move(read.counters)};
  if (counts.counters.front().invocations == 0 || !live::counts_add_up(stage, counts)) {
    return std::nullopt;
  }
  live::tally(stage, origins, counts);
  return counts;
}

}  // namespace

recording::Message instrument_for_layer(const Tree& request, const std::string& code) {
  const Stage stage = stage_with_bit(whole(request, "stage")).value_or(Stage::RayTracing);
  const std::string entry = name_in(request, "entry");
  const LoadedStage original{stage, entry, "", read_valid_module(code, stage, entry)};
  const live::CountedStage counted = number_stage(original).counted;
  const spirv::RecordPlace place{.address = whole(request, "address")};
  const uint32_t waves = word(request, "waves");
  spirv::Module module =
      waves == 0 ? spirv::count_blocks(counted.module, counted.entry, counted.graph, place,
                                       flag(request, "by_wave"))
                 : spirv::clock_waves(counted.module, counted.entry, place, waves, false);
  if (stage == Stage::Fragment && !flag(request, "covers_by_alpha")) {
    keep_early_tests(original.module, module);
  }
  if (const std::optional<std::string> violation = spirv::find_violation(module)) {
    throw Error(Status::ToolFailed,
                fmt::format("instrumenting its {} shader failed: {}", name_of(stage), *violation));
  }
  const spirv::Words words = to_words(module);
  return {Tree{{"words", spirv::counting_words(counted.graph)}}.dump(),
          {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)}};
}

void add_counts(const Capture& capture, Index pipeline, const LoadedStage& stage,
                PipelineDetails& details) {
  if (!capture.contents->counts.contains({capture.pipelines[pipeline].id, stage.stage})) {
    return;
  }
  const NumberedStage numbered = number_stage(stage);
  if (std::optional<StageCounts> counts =
          counts_of(capture, pipeline, numbered.counted, numbered.origins)) {
    details.counts.push_back(std::move(*counts));
  } else {
    details.notes.push_back(
        fmt::format("the {} shader has no counts: it never ran, or the device broke out of a loop",
                    name_of(stage.stage)));
  }
  details.sources[stage.file] = split_lines(spirv::disassemble(stage.module));
  for (const auto& [file, source] : numbered.texts) {
    details.sources[file] = split_lines(decode_text(source));
  }
}

Profile profile_of(const Capture& capture, Index pipeline, const Build& build) {
  Profile profile{.device = {.name = capture.device, .is_cpu = capture.is_cpu},
                  .workload = recorded_workload};
  for (const BuiltStage& built : build.stages) {
    if (auto counts =
            counts_of(capture, pipeline, live::find_counted_stage(code_of(build.job, built.stage)),
                      build.origins)) {
      profile.stages.push_back(std::move(*counts));
    }
  }
  return profile;
}

}  // namespace shaderlens::capture
