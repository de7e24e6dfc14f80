// Pairs the passes of two frames.
#include <deque>
#include <functional>

#include "shaderlens/frame.hpp"

namespace shaderlens {
namespace frame {
namespace {

/// Passes with equal keys go together in their order, and an empty key goes with none.
void pair_by(const std::function<std::string(const FramePass&)>& key, FrameDiff& diff,
             std::vector<bool>& is_taken) {
  std::map<std::string, std::deque<Index>> free;
  for (Index index = 0; index < is_taken.size(); ++index) {
    if (const std::string own = key(diff.before.passes[index]); !is_taken[index] && !own.empty()) {
      free[own].push_back(index);
    }
  }
  for (size_t index = 0; index < diff.passes.size(); ++index) {
    std::deque<Index>& fitting = free[key(diff.after.passes[index])];
    if (!diff.passes[index].before && !fitting.empty()) {
      is_taken[fitting.front()] = true;
      const FramePass& before = diff.before.passes[fitting.front()];
      const FramePass& after = diff.after.passes[index];
      diff.passes[index].before = fitting.front();
      diff.passes[index].is_unlike =
          before.has_inputs != after.has_inputs || before.has_counts != after.has_counts;
      fitting.pop_front();
    }
  }
}

bool has_gpu_times(const Capture& capture) {
  return !capture.is_cpu && !capture.events.empty() && capture.events.front().time;
}

}  // namespace
}  // namespace frame

FrameDiff compare_frames(const Capture& before, const Capture& after,
                         std::vector<std::string> targets) {
  const bool compares_measured =
      frame::has_gpu_times(before) && frame::has_gpu_times(after) && before.device == after.device;
  if (targets.empty() && !compares_measured) {
    targets = Request().targets;
  }
  FrameDiff diff{estimate_frame(before, {targets}), estimate_frame(after, {targets}),
                 compares_measured};
  for (Index index = 0; index < diff.after.passes.size(); ++index) {
    diff.passes.push_back({.after = index});
  }
  std::vector<bool> is_taken(diff.before.passes.size());
  frame::pair_by([](const FramePass& pass) { return pass.shaders_hash + pass.name; }, diff,
                 is_taken);
  frame::pair_by([](const FramePass& pass) { return pass.is_named ? pass.name : ""; }, diff,
                 is_taken);
  frame::pair_by(&FramePass::shaders_hash, diff, is_taken);
  frame::pair_by(&FramePass::name, diff, is_taken);
  for (Index index = 0; index < is_taken.size(); ++index) {
    if (!is_taken[index]) {
      diff.passes.push_back({.before = index});
    }
  }
  return diff;
}

}  // namespace shaderlens
