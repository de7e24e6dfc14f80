#include "features/capture/occupancy.hpp"

#include <algorithm>
#include <limits>

namespace shaderlens::capture {
namespace {

constexpr size_t occupancy_slices = 1000;
/// The bent times are whole numbers of this share of the frame.
constexpr double occupancy_steps = 1e9;

/// A time in the instrumented frame, and the same moment in the timed one.
using Knot = std::pair<double, double>;

/// Both of their times ascend. Events of other queues that would break that are passed over.
std::vector<Knot> find_knots(const FrameTree& clocked, const FrameTree& timed) {
  std::map<uint64_t, const Event*> by_key;
  for (size_t index = 0; index < timed.events.size(); ++index) {
    by_key[timed.keys[index]] = &timed.events[index];
  }
  const bool has_times = timed.events.front().time.has_value();
  std::vector<Knot> all;
  for (size_t index = 0; index < clocked.events.size(); ++index) {
    const Event& own = clocked.events[index];
    const Event* other = has_times ? by_key[clocked.keys[index]] : &own;
    if (own.is_action() && own.start && own.time && other != nullptr && other->start &&
        other->time) {
      all.emplace_back(*own.start, *other->start);
      all.emplace_back(*own.start + *own.time, *other->start + *other->time);
    }
  }
  std::ranges::sort(all);
  std::vector<Knot> knots;
  for (const Knot& knot : all) {
    if (knots.empty() || (knot.first > knots.back().first && knot.second >= knots.back().second)) {
      knots.push_back(knot);
    }
  }
  return knots;
}

double bend(const std::vector<Knot>& knots, double time) {
  const auto after = std::ranges::upper_bound(knots, time, {}, &Knot::first);
  if (after == knots.begin() || after == knots.end()) {
    return (after == knots.begin() ? knots.front() : knots.back()).second;
  }
  const Knot& before = *std::prev(after);
  return std::lerp(before.second, after->second,
                   (time - before.first) / (after->first - before.first));
}

/// The first tick and the last.
std::pair<uint64_t, uint64_t> extent_of(const std::vector<live::StageSpans>& stages) {
  std::pair<uint64_t, uint64_t> extent = {std::numeric_limits<uint64_t>::max(), 0};
  for (const live::StageSpans& stage : stages) {
    for (const spirv::WaveSpan& span : stage.spans) {
      extent = {std::min(extent.first, span.start),
                std::max(extent.second, span.start + span.length)};
    }
  }
  return extent;
}

/// lavapipe gives only the low 32 bits of its clock, which wrap around every four seconds. They get
/// the high bits that put them nearest to `near`.
void widen_ticks(std::vector<live::StageSpans>& stages, uint64_t near) {
  const auto beside = [](uint64_t wide, uint64_t narrow) {
    return wide + static_cast<int32_t>(narrow - wide);
  };
  const uint64_t first = extent_of(stages).first;
  const uint64_t reference = beside(std::max<uint64_t>(near, uint64_t{1} << 33), first);
  for (live::StageSpans& stage : stages) {
    for (spirv::WaveSpan& span : stage.spans) {
      span.start = beside(reference, span.start);
    }
  }
}

bool has_narrow_ticks(const live::StageSpans& stage) {
  return std::ranges::all_of(stage.spans,
                             [](const spirv::WaveSpan& span) { return span.start <= UINT32_MAX; });
}

}  // namespace

std::optional<FrameOccupancy> place_waves(std::vector<live::StageSpans> stages,
                                          TimestampClock clock, const FrameTree& clocked,
                                          const FrameTree& timed) {
  const std::vector<Knot> knots = find_knots(clocked, timed);
  const Event& frame = clocked.events.front();
  if (knots.size() < 2 || knots.back().second == knots.front().second || !frame.start ||
      !frame.time) {
    return std::nullopt;
  }
  if (std::ranges::all_of(stages, has_narrow_ticks)) {
    const double since = clock.period > 0 ? std::clamp(*frame.start / clock.period, 0.0, 1e18) : 0;
    widen_ticks(stages, clock.origin + static_cast<uint64_t>(since));
  }
  const auto [first_tick, last_tick] = extent_of(stages);
  if (last_tick <= first_tick) {
    return std::nullopt;
  }
  const auto ticks = static_cast<double>(last_tick - first_tick);
  double first_time =
      static_cast<double>(static_cast<int64_t>(first_tick - clock.origin)) * clock.period;
  double period = clock.period;
  // Vulkan does not say that the two clocks are one. They are if the waves fall within their frame.
  const double slack = *frame.time / 100;
  const bool is_stretched = period <= 0 || first_time < *frame.start - slack ||
                            first_time + (ticks * period) > *frame.start + *frame.time + slack;
  if (is_stretched) {
    first_time = knots.front().first;
    period = (knots.back().first - first_time) / ticks;
  }
  const double origin = knots.front().second;
  const double step = (knots.back().second - origin) / occupancy_steps;
  const auto step_at = [&, first = first_tick](uint64_t tick) {
    const double steps =
        (bend(knots, first_time + (static_cast<double>(tick - first) * period)) - origin) / step;
    return static_cast<uint32_t>(steps > 0 ? std::min(steps, occupancy_steps) : 0);
  };
  for (live::StageSpans& stage : stages) {
    for (spirv::WaveSpan& span : stage.spans) {
      const uint32_t start = step_at(span.start);
      span = {start, std::max(start, step_at(span.start + span.length)) - start};
    }
  }
  const auto first_step = static_cast<double>(extent_of(stages).first);
  Timeline timeline = live::make_timeline(stages, false, occupancy_slices);
  return FrameOccupancy{origin + (first_step * step), static_cast<double>(timeline.ticks) * step,
                        is_stretched, std::move(timeline.lanes)};
}

}  // namespace shaderlens::capture
