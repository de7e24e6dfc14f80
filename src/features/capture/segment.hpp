// A render pass or a dispatch with all that it reads: the unit in which inputs are kept.
#pragma once

#include "features/capture/tree.hpp"
#include "model/replay.hpp"

namespace shaderlens::capture {

struct StepFacts {
  /// As CaptureContents::places; 0 for a clear or a resolve.
  uint64_t place = 0;
  uint64_t pipeline = 0;
  /// Among the segment's.
  uint32_t drawn = no_index;
  /// Why it cannot be replayed, as a clause. It then uses nothing.
  std::string problem;
};

struct AttachmentUse {
  uint32_t view = 0;
  /// The aspects whose contents count when the pass begins, and when it ends.
  VkImageAspectFlags loaded = 0;
  VkImageAspectFlags stored = 0;
};

struct Segment {
  /// All steps are its earlier ones. They have no jobs and no viewports yet.
  Replay replay;
  /// One for each step.
  std::vector<StepFacts> facts;
  /// Dynamic state, as fix_dynamic_state() takes it.
  std::vector<Tree> drawn;
  std::vector<AttachmentUse> attachments;
  /// It has all the steps that the application had, so they lead to `after`.
  bool is_whole = true;
  /// A step that cannot be replayed may write to any buffer or storage image.
  bool has_unknown_writes = false;
};

/// Lists the parts that it reads in `before` and those that it leaves in `after`, without contents.
void list_needed_parts(Segment& segment);

/// The parts that it may write, by resource.
std::vector<std::pair<uint32_t, ReplayPart>> written_parts(const Segment& segment);

/// Drops the steps after the last for which `is_wanted` holds. False if there is none.
bool trim_segment(Segment& segment, const std::function<bool(uint64_t)>& is_wanted);

std::string pack_segment(const Segment& segment);

/// It has no `packed` yet. Throws Error if it is damaged.
Segment unpack_segment(std::string_view packed);

}  // namespace shaderlens::capture
