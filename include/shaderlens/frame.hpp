// A captured frame as a whole: its time on cards that the user does not own, its pictures, and
// whether its replays are faithful. docs/replay.md says how. All functions throw Error if they
// fail.
#pragma once

#include "shaderlens/capture.hpp"
#include "shaderlens/card.hpp"

namespace shaderlens {

struct FrameTime {
  double microseconds = 0;
  /// Some draw or dispatch of it has no estimate, so the true time is longer.
  bool is_partial = false;
};

/// One for each card of the estimate.
using FrameTimes = std::vector<FrameTime>;

struct FrameCard {
  std::string name;
  std::string title;
  FrameTime time;
  /// The sums of its shaders' ranges.
  double low = 0;
  double high = 0;
};

/// A render pass, or dispatches in a row that share a marker or else a pipeline.
struct FramePass {
  std::string name;
  /// The name is the application's own.
  bool is_named = false;
  /// The render pass, or the first dispatch.
  Index event = 0;
  unsigned actions = 0;
  std::vector<Index> pipelines;
  /// Equal for passes that run the same SPIR-V.
  std::string shaders_hash;
  /// All its events have inputs; all its pipelines have counts. Estimates compare only if these are
  /// equal.
  bool has_inputs = false;
  bool has_counts = false;
  /// In microseconds, on the device that was recorded.
  std::optional<double> measured;
  FrameTimes times;
};

struct FramePipeline {
  Index pipeline = 0;
  std::string name;
  unsigned actions = 0;
  FrameTimes times;
  /// For each card, what binds its dearest shader: `fragment: texture rate`.
  std::vector<std::string> limiters;
};

struct FrameLine {
  std::string file;
  unsigned line = 0;
  /// Empty if the SPIR-V does not hold it.
  std::string text;
  std::vector<Index> pipelines;
  /// For each card.
  std::vector<double> microseconds;
};

struct FrameEstimate {
  std::string file;
  /// The frame, or the part of one, that was estimated.
  Index event = 0;
  std::string name;
  unsigned actions = 0;
  std::string device;
  /// In microseconds. Neither it nor those of the passes are set if the device is a CPU.
  std::optional<double> measured;
  std::vector<FrameCard> cards;
  /// In the order in which they ran.
  std::vector<FramePass> passes;
  /// These two have first what takes the largest share on any card.
  std::vector<FramePipeline> pipelines;
  std::vector<FrameLine> lines;
  /// Of each event that is or holds a draw or dispatch.
  std::map<Index, FrameTimes> events;
  /// A sentence for each.
  std::vector<std::string> left_out;
  std::vector<std::string> assumptions;
};

struct FrameOptions {
  /// Cards or targets. With none, there are only the passes and their measured times.
  std::vector<std::string> targets;
  /// The last frame if it is empty.
  std::optional<Index> event;
};

FrameEstimate estimate_frame(const Capture& capture, const FrameOptions& options);

/// It lists at most `rows` passes, pipelines and lines.
std::string to_text(const FrameEstimate& frame, unsigned rows, bool colour);
std::string to_json(const FrameEstimate& frame);

/// Indices of passes. One that came or went has one side only.
struct PassPair {
  std::optional<Index> before;
  std::optional<Index> after;
  /// One side has inputs or counts that the other lacks, so the estimates do not compare.
  bool is_unlike = false;
};

struct FrameDiff {
  FrameEstimate before;
  FrameEstimate after;
  /// Both were timed, and on the same GPU.
  bool compares_measured = false;
  std::vector<PassPair> passes;
};

/// Of their last frames. Without targets it takes the default one, unless measured times compare.
FrameDiff compare_frames(const Capture& before, const Capture& after,
                         std::vector<std::string> targets);

std::string to_text(const FrameDiff& diff, bool colour);
std::string to_json(const FrameDiff& diff);

enum class PictureRole : uint8_t { Target, Depth, Written, Texture };

std::string_view name_of(PictureRole role);

struct EventPicture {
  PictureRole role = PictureRole::Target;
  /// `target0`, `depth`, or what the shader calls it.
  std::string name;
  std::string format;
  std::array<unsigned, 2> size{};
  unsigned levels = 1;
  unsigned layers = 1;
  /// Why it cannot be shown, if it cannot.
  std::string problem;
};

/// What a pass, draw or dispatch leaves, and then the textures that a draw or dispatch reads.
std::vector<EventPicture> list_pictures(const Capture& capture, Index event);

/// Whether its inputs were kept, and that list. Empty for an event that can have none.
std::string inputs_to_text(const Capture& capture, Index event, bool colour);

/// Its first level, as a file of the kind that `path` has. With no name, the first.
std::string picture_file(const Capture& capture, Index event, const std::string& name,
                         const std::string& path);

/// A render pass or a dispatch, replayed and compared with what the application's left.
struct ReplayCheck {
  Index event = 0;
  std::string name;
  uint64_t compared_bytes = 0;
  uint64_t differing_bytes = 0;
  /// Why nothing was compared, if nothing was.
  std::string problem;
  std::vector<std::string> caveats;
};

/// Those within `event`, or all. `device` is as Request::device.
std::vector<ReplayCheck> verify_replays(const Capture& capture, std::optional<Index> event = {},
                                        const std::string& device = {});

std::string to_text(const std::vector<ReplayCheck>& checks, bool colour);
std::string to_json(const std::vector<ReplayCheck>& checks);

}  // namespace shaderlens
