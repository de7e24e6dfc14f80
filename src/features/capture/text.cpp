// A capture for a terminal.
//
//     event                                            time   vertices  fragment invocations
//       0 Frame 10                                  1.21 ms         36                 51200
//       1   Shadows                                  310 us         36                  4096
//       2     vkCmdDraw 36, 1, 0, 0 [0]              288 us         36                  4096
#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "features/capture/contents.hpp"
#include "model/settings.hpp"
#include "output/views.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace capture {
namespace {

constexpr size_t event_name_end = 47;
constexpr size_t time_width = 10;
constexpr size_t default_columns = 2;

std::string duration(std::optional<double> nanoseconds) {
  if (!nanoseconds) {
    return "-";
  }
  return *nanoseconds >= 1e6 ? figure(*nanoseconds / 1e6) + " ms"
                             : figure(*nanoseconds / 1e3) + " us";
}

std::string quantity(const CaptureCounter& counter, double value) {
  return figure(value) + (counter.unit.empty() || counter.unit == "%" ? "" : " ") + counter.unit;
}

std::string title_of(const Event& event) {
  std::vector<int64_t> numbers;
  numbers.reserve(event.arguments.size());
  for (const auto& [name, value] : event.arguments) {
    numbers.push_back(value);
  }
  return fmt::format("{}{}{}{}", event.name, numbers.empty() ? "" : " ", fmt::join(numbers, ", "),
                     event.pipeline ? fmt::format(" [{}]", *event.pipeline) : "");
}

std::string stages_of(const CapturedPipeline& pipeline) {
  std::vector<std::string_view> names;
  names.reserve(pipeline.stages.size());
  for (const CapturedStage& stage : pipeline.stages) {
    names.push_back(name_of(stage.stage));
  }
  names.erase(std::ranges::unique(names).begin(), names.end());
  return fmt::to_string(fmt::join(names, ", "));
}

void add_notes(const std::vector<std::string>& notes, Page& page) {
  for (const std::string& note : notes) {
    page.row("note").wrap(note, Style::Warning).end_line();
  }
}

void add_heading(const Capture& capture, Page& page) {
  constexpr std::array kinds = {"recording", "Fossilize archive", "RenderDoc capture"};
  page.add(capture.file, Style::Bold).add(": ").add(kinds.at(static_cast<size_t>(capture.kind)));
  page.add(capture.application.empty() ? "" : " of " + capture.application)
      .add(capture.device.empty() ? "" : " on " + capture.device)
      .end_line();
  if (capture.is_cpu) {
    page.row("note")
        .wrap("This device is a CPU: the counts hold, but the times say nothing of a GPU's.")
        .end_line();
  }
}

/// Without names: the first hardware counters, or else the statistics of most use.
std::vector<Index> choose_columns(const Capture& capture, std::vector<std::string> names) {
  const bool is_default = names.empty();
  for (const CaptureCounter& counter : capture.counters) {
    if (is_default && counter.is_hardware) {
      names.push_back(counter.name);
    }
  }
  if (is_default && !capture.counters.empty()) {
    names.insert(names.end(), {"fragment invocations", "compute invocations", "vertices"});
  }
  std::vector<Index> columns;
  for (const std::string& name : names) {
    const auto found =
        std::ranges::find(capture.counters, lower_case(name),
                          [](const CaptureCounter& each) { return lower_case(each.name); });
    if (found == capture.counters.end()) {
      std::vector<std::string> known;
      std::ranges::transform(capture.counters, std::back_inserter(known), &CaptureCounter::name);
      throw Error(Status::WrongUsage,
                  fmt::format("there is no counter `{}`; the capture has {}{}", name,
                              known.empty() ? "none" : "", fmt::join(known, ", ")));
    }
    const auto index = static_cast<Index>(found - capture.counters.begin());
    if (!is_default || (columns.size() < default_columns &&
                        std::ranges::any_of(capture.events, [&](const Event& event) {
                          return event.values.contains(index);
                        }))) {
      columns.push_back(index);
    }
  }
  return columns;
}

void add_events(const Capture& capture, const std::vector<Index>& columns, Page& page) {
  const bool has_times = std::ranges::any_of(
      capture.events, [](const Event& event) { return event.time.has_value(); });
  const auto width_of = [&](Index column) {
    return std::max(capture.counters[column].name.size(), time_width) + 2;
  };
  page.heading("Events, with the pipeline in brackets");
  if (has_times || !columns.empty()) {
    page.pad_to(event_name_end)
        .add(has_times ? fmt::format("{:>{}}", "time", time_width) : "", Style::Faint);
    for (const Index column : columns) {
      page.add(fmt::format("{:>{}}", capture.counters[column].name, width_of(column)),
               Style::Faint);
    }
    page.end_line();
  }
  for (Index index = 0; index < capture.events.size(); ++index) {
    const Event& event = capture.events[index];
    const std::string name =
        std::string(2 * size_t{std::min(event.depth, 12U)}, ' ') + title_of(event);
    page.add(fmt::format("{:6} ", index), Style::Faint)
        .add(has_times ? shortened(name, event_name_end - 8) : name,
             event.holds_events() ? Style::Label : Style::Plain);
    if (has_times || !columns.empty()) {
      page.pad_to(event_name_end)
          .add(has_times ? fmt::format("{:>{}}", duration(event.time), time_width) : "");
    }
    for (const Index column : columns) {
      const auto found = event.values.find(column);
      page.add(fmt::format(
          "{:>{}}",
          found == event.values.end() ? "-" : quantity(capture.counters[column], found->second),
          width_of(column)));
    }
    page.end_line();
  }
}

void add_pipelines(const Capture& capture, Page& page) {
  std::vector<Index> order(capture.pipelines.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](Index index) { return capture.pipelines[index].time; });
  page.heading(counted(order.size(), "pipeline"));
  for (const Index index : order) {
    const CapturedPipeline& pipeline = capture.pipelines[index];
    page.add(fmt::format("{:6} ", index), Style::Faint)
        .add(shortened(pipeline.name.empty() && capture.kind == CaptureKind::Fossilize
                           ? fmt::format("{:016x}", pipeline.id)
                           : pipeline.name,
                       event_name_end - 8))
        .pad_to(event_name_end);
    if (!capture.events.empty()) {
      page.add(fmt::format("{:>{}}{:>12}  ", pipeline.time ? duration(pipeline.time) : "",
                           time_width, counted(pipeline.uses, "event")));
    }
    page.add(pipeline.problem.empty() ? stages_of(pipeline) : "cannot be read", Style::Faint)
        .end_line();
  }
}

void add_lanes(const FrameOccupancy& occupancy, Page& page) {
  page.heading("Occupancy");
  for (const TimelineLane& lane : occupancy.lanes) {
    page.row(name_of(lane.stage))
        .add(fmt::format("{}, at most {} at once", counted(lane.waves, "wave"), lane.peak))
        .end_line();
  }
}

// NOLINTNEXTLINE(misc-no-recursion): two deep at most.
void add_settings(const Json& settings, Page& page) {
  for (const auto& item : settings.items()) {
    const Json& value = item.value();
    if (item.key() == "state") {
      add_settings(value, page);
    } else if (value.is_array()) {
      for (size_t index = 0; index < value.size(); ++index) {
        page.row(index == 0 ? item.key() : "").wrap(compact_json(value[index])).end_line();
      }
    } else if (!value.empty() && value != false) {
      page.row(item.key() == "push_constant_bytes" ? "push constants" : item.key())
          .wrap(value.is_string() ? value.get<std::string>() : compact_json(value))
          .end_line();
    }
  }
}

void add_line_counts(const StageCounts& counts, const PipelineDetails& details, Page& page) {
  page.heading(
      fmt::format("Runs of each line of the {} shader, in one frame", name_of(counts.stage)));
  page.add(" invocations  active", Style::Faint).end_line();
  for (const PlaceRuns& line : counts.lines) {
    const std::optional<double> share = active_share(counts, line.runs);
    const auto source = details.sources.find(line.file);
    std::string quoted = source != details.sources.end() && line.line - 1 < source->second.size()
                             ? source->second[line.line - 1]
                             : "";
    quoted.erase(0, quoted.find_first_not_of(" \t"));
    page.add(fmt::format("{:12}{:>8}  ", line.runs.invocations, share ? percent(*share, 1) : "-"));
    page.add(
        fmt::format("{}:{}  ", std::filesystem::path(line.file).filename().string(), line.line),
        Style::Faint);
    page.add(shortened(quoted, page.room()), Style::Source).end_line();
  }
}

}  // namespace
}  // namespace capture

std::string to_text(const Capture& capture, const std::vector<std::string>& columns, bool colour) {
  Page page(colour);
  const std::vector<Index> chosen = capture::choose_columns(capture, columns);
  capture::add_heading(capture, page);
  if (!capture.events.empty()) {
    capture::add_events(capture, chosen, page);
  }
  capture::add_pipelines(capture, page);
  if (capture.occupancy) {
    capture::add_lanes(*capture.occupancy, page);
  }
  return page.text();
}

std::string event_to_text(const Capture& capture, Index event, bool colour) {
  const Event& own = capture::event_at(capture, event);
  Page page(colour);
  capture::add_heading(capture, page);
  page.heading(fmt::format("Event {}: {}", event, own.name));
  for (const auto& [name, value] : own.arguments) {
    page.row(name).add(std::to_string(value)).end_line();
  }
  page.row("time").add(capture::duration(own.time)).end_line();
  if (own.pipeline) {
    page.row("pipeline")
        .add(fmt::format("{} {}", *own.pipeline, capture.pipelines[*own.pipeline].name))
        .end_line();
  }
  if (const std::vector<Index> units = rank_units(capture, own); !units.empty()) {
    page.heading("Units, by how near their peak they ran");
    for (const Index unit : units) {
      const double load = own.values.at(unit);
      page.add("  ")
          .bar(std::clamp(load, 0.0, 100.0), 100, 20, Style::Warning)
          .add(fmt::format("{:>7}%  ", figure(load)))
          .add(capture.counters[unit].name)
          .end_line();
    }
  }
  if (!own.values.empty()) {
    page.heading("Counters");
  }
  for (const auto& [index, value] : own.values) {
    const CaptureCounter& counter = capture.counters[index];
    page.add(fmt::format("{:>16}  ", capture::quantity(counter, value)))
        .add(counter.name)
        .pad_to(46)
        .wrap(counter.description, Style::Faint)
        .end_line();
  }
  return page.text();
}

std::string pipeline_to_text(const Capture& capture, Index pipeline, bool colour) {
  const PipelineDetails details = describe_pipeline(capture, pipeline);
  const CapturedPipeline& own = capture.pipelines[pipeline];
  Page page(colour);
  capture::add_heading(capture, page);
  page.heading(fmt::format("Pipeline {}{}{}", pipeline, own.name.empty() ? "" : ": ", own.name));
  for (const CapturedStage& stage : own.stages) {
    page.row(name_of(stage.stage))
        .add(fmt::format("{} of module {:016x}", stage.entry, stage.module))
        .end_line();
  }
  if (!capture.events.empty()) {
    page.row("events")
        .add(fmt::format("{}{}", own.uses, own.time ? ", " + capture::duration(own.time) : ""))
        .end_line();
  }
  capture::add_settings(json_of(details.settings), page);
  capture::add_notes(details.notes, page);
  for (const StageCounts& counts : details.counts) {
    capture::add_line_counts(counts, details, page);
  }
  return page.text();
}

}  // namespace shaderlens
