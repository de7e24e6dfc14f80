#include "compile/scene/replayed_job.hpp"

#include <fmt/format.h>

#include "compile/scene/stage_facts.hpp"
#include "compile/spirv/guards.hpp"
#include "model/formats.hpp"

namespace shaderlens::live {
namespace {

void fit_attachment(const Replay& replay, const std::string& name, uint32_t& view, VkFormat& format,
                    uint32_t samples) {
  if (view == no_index || format == VK_FORMAT_UNDEFINED) {
    view = no_index;
    format = VK_FORMAT_UNDEFINED;
    return;
  }
  const uint32_t own_samples = replay.resources[replay.views[view].resource].samples;
  if (format != replay.format_of(view) || samples != own_samples) {
    const auto describe = [](VkFormat own, uint32_t count) {
      return fmt::format("{}{}", describe_format(own).name,
                         count > 1 ? fmt::format(" with {} samples", count) : "");
    };
    throw Error(
        Status::InputFailed,
        fmt::format("the pipeline state has {} for {}, but the replayed event draws to {}; to "
                    "try another, take `replay` out of the workload",
                    describe(format, samples), name,
                    describe(replay.format_of(view), own_samples)));
  }
}

void fit_attachments(const Replay& replay, ReplayTargets& targets, PipelineState& state) {
  targets.colours.resize(state.render_targets.size(), no_index);
  for (size_t index = 0; index < targets.colours.size(); ++index) {
    fit_attachment(replay, fmt::format("target {}", index), targets.colours[index],
                   state.render_targets[index], state.samples);
  }
  fit_attachment(replay, "the depth", targets.depth, state.depth_format, state.samples);
  state.subpass_inputs.clear();
  for (const uint32_t view : targets.inputs) {
    state.subpass_inputs.push_back(replay.format_of(view));
  }
  state.inputs_from_earlier_subpass = false;
  state.fragment_density_map = false;
  state.draw.view_mask = targets.view_mask;
}

}  // namespace

void fit_to_step(const Replay& replay, const DrawState& draw, ReplayStep& step, Job& job) {
  job.state.draw = draw;
  fit_attachments(replay, step.targets, job.state);
  // A layout may have room for a million descriptors, which few devices take as we bind them.
  std::map<std::pair<uint32_t, uint32_t>, size_t> lengths;
  for (const ReplayBinding& binding : step.bindings) {
    lengths[{binding.set, binding.binding}] = replay.tables[binding.table].size();
  }
  for (const StageCode& code : job.stages) {
    const StageFacts stage(code);
    for (const spirv::Resource& resource : stage.reflection.resources) {
      size_t& length = lengths[{resource.set, resource.binding}];
      length = std::max<size_t>(length, resource.count);
    }
    step.writes_addresses |= step.reads_addresses && use_of_addresses(stage.module).writes;
  }
  for (Descriptor& descriptor : job.state.descriptors) {
    if (descriptor.immutable_samplers.empty()) {
      descriptor.count =
          static_cast<uint32_t>(std::max<size_t>(lengths[{descriptor.set, descriptor.binding}], 1));
    }
  }
}

}  // namespace shaderlens::live
