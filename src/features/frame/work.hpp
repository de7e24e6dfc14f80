// How much each draw and dispatch of a frame runs, and which of them one estimate can stand for.
#pragma once

#include <set>

#include "features/capture/event_replay.hpp"
#include "features/frame/passes.hpp"

namespace shaderlens::frame {

/// Draws of one pass with one pipeline, or dispatches that are alike.
struct Batch {
  Index pipeline = 0;
  /// The event whose inputs stand for all: that with the most fragments.
  Index chosen = 0;
  bool has_inputs = false;
  /// The workgroups of each, if they are dispatches or draws of meshes.
  std::array<uint32_t, 3> groups{};
  std::map<Index, capture::Invocations> events;
};

struct FrameWork {
  std::vector<Batch> batches;
  /// By the reason, as a clause: the events that are in no batch.
  std::map<std::string, std::vector<Index>> unknown;
  /// In the same way, those whose estimates may be off.
  std::map<std::string, std::set<Index>> doubts;
  std::set<std::string> assumptions;
};

FrameWork find_work(const Capture& capture, const std::vector<Pass>& passes);

/// What the batch's estimate runs on.
Replay replay_of_batch(const Capture& capture, const Batch& batch,
                       const capture::LoadedPipeline& pipeline);

}  // namespace shaderlens::frame
