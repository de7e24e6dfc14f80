#include "features/frame/work.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

#include "base/hash.hpp"

namespace shaderlens::frame {
namespace {

using capture::Invocations;

/// Dispatches that differ in a buffer up to this size get estimates of their own.
constexpr uint64_t most_parameter_bytes = 4096;
constexpr VkShaderStageFlags vertex_bit = VK_SHADER_STAGE_VERTEX_BIT;
constexpr VkShaderStageFlags fragment_bit = VK_SHADER_STAGE_FRAGMENT_BIT;

std::optional<double> argument(const Event& event, std::string_view name) {
  const auto found =
      std::ranges::find(event.arguments, name, &std::pair<std::string, int64_t>::first);
  return found == event.arguments.end() ? std::nullopt
                                        : std::optional(static_cast<double>(found->second));
}

std::optional<capture::KeptEvent> try_kept(const Capture& capture, Index event) {
  try {
    return capture::kept_event(capture, event);
  } catch (const Error& error) {
    if (error.diagnostics().front().cause != Cause::Unsupported) {
      throw;
    }
    return std::nullopt;
  }
}

void note_doubtful_inputs(Index event, const capture::KeptEvent& kept, FrameWork& work) {
  const Replay& replay = kept.segment->replay;
  SeenTables seen;
  for (const ReplayUse& use : uses_of(replay, replay.earlier[kept.step], seen)) {
    const ReplayResource& resource = replay.resources[resource_of(replay, use)];
    if (!resource.missing.empty()) {
      work.doubts
          ["the capture lacks some inputs as they found them, so their counts may be off; `--event "
           "N --export` names those"]
              .insert(event);
    }
    if (resource.is_in_host_memory && use.role == ReplayUse::Role::Written) {
      work.doubts
          ["a buffer that they write is in the host's memory, which a discrete card reaches more "
           "slowly than the estimate takes"]
              .insert(event);
    }
  }
}

std::string parameters_of(const capture::KeptEvent& kept) {
  const Replay& replay = kept.segment->replay;
  const ReplayStep& step = replay.earlier[kept.step];
  std::string bytes(step.push_constants.begin(), step.push_constants.end());
  for (const ReplayBinding& binding : step.bindings) {
    for (const ReplaySlot& slot : replay.tables[binding.table]) {
      if (slot.view != no_index) {
        const ReplayView& view = replay.views[slot.view];
        bytes += fmt::format(
            "{} {}", replay.resources[view.resource].shape().extent_at(view.range.baseMipLevel),
            static_cast<int>(view.format));
      } else if (slot.range.resource != no_index && slot.range.size <= most_parameter_bytes &&
                 !binding.is_written) {
        bytes += replay.bytes_of(slot.range);
      }
    }
  }
  return hash_of(bytes);
}

class WorkFinder {
 public:
  explicit WorkFinder(const Capture& capture) : capture_(capture) {}

  void add(Index pass, Index index) {
    const Event& event = capture_.events[index];
    if (event.kind == EventKind::Rays || !event.pipeline) {
      work_
          .unknown[event.pipeline ? "the search through the scene is not modelled"
                                  : "the capture has no pipeline for them"]
          .push_back(index);
      return;
    }
    const std::optional<capture::KeptEvent> kept = try_kept(capture_, index);
    if (kept) {
      note_doubtful_inputs(index, *kept, work_);
    }
    const CapturedPipeline& pipeline = capture_.pipelines[*event.pipeline];
    const bool is_dispatch = event.kind == EventKind::Dispatch;
    Batch batch{*event.pipeline, index, kept.has_value()};
    if (is_dispatch ||
        std::ranges::count(pipeline.stages, Stage::Mesh, &CapturedStage::stage) != 0) {
      const std::optional<std::array<uint32_t, 3>> groups = groups_of(event, kept);
      if (!groups) {
        work_.unknown["their workgroups are in a buffer, which `record --inputs` keeps"].push_back(
            index);
        return;
      }
      batch.groups = *groups;
      if (std::ranges::count(batch.groups, 0U) != 0) {
        return;
      }
    }
    const Invocations counts = is_dispatch ? Invocations() : invocations_of(index, kept);
    const std::string key =
        fmt::format("{} {} {} {}", batch.pipeline, batch.groups, is_dispatch ? 0 : pass,
                    is_dispatch && kept ? parameters_of(*kept) : "");
    const auto [entry, is_new] = batches_.try_emplace(key, work_.batches.size());
    Batch& own = is_new ? work_.batches.emplace_back(batch) : work_.batches[entry->second];
    own.events[index] = counts;
    const auto weight = [&](Index each, bool has_inputs) {
      const Invocations& its = own.events[each];
      return std::pair(has_inputs, its.contains(fragment_bit) ? its.at(fragment_bit) : 0);
    };
    if (weight(index, batch.has_inputs) > weight(own.chosen, own.has_inputs)) {
      own.chosen = index;
      own.has_inputs = batch.has_inputs;
    }
  }

  FrameWork take() { return std::move(work_); }

 private:
  std::optional<std::array<uint32_t, 3>> groups_of(const Event& event,
                                                   const std::optional<capture::KeptEvent>& kept) {
    std::array<uint32_t, 3> groups{};
    if (argument(event, "groupCountX")) {
      std::ranges::transform(std::array{"groupCountX", "groupCountY", "groupCountZ"},
                             groups.begin(), [&](const char* name) {
                               return static_cast<uint32_t>(argument(event, name).value_or(1));
                             });
      return groups;
    }
    if (event.kind != EventKind::Dispatch) {
      return std::nullopt;
    }
    if (kept) {
      const Replay& replay = kept->segment->replay;
      const std::string bytes = replay.bytes_of(replay.earlier[kept->step].arguments);
      std::memcpy(groups.data(), bytes.data(), std::min(bytes.size(), sizeof(groups)));
      return groups;
    }
    const Invocations recorded = capture::recorded_invocations(event);
    if (!recorded.contains(VK_SHADER_STAGE_COMPUTE_BIT)) {
      return std::nullopt;
    }
    const auto [entry, is_new] = lanes_.try_emplace(event.pipeline.value_or(0));
    if (is_new) {
      const auto [x, y, z] = capture::build_of(capture::load_pipeline(capture_, entry->first))
                                 .job.demands.workgroup_size;
      entry->second = std::max(1.0, static_cast<double>(x) * y * z);
    }
    work_.assumptions.insert(
        "An indirect dispatch whose inputs were not kept has its workgroups in one row.");
    return {{static_cast<uint32_t>(
                 std::min(recorded.at(VK_SHADER_STAGE_COMPUTE_BIT) / entry->second, 1e9)),
             1, 1}};
  }

  Invocations invocations_of(Index index, const std::optional<capture::KeptEvent>& kept) {
    const Event& event = capture_.events[index];
    Invocations counts = capture::recorded_invocations(event);
    if (kept && counts.empty()) {
      work_.assumptions.insert("Vertices and fragments were counted in a replay on lavapipe.");
      return replayed_counts(*kept);
    }
    const std::optional<double> vertices =
        argument(event, argument(event, "indexCount") ? "indexCount" : "vertexCount");
    if (counts.empty() && vertices) {
      work_.assumptions.insert("A draw without statistics shades a vertex for each index.");
      counts[vertex_bit] = *vertices * argument(event, "instanceCount").value_or(1);
    }
    return counts;
  }

  Invocations replayed_counts(const capture::KeptEvent& kept) {
    if (!replayed_.contains(kept.facts().place)) {
      std::vector<uint64_t> places;
      Replay replay =
          capture::replay_of_steps(capture_, *kept.segment, kept.segment->facts.size(), &places);
      for (ReplayResource& resource : replay.resources) {
        resource.after.clear();
      }
      if (!device_) {
        device_.emplace(live::software_device);
      }
      const std::vector<Invocations> counts = capture::run_earlier_steps(*device_, replay);
      for (size_t step = 0; step < counts.size(); ++step) {
        replayed_[places.at(step)] = counts[step];
      }
    }
    return replayed_[kept.facts().place];
  }

  const Capture& capture_;
  FrameWork work_;
  std::map<std::string, size_t> batches_;
  /// By pipeline.
  std::map<Index, double> lanes_;
  /// By place.
  std::map<uint64_t, Invocations> replayed_;
  std::optional<live::Connection> device_;
};

}  // namespace

FrameWork find_work(const Capture& capture, const std::vector<Pass>& passes) {
  WorkFinder finder(capture);
  for (const Pass& pass : passes) {
    for (const Index action : pass.actions) {
      finder.add(pass.summary.event, action);
    }
  }
  return finder.take();
}

Replay replay_of_batch(const Capture& capture, const Batch& batch,
                       const capture::LoadedPipeline& pipeline) {
  Replay replay;
  if (batch.has_inputs) {
    replay = capture::replay_of_event(capture, batch.chosen,
                                      capture::kept_event(capture, batch.chosen), pipeline);
  } else {
    const auto [width, height] =
        capture.events[pass_around(capture, batch.chosen)].size.value_or(std::array{1920U, 1080U});
    replay.event.action = capture.events[batch.chosen].kind == EventKind::Dispatch
                              ? ReplayAction::Dispatch
                              : ReplayAction::Draw;
    replay.event.targets.area.extent = {width, height};
    std::ranges::copy(batch.groups, replay.event.numbers.begin());
  }
  replay.invocations.clear();
  for (const auto& [event, counts] : batch.events) {
    for (const auto& [stage, count] : counts) {
      replay.invocations[stage] += count;
    }
  }
  return replay;
}

}  // namespace shaderlens::frame
