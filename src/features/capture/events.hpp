// From the commands that a frame's queues ran to its tree of events.
#pragma once

#include "features/capture/contents.hpp"
#include "features/capture/format.hpp"

namespace shaderlens::capture {

using recording::StepKind;

/// One without a kind only marks the time of a submission.
struct Step {
  StepKind kind = StepKind::None;
  std::string name;
  std::vector<std::pair<std::string, int64_t>> arguments;
  std::optional<Index> pipeline;
  /// The same for the same event in another frame of a recording.
  uint64_t key = 0;
  std::optional<double> start;
  std::optional<double> end;
  std::map<Index, double> statistics;
  std::optional<std::array<unsigned, 2>> size;
  /// As CaptureContents::places.
  uint64_t place = 0;
};

/// By the queue's number.
using QueueSteps = std::map<unsigned, std::vector<Step>>;

struct FrameTree {
  /// The frame is the first.
  std::vector<Event> events;
  /// For each event: its step's key, and a hash of that with those of all that it holds.
  std::vector<uint64_t> keys;
  std::vector<uint64_t> digests;
  std::vector<uint64_t> places;
};

/// Regions that overlap without nesting cannot both be in a tree. Of those, a command buffer's
/// markers stay before a queue's, and those before render passes.
FrameTree build_frame(const std::string& name, const QueueSteps& queues);

void add_frame(const FrameTree& frame, Capture& capture, CaptureContents& contents);

/// Of a step of a recording, by the number of its submission and its index there.
constexpr uint64_t place_of_step(uint64_t submission, size_t index) {
  return (submission << 32U) + index;
}

/// Gives the pipelines their uses and times.
void sum_pipelines(Capture& capture);

/// The members of a draw's or dispatch's arguments that are whole numbers, in Vulkan's order.
std::vector<std::pair<std::string, int64_t>> read_arguments(const Tree& arguments);

}  // namespace shaderlens::capture
