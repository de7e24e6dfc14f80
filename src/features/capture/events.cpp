#include "features/capture/events.hpp"

#include <fmt/format.h>

#include <ranges>

#include "features/capture/limits.hpp"

namespace shaderlens::capture {
namespace {

/// Those of Vulkan's draws and dispatches that tell how much work there is, and where it starts.
constexpr std::array argument_names = {
    "vertexCount", "indexCount", "taskCount",    "drawCount",     "maxDrawCount", "instanceCount",
    "firstVertex", "firstIndex", "vertexOffset", "firstInstance", "groupCountX",  "groupCountY",
    "groupCountZ", "width",      "height",       "depth"};

bool closes_region(StepKind kind) {
  return kind == StepKind::PassEnd || kind == StepKind::LabelEnd || kind == StepKind::MarkerEnd;
}

StepKind opener_of(StepKind end) {
  return static_cast<StepKind>(static_cast<int>(end) - 1);
}

/// For each step that opens a region: the step that closes it, or the number of steps if none does;
/// nothing if the region must give way to another.
std::vector<std::optional<size_t>> pair_regions(const std::vector<Step>& steps) {
  std::vector<std::optional<size_t>> ends(steps.size());
  std::vector<size_t> open;
  for (size_t index = 0; index < steps.size(); ++index) {
    if (opens_region(steps[index].kind)) {
      ends[index] = steps.size();
      open.push_back(index);
      check_limit(open.size(), limits::nesting, "levels of markers");
    }
    if (!closes_region(steps[index].kind)) {
      continue;
    }
    const StepKind kind = opener_of(steps[index].kind);
    const auto found = std::ranges::find(open | std::views::reverse, kind,
                                         [&](size_t at) { return steps[at].kind; });
    if (found == open.rend()) {
      continue;
    }
    const size_t first = *found;
    const std::span<const size_t> inside(found.base(), open.end());
    if (std::ranges::any_of(inside, [&](size_t at) { return ends[at] && steps[at].kind > kind; })) {
      ends[first].reset();
    } else if (ends[first]) {
      ends[first] = index;
      std::ranges::for_each(inside, [&](size_t at) { ends[at].reset(); });
    }
    open.erase(std::prev(found.base()));
  }
  return ends;
}

struct TimeSpan {
  std::optional<double> start;
  std::optional<double> end;
};

void set_time(Event& event, const TimeSpan& span) {
  if (span.start && span.end && *span.end >= *span.start) {
    event.start = span.start;
    event.time = *span.end - *span.start;
  }
}

/// From the start of the first submission among the steps to the end of the last. Empty unless they
/// were all timed.
TimeSpan span_of_submissions(std::span<const Step> steps, TimeSpan span = {}) {
  for (const Step& step : steps) {
    if (step.kind != StepKind::None) {
      continue;
    }
    if (!step.start || !step.end) {
      return {};
    }
    span = {std::min(span.start.value_or(*step.start), *step.start),
            std::max(span.end.value_or(*step.end), *step.end)};
  }
  return span;
}

EventKind event_kind_of(StepKind kind) {
  switch (kind) {
    case StepKind::Draw:
      return EventKind::Draw;
    case StepKind::Dispatch:
      return EventKind::Dispatch;
    case StepKind::Rays:
      return EventKind::Rays;
    case StepKind::Transfer:
      return EventKind::Transfer;
    case StepKind::PassBegin:
      return EventKind::Pass;
    default:
      return EventKind::Marker;
  }
}

Index add_event(FrameTree& tree, Event event, const Step& step = {}) {
  event.depth = event.parent ? tree.events[*event.parent].depth + 1 : 0;
  tree.events.push_back(std::move(event));
  tree.keys.push_back(step.key);
  tree.places.push_back(step.place);
  check_limit(tree.events.size(), limits::events, "events");
  return static_cast<Index>(tree.events.size() - 1);
}

void add_queue(const std::vector<Step>& steps, unsigned queue, Index root, FrameTree& tree) {
  const std::vector<std::optional<size_t>> ends = pair_regions(steps);
  std::vector<std::pair<Index, size_t>> open = {{root, steps.size()}};
  for (size_t index = 0; index < steps.size(); ++index) {
    const Step& step = steps[index];
    const std::optional<size_t> end = ends[index];
    if (open.back().second == index) {
      open.pop_back();
    }
    if (!is_work(step.kind) && !end) {
      continue;
    }
    Event event{.kind = event_kind_of(step.kind),
                .name = step.kind == StepKind::PassBegin ? "Render pass" : step.name,
                .parent = open.back().first,
                .queue = queue,
                .arguments = step.arguments,
                .pipeline = step.pipeline,
                .values = step.statistics,
                .size = step.size};
    if (!end) {
      set_time(event, {step.start, step.end});
    } else if (step.kind == StepKind::LabelBegin) {
      set_time(event, span_of_submissions(std::span(steps).subspan(index, *end - index)));
    } else if (*end < steps.size()) {
      set_time(event, {step.start, steps[*end].end});
    }
    const Index own = add_event(tree, std::move(event), step);
    if (end) {
      open.emplace_back(own, *end);
    }
  }
}

/// Statistics are counts, so they do add up. A region has none if one of its events lacks them.
void roll_up(FrameTree& tree) {
  std::vector<Event>& events = tree.events;
  std::vector<bool> is_partial(events.size());
  tree.digests = tree.keys;
  for (size_t index = events.size(); index-- > 0;) {
    Event& event = events[index];
    if (event.is_action()) {
      event.actions = 1;
      is_partial[index] = event.kind != EventKind::Rays && event.values.empty();
    }
    if (is_partial[index]) {
      event.values.clear();
    }
    if (const std::optional<Index> parent = event.parent) {
      events[*parent].actions += event.actions;
      is_partial[*parent] = is_partial[*parent] || is_partial[index];
      tree.digests[*parent] =
          recording::hash_bytes(std::to_string(tree.digests[index]), tree.digests[*parent]);
      for (const auto& [counter, value] : event.values) {
        events[*parent].values[counter] += value;
      }
    }
  }
}

}  // namespace

FrameTree build_frame(const std::string& name, const QueueSteps& queues) {
  FrameTree tree;
  add_event(tree, {.name = name});
  TimeSpan whole_span;
  bool is_timed = true;
  for (const auto& [queue, steps] : queues) {
    Event own{.kind = EventKind::Queue,
              .name = fmt::format("Queue {}", queue),
              .parent = 0,
              .queue = queue};
    set_time(own, span_of_submissions(steps));
    is_timed = is_timed && own.time;
    whole_span = span_of_submissions(steps, whole_span);
    tree.events.front().queue = queues.begin()->first;
    add_queue(steps, queue, queues.size() > 1 ? add_event(tree, std::move(own)) : 0, tree);
  }
  if (is_timed) {
    set_time(tree.events.front(), whole_span);
  }
  roll_up(tree);
  return tree;
}

void add_frame(const FrameTree& frame, Capture& capture, CaptureContents& contents) {
  contents.places.insert(contents.places.end(), frame.places.begin(), frame.places.end());
  const auto first = static_cast<Index>(capture.events.size());
  check_limit(first + frame.events.size(), limits::events, "events");
  for (Event event : frame.events) {
    if (event.parent) {
      *event.parent += first;
    }
    capture.events.push_back(std::move(event));
  }
}

void sum_pipelines(Capture& capture) {
  for (const Event& event : capture.events) {
    if (event.pipeline) {
      CapturedPipeline& pipeline = capture.pipelines[*event.pipeline];
      const std::optional<double> before = pipeline.uses++ == 0 ? 0 : pipeline.time;
      pipeline.time = before && event.time ? std::optional(*before + *event.time) : std::nullopt;
    }
  }
}

std::vector<std::pair<std::string, int64_t>> read_arguments(const Tree& arguments) {
  std::vector<std::pair<std::string, int64_t>> found;
  for (const char* name : argument_names) {
    if (const Tree& value = member(arguments, name); value.is_number_integer()) {
      found.emplace_back(name, value.get<int64_t>());
    }
  }
  return found;
}

}  // namespace shaderlens::capture
