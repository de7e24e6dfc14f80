// From a capture's kept inputs to replays that a device can run.
#pragma once

#include "compile/drivers/connection.hpp"
#include "engine/build.hpp"
#include "features/capture/loaded.hpp"
#include "features/capture/segment.hpp"

namespace shaderlens::capture {

using Invocations = std::map<VkShaderStageFlags, double>;

/// A draw or dispatch among the steps of its segment.
struct KeptEvent {
  std::shared_ptr<const Segment> segment;
  size_t step = 0;

  [[nodiscard]] const StepFacts& facts() const { return segment->facts[step]; }
  [[nodiscard]] const Tree& drawn() const { return segment->drawn[facts().drawn]; }
};

/// Throws Error, which says why, unless its inputs were kept and it can be replayed.
KeptEvent kept_event(const Capture& capture, Index event);

/// Its pipeline as far as SPIR-V for a driver.
Build build_of(const LoadedPipeline& pipeline);

/// The first `count` steps as the earlier ones of a replay, which has no event. Those that cannot
/// be replayed are left out, with a caveat. `places` gets that of each step that is left.
Replay replay_of_steps(const Capture& capture, const Segment& segment, size_t count,
                       std::vector<uint64_t>* places = nullptr);

/// The event alone, with the resources as they stood before its segment.
Replay replay_of_event(const Capture& capture, Index event, const KeptEvent& kept,
                       const LoadedPipeline& pipeline);

/// Runs its earlier steps, and gives its `after` parts the contents that they leave. Returns each
/// step's invocations.
std::vector<Invocations> run_earlier_steps(const live::Connection& device, Replay& replay);

/// By the device's statistics; empty if the event has none.
Invocations recorded_invocations(const Event& event);

/// All that a project needs to run the event. `pipeline` has the event's state.
Replay exported_replay(const Capture& capture, Index event, const KeptEvent& kept,
                       const LoadedPipeline& pipeline);

/// By set and binding, what the shaders call them.
std::map<std::pair<uint32_t, uint32_t>, std::string> names_of_bindings(
    const LoadedPipeline& pipeline);

}  // namespace shaderlens::capture
