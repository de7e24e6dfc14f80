#include "features/capture/event_replay.hpp"

#include <fmt/format.h>

#include <cstring>

#include "base/files.hpp"
#include "compile/scene/replayed_job.hpp"
#include "model/job_json.hpp"
#include "model/settings_json.hpp"

namespace shaderlens::capture {
namespace {

/// More earlier draws than this are run once, when the event is exported, and not for every replay.
constexpr long most_earlier_draws = 16;
constexpr double step_seconds = 120;
constexpr std::chrono::hours steps_limit{1};

/// With its viewports, and with the workgroups of an indirect dispatch.
ReplayStep completed_step(const Replay& replay, ReplayStep step, const LoadedPipeline& pipeline) {
  step.viewports = pipeline.draw.viewports;
  step.scissors = pipeline.draw.scissors;
  if (step.action == ReplayAction::Dispatch && step.arguments.resource != no_index) {
    const std::string bytes = replay.bytes_of(step.arguments);
    std::memcpy(step.numbers.data(), bytes.data(), std::min(bytes.size(), 3 * sizeof(uint32_t)));
  }
  return step;
}

Replay without_steps(const Segment& segment) {
  const Replay& whole = segment.replay;
  return {.resources = whole.resources,
          .views = whole.views,
          .samplers = whole.samplers,
          .tables = whole.tables,
          .caveats = whole.caveats,
          .packed = whole.packed};
}

void add_caveat(const std::string& caveat, Replay& replay) {
  if (std::ranges::count(replay.caveats, caveat) == 0) {
    replay.caveats.push_back(caveat);
  }
}

void name_missing_inputs(const LoadedPipeline& pipeline, Replay& replay) {
  const auto name = [&](const std::string& title, const ReplayStep& part) {
    SeenTables seen;
    for (const ReplayUse& use : uses_of(replay, part, seen)) {
      if (const std::string& missing = replay.resources[resource_of(replay, use)].missing;
          !missing.empty()) {
        add_caveat(
            fmt::format("the capture does not hold {} as the event found it: {}", title, missing),
            replay);
      }
    }
  };
  const ReplayStep& event = replay.event;
  auto names = names_of_bindings(pipeline);
  for (const ReplayBinding& binding : event.bindings) {
    name("`" + names[{binding.set, binding.binding}] + "`", {.bindings = {binding}});
  }
  name("its vertices", {.vertex_buffers = event.vertex_buffers, .indices = event.indices});
  name("its indirect arguments", {.arguments = event.arguments, .count = event.count});
  name("its render target", {.targets = {.colours = event.targets.colours}});
  name("its depth buffer", {.targets = {.depth = event.targets.depth}});
}

/// Puts what the earlier steps leave in their place. No copy keeps the samples of an attachment.
void run_ahead(Replay& replay) {
  const auto draws = std::ranges::count_if(replay.earlier, &ReplayStep::runs_shaders);
  const std::vector<ReplayUse> uses = all_uses(replay);
  if (draws <= most_earlier_draws || std::ranges::any_of(uses, [&](const ReplayUse& use) {
        return use.role != ReplayUse::Role::Read &&
               replay.resources[resource_of(replay, use)].samples > 1;
      })) {
    return;
  }
  for (const auto& [index, part] : written_parts({replay})) {
    std::vector<ReplayPart>& after = replay.resources[index].after;
    if (std::ranges::count(after, part.place(), &ReplayPart::place) == 0) {
      after.push_back(part);
    }
  }
  run_earlier_steps(live::Connection(""), replay);
  replay.earlier.clear();
  for (ReplayResource& resource : replay.resources) {
    std::erase_if(resource.before, [&](const ReplayPart& part) {
      return std::ranges::count(resource.after, part.place(), &ReplayPart::place) != 0;
    });
    std::ranges::move(std::exchange(resource.after, {}), std::back_inserter(resource.before));
  }
}

Invocations count_by_replay(Replay replay, const LoadedPipeline& pipeline) {
  ReplayStep& step = replay.earlier.emplace_back(replay.event);
  step.job = static_cast<uint32_t>(replay.jobs.size());
  live::fit_to_step(replay, replay.draw, step, replay.jobs.emplace_back(build_of(pipeline).job));
  return run_earlier_steps(live::Connection(live::software_device), replay).back();
}

}  // namespace

KeptEvent kept_event(const Capture& capture, Index event) {
  pipeline_of_event(capture, event);
  const Event& own = capture.events[event];
  const uint64_t place = capture.contents->places.at(event);
  KeptEvent kept{own.has_inputs ? capture.contents->segment_at(place) : nullptr};
  std::string problem = own.inputs_problem;
  if (kept.segment) {
    kept.step = std::ranges::find(kept.segment->facts, place, &StepFacts::place) -
                kept.segment->facts.begin();
    if (kept.step == kept.segment->facts.size()) {
      damaged("an event is not among the steps of its pass");
    }
    problem = kept.facts().problem;
  } else if (problem.empty()) {
    problem = capture.kind == CaptureKind::Recording && own.kind != EventKind::Rays
                  ? "they were not kept; `record --inputs` keeps them"
                  : "those of such an event cannot be kept";
  }
  if (!problem.empty()) {
    throw Error(Cause::Unsupported, fmt::format("event {} has no inputs: {}", event, problem),
                capture.file);
  }
  return kept;
}

Build build_of(const LoadedPipeline& pipeline) {
  const TemporaryFolder empty;
  Request request = confined_request(spirv_revision(pipeline), empty);
  request.trace_source = request.keep_intermediates = false;
  Report report;
  return build_pipeline(load_sources(request, report), request, report);
}

Replay replay_of_steps(const Capture& capture, const Segment& segment, size_t count,
                       std::vector<uint64_t>* places) {
  Replay replay = without_steps(segment);
  std::map<std::pair<uint64_t, uint32_t>, LoadedPipeline> loaded;
  std::map<std::pair<uint64_t, std::string>, Job> built;
  std::map<std::pair<uint64_t, std::string>, uint32_t> jobs;
  for (size_t index = 0; index < count; ++index) {
    const auto& [place, id, drawn, problem] = segment.facts[index];
    const auto listed = std::ranges::find(capture.pipelines, id, &CapturedPipeline::id);
    if (places != nullptr) {
      places->resize(replay.earlier.size());
      places->push_back(place);
    }
    if (place == 0 && !segment.replay.earlier[index].runs_shaders()) {
      replay.earlier.push_back(segment.replay.earlier[index]);
      continue;
    }
    if (!problem.empty() || place == 0 || listed == capture.pipelines.end()) {
      add_caveat(fmt::format("the attachments lack an earlier draw of the pass: {}",
                             problem.empty() ? "the capture lacks its pipeline" : problem),
                 replay);
      continue;
    }
    const auto [entry, is_new] = loaded.try_emplace({id, drawn});
    LoadedPipeline& pipeline = entry->second;
    if (is_new) {
      pipeline = load_pipeline(capture, static_cast<Index>(listed - capture.pipelines.begin()),
                               segment.drawn[drawn]);
    }
    Job& plain = built[{id, compact_json(json_of(pipeline.settings))}];
    plain = plain.stages.empty() ? build_of(pipeline).job : plain;
    Job job = plain;
    ReplayStep& step = replay.earlier.emplace_back(
        completed_step(replay, segment.replay.earlier[index], pipeline));
    live::fit_to_step(replay, pipeline.draw.state, step, job);
    step.job = jobs.try_emplace({id, Tree(job.state).dump()}, replay.jobs.size()).first->second;
    if (step.job == replay.jobs.size()) {
      replay.jobs.push_back(std::move(job));
    }
    std::ranges::for_each(pipeline.caveats,
                          [&](const std::string& caveat) { add_caveat(caveat, replay); });
  }
  return replay;
}

Replay replay_of_event(const Capture& capture, Index event, const KeptEvent& kept,
                       const LoadedPipeline& pipeline) {
  Replay replay = without_steps(*kept.segment);
  replay.title =
      fmt::format("event {} of {}", event, std::filesystem::path(capture.file).filename().string());
  replay.event = completed_step(replay, kept.segment->replay.earlier[kept.step], pipeline);
  replay.draw = pipeline.draw.state;
  replay.invocations = recorded_invocations(capture.events[event]);
  for (ReplayResource& resource : replay.resources) {
    resource.after.clear();
  }
  std::ranges::copy(pipeline.caveats, std::back_inserter(replay.caveats));
  name_missing_inputs(pipeline, replay);
  return replay;
}

std::vector<Invocations> run_earlier_steps(const live::Connection& device, Replay& replay) {
  Replay sent = replay;
  drop_unused(sent);
  RunJob job{.mode = RunMode::Steps, .checks_bounds = true, .run_limit = step_seconds};
  job.scenes.push_back({.replay = std::make_shared<const Replay>(sent)});
  RunOutcome outcome = device.ask(std::move(job), steps_limit);
  size_t next = 0;
  for (size_t index = 0; index < replay.resources.size(); ++index) {
    std::vector<ReplayPart>& after = replay.resources[index].after = sent.resources[index].after;
    for (ReplayPart& part : after) {
      replay.set_bytes(part, outcome.kept_buffers.at(next++));
    }
  }
  return std::move(outcome.invocations);
}

Invocations recorded_invocations(const Event& event) {
  // By the bits of Vulkan's statistics.
  constexpr auto statistics = std::to_array<std::pair<Index, VkShaderStageFlags>>(
      {{2, VK_SHADER_STAGE_VERTEX_BIT},
       {3, VK_SHADER_STAGE_GEOMETRY_BIT},
       {7, VK_SHADER_STAGE_FRAGMENT_BIT},
       {8, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
       {9, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
       {10, VK_SHADER_STAGE_COMPUTE_BIT}});
  Invocations invocations;
  for (const auto& [index, stage] : statistics) {
    if (const auto found = event.values.find(index); found != event.values.end()) {
      invocations[stage] = found->second;
    }
  }
  return invocations;
}

Replay exported_replay(const Capture& capture, Index event, const KeptEvent& kept,
                       const LoadedPipeline& pipeline) {
  Replay replay = replay_of_event(capture, event, kept, pipeline);
  if (replay.event.action == ReplayAction::Dispatch &&
      std::ranges::count(std::span(replay.event.numbers).first(3), 0U) != 0) {
    throw Error(Cause::Unsupported, fmt::format("event {} dispatches no workgroups", event),
                capture.file);
  }
  Replay earlier = replay_of_steps(capture, *kept.segment, kept.step);
  replay.earlier = std::move(earlier.earlier);
  replay.jobs = std::move(earlier.jobs);
  std::ranges::for_each(earlier.caveats,
                        [&](const std::string& caveat) { add_caveat(caveat, replay); });
  run_ahead(replay);
  drop_unused(replay);
  if (replay.event.action == ReplayAction::Dispatch) {
    replay.group_size = build_of(pipeline).job.demands.workgroup_size;
  } else if (replay.invocations.empty()) {
    replay.invocations = count_by_replay(replay, pipeline);
  }
  return replay;
}

std::map<std::pair<uint32_t, uint32_t>, std::string> names_of_bindings(
    const LoadedPipeline& pipeline) {
  std::map<std::pair<uint32_t, uint32_t>, std::string> names;
  for (const LoadedStage& stage : pipeline.stages) {
    const spirv::EntryPoint entry =
        entry_point_of(stage.module, {vulkan_stage(stage.stage), stage.entry});
    for (const spirv::Resource& resource : reflect(stage.module, entry).resources) {
      names[{resource.set, resource.binding}] =
          resource.name.empty() ? fmt::format("binding{}_{}", resource.set, resource.binding)
                                : resource.name;
    }
  }
  return names;
}

}  // namespace shaderlens::capture
