// Replays each pass and dispatch, and compares what it leaves with what the application's left.
#include <fmt/format.h>

#include <numeric>

#include "features/capture/event_replay.hpp"
#include "features/frame/passes.hpp"

namespace shaderlens {
namespace frame {
namespace {

/// The top 8 bits of a copied 24-bit depth are undefined.
void clear_padding(const ReplayResource& resource, const ReplayPart& part, std::string& bytes) {
  if (part.aspect == VK_IMAGE_ASPECT_DEPTH_BIT &&
      (resource.format == VK_FORMAT_D24_UNORM_S8_UINT ||
       resource.format == VK_FORMAT_X8_D24_UNORM_PACK32)) {
    for (size_t at = 3; at < bytes.size(); at += 4) {
      bytes[at] = 0;
    }
  }
}

void check_segment(const Capture& capture, const capture::Segment& segment,
                   const live::Connection& device, ReplayCheck& check) {
  const Replay& recorded = segment.replay;
  if (!segment.is_whole || std::ranges::all_of(recorded.resources, [](const ReplayResource& each) {
        return each.after.empty();
      })) {
    check.problem = "the capture does not hold what it left";
    return;
  }
  Replay replay = capture::replay_of_steps(capture, segment, segment.facts.size());
  capture::run_earlier_steps(device, replay);
  check.caveats = replay.caveats;
  for (size_t index = 0; index < replay.resources.size(); ++index) {
    const ReplayResource& resource = recorded.resources[index];
    for (size_t part = 0; part < replay.resources[index].after.size(); ++part) {
      std::string own = replay.bytes_of(replay.resources[index].after[part]);
      std::string wanted = recorded.bytes_of(resource.after.at(part));
      clear_padding(resource, resource.after[part], own);
      clear_padding(resource, resource.after[part], wanted);
      check.compared_bytes += own.size();
      check.differing_bytes += std::transform_reduce(own.begin(), own.end(), wanted.begin(),
                                                     uint64_t{0}, std::plus(), std::not_equal_to());
    }
    if (!resource.missing.empty()) {
      check.caveats.push_back("an input is not as the application had it: " + resource.missing);
    }
  }
}

}  // namespace
}  // namespace frame

std::vector<ReplayCheck> verify_replays(const Capture& capture, std::optional<Index> event,
                                        const std::string& device) {
  const auto end =
      event ? frame::end_of(capture, *event) : static_cast<Index>(capture.events.size());
  if (std::ranges::none_of(capture.events, &Event::has_inputs)) {
    throw Error(Status::InputFailed, "it has no inputs; `record --inputs` keeps them",
                capture.file);
  }
  const live::Connection connection(device);
  std::vector<ReplayCheck> checks;
  for (Index index = event.value_or(0); index < end; ++index) {
    const Event& own = capture.events[index];
    const Index pass = frame::pass_around(capture, index);
    if (!own.is_action() || (!own.has_inputs && own.inputs_problem.empty()) ||
        (!checks.empty() && checks.back().event == pass)) {
      continue;
    }
    ReplayCheck& check =
        checks.emplace_back(pass, frame::passes_in(capture, index).front().summary.name);
    try {
      frame::check_segment(capture, *capture::kept_event(capture, index).segment, connection,
                           check);
    } catch (const Error& error) {
      if (error.diagnostics().front().cause != Cause::Unsupported) {
        throw Error(error.status(), fmt::format("event {}: {}", pass, error.what()), capture.file);
      }
      check.problem = error.what();
    }
  }
  return checks;
}

}  // namespace shaderlens
