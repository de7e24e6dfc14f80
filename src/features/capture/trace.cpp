// The timeline in Chrome's trace format: a track of nested slices for each queue, and a graph for
// each hardware counter and each stage's occupancy. Its times are in microseconds.
#include <fmt/format.h>

#include <set>

#include "model/result_json.hpp"
#include "shaderlens/capture.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace capture {
namespace {

constexpr double microsecond = 1000;

Json trace_item(const char* phase, const std::string& name, unsigned track, double start,
                Json arguments) {
  return {{"ph", phase},
          {"name", name},
          {"pid", 1},
          {"tid", track},
          {"ts", start / microsecond},
          {"args", std::move(arguments)}};
}

Json trace_arguments(const Capture& capture, Index index) {
  const Event& event = capture.events[index];
  Json arguments = {{"event", index}};
  if (event.pipeline) {
    arguments["pipeline"] = *event.pipeline;
    arguments["pipeline name"] = capture.pipelines[*event.pipeline].name;
  }
  for (const auto& [name, value] : event.arguments) {
    arguments[name] = value;
  }
  for (const auto& [counter, value] : event.values) {
    arguments[capture.counters[counter].name] = value;
  }
  return arguments;
}

/// A counter is one value for each event, so its graph is flat over each draw and 0 between them.
void add_counter_steps(const Capture& capture, const Event& event, double start, double end,
                       Json& items) {
  for (const auto& [index, value] : event.values) {
    if (const CaptureCounter& counter = capture.counters[index];
        counter.is_hardware && !event.holds_events()) {
      const std::string name =
          fmt::format("{}{}{}, queue {}", counter.name, counter.unit.empty() ? "" : " in ",
                      counter.unit, event.queue);
      items.push_back(trace_item("C", name, 0, start, {{"value", value}}));
      items.push_back(trace_item("C", name, 0, end, {{"value", 0}}));
    }
  }
}

void add_occupancy_steps(const FrameOccupancy& occupancy, Json& items) {
  for (const TimelineLane& lane : occupancy.lanes) {
    const double slice = occupancy.time / static_cast<double>(lane.in_flight.size());
    for (size_t index = 0; index <= lane.in_flight.size(); ++index) {
      items.push_back(
          trace_item("C", fmt::format("{} waves in flight", name_of(lane.stage)), 0,
                     occupancy.start + (slice * static_cast<double>(index)),
                     {{"value", index < lane.in_flight.size() ? lane.in_flight[index] : 0}}));
    }
  }
}

}  // namespace
}  // namespace capture

std::string to_trace(const Capture& capture) {
  Json items = Json::array();
  // Frames have a track of their own, and the queues follow it.
  std::set<unsigned> tracks;
  for (Index index = 0; index < capture.events.size(); ++index) {
    const Event& event = capture.events[index];
    if (!event.start || !event.time || event.kind == EventKind::Queue) {
      continue;
    }
    const unsigned track =
        *tracks.insert(event.kind == EventKind::Frame ? 1 : event.queue + 2).first;
    Json slice = capture::trace_item("X", event.name, track, std::round(*event.start),
                                     capture::trace_arguments(capture, index));
    slice["dur"] =
        (std::round(*event.start + *event.time) - std::round(*event.start)) / capture::microsecond;
    slice["cat"] = name_of(event.kind);
    items.push_back(std::move(slice));
    capture::add_counter_steps(capture, event, *event.start, *event.start + *event.time, items);
  }
  if (tracks.empty()) {
    throw Error(Status::InputFailed,
                "this capture has no times, so it has no timeline; `record` measures them",
                capture.file);
  }
  if (capture.occupancy) {
    capture::add_occupancy_steps(*capture.occupancy, items);
  }
  items.push_back(capture::trace_item("M", "process_name", 0, 0, {{"name", capture.device}}));
  for (const unsigned track : tracks) {
    items.push_back(capture::trace_item(
        "M", "thread_name", track, 0,
        {{"name", track == 1 ? "Frames" : fmt::format("Queue {}", track - 2)}}));
  }
  return print_json({{"displayTimeUnit", "ns"}, {"traceEvents", std::move(items)}});
}

}  // namespace shaderlens
