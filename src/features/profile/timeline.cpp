#include "features/profile/timeline.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace shaderlens::live {
namespace {

/// A wave that ends makes room before one that starts at the same tick.
unsigned most_at_once(const std::vector<spirv::WaveSpan>& spans) {
  std::vector<std::pair<uint64_t, int>> events;
  events.reserve(2 * spans.size());
  for (const spirv::WaveSpan& span : spans) {
    events.emplace_back(span.start, 1);
    events.emplace_back(span.start + span.length, -1);
  }
  std::ranges::sort(events);
  int present = 0;
  int most = 0;
  for (const auto& [time, change] : events) {
    present += change;
    most = std::max(most, present);
  }
  return static_cast<unsigned>(most);
}

void add_cores(const std::vector<spirv::WaveSpan>& spans, TimelineLane& lane) {
  std::map<uint32_t, std::vector<spirv::WaveSpan>> by_core;
  for (const spirv::WaveSpan& span : spans) {
    by_core[span.core].push_back(span);
  }
  unsigned most = 0;
  for (const auto& [core, own] : by_core) {
    most = std::max(most, most_at_once(own));
  }
  lane.cores = static_cast<unsigned>(by_core.size());
  lane.peak_per_core = most;
}

/// lavapipe's clock has only 32 bits. If it wrapped during the run, the starts lie at both ends of
/// its range, with most of the range between them.
std::vector<StageSpans> unwrapped(std::vector<StageSpans> stages) {
  constexpr uint64_t period = uint64_t{1} << 32;
  std::vector<uint64_t> starts;
  for (const StageSpans& stage : stages) {
    std::ranges::transform(stage.spans, std::back_inserter(starts), &spirv::WaveSpan::start);
  }
  std::ranges::sort(starts);
  const auto gap = std::ranges::adjacent_find(
      starts, [](uint64_t one, uint64_t next) { return next - one > period / 2; });
  if (gap != starts.end() && starts.back() < period) {
    for (StageSpans& stage : stages) {
      for (spirv::WaveSpan& span : stage.spans) {
        span.start += span.start <= *gap ? period : 0;
      }
    }
  }
  return stages;
}

}  // namespace

Timeline make_timeline(const std::vector<StageSpans>& clocked, bool has_cores, size_t slices) {
  const std::vector<StageSpans> stages = unwrapped(clocked);
  uint64_t first = std::numeric_limits<uint64_t>::max();
  uint64_t last = 0;
  for (const StageSpans& stage : stages) {
    for (const spirv::WaveSpan& span : stage.spans) {
      first = std::min(first, span.start);
      last = std::max(last, span.start + span.length);
    }
  }
  Timeline timeline{.ticks = last > first ? last - first : 0};
  const double scale =
      static_cast<double>(slices) / static_cast<double>(std::max<uint64_t>(timeline.ticks, 1));
  for (const auto& [stage, spans] : stages) {
    if (spans.empty()) {
      continue;
    }
    TimelineLane lane{stage, spans.size(), std::vector<double>(slices), most_at_once(spans)};
    for (const spirv::WaveSpan& span : spans) {
      const double start = static_cast<double>(span.start - first) * scale;
      const double end = start + (span.length * scale);
      for (auto slice = static_cast<size_t>(start); slice < slices; ++slice) {
        const auto left = static_cast<double>(slice);
        if (left >= end) {
          break;
        }
        lane.in_flight[slice] += std::min(end, left + 1) - std::max(start, left);
      }
      lane.mean_life += span.length / static_cast<double>(spans.size());
    }
    if (has_cores) {
      add_cores(spans, lane);
    }
    timeline.lanes.push_back(std::move(lane));
  }
  return timeline;
}

}  // namespace shaderlens::live
