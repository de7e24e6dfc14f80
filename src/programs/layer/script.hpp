// A submitted command buffer as one list of commands, with its secondary buffers written out in
// place, so that each run of a command can have queries of its own.
#pragma once

#include <unordered_map>

#include "features/capture/format.hpp"
#include "programs/layer/device.hpp"

namespace shaderlens::layer {

using recording::StepKind;

struct Line {
  Call call;
  StepKind kind = StepKind::None;
  /// The one that it binds, or runs.
  std::shared_ptr<const Pipeline> pipeline;
  /// The same for the same event in another frame.
  uint64_t key = 0;
  /// A query here takes one slot for each.
  uint32_t views = 1;
  bool is_in_pass = false;
  /// Between a suspended render pass and its resumption, nothing may be added.
  bool is_suspended = false;
  /// One of the application's own queries of statistics is running.
  bool is_in_query = false;
  /// For a region that one query can enclose: its last line, and how many such are around it.
  std::optional<size_t> region_end;
  unsigned depth = 0;
};

struct Script {
  VkCommandBuffer original = VK_NULL_HANDLE;
  std::vector<Line> lines;
  /// If not, the original must run, and nothing in it is measured.
  bool can_replay = true;
  /// It has generated commands, which name their pipelines.
  bool needs_own_pipelines = false;
};

/// What goes on from one of a queue's command buffers to the next, within a frame.
struct QueueProgress {
  /// For each open marker, a hash of its name and those around it.
  std::vector<uint64_t> markers;
  std::unordered_map<uint64_t, uint64_t> occurrences;
  bool is_suspended = false;
};

Script read_script(Device& device, VkCommandBuffer primary, QueuePlace queue,
                   QueueProgress& progress);

/// Null unless it begins a render pass object.
const VkRenderPassBeginInfo* pass_begun_by(const Call& call);

/// As a recording has it. It needs a line with a kind.
Json describe_step(const Line& line);

}  // namespace shaderlens::layer
