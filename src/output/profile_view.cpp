//   workload        a dispatch of 4096x1x1 workgroups of 64x1x1
//   time            1.24 ms; half of the 51 runs took 1.23 ms to 1.26 ms
//   compute         ▂▇████████████████████████████▇▅▂  peak 8,448 waves
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "output/views.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

constexpr size_t lane_cells = 50;

std::string duration_of(double nanoseconds) {
  constexpr std::array units = {"ns", "us", "ms", "s"};
  size_t unit = 0;
  for (; nanoseconds >= 999.5 && unit + 1 < units.size(); ++unit) {
    nanoseconds /= 1000;
  }
  return fmt::format("{:.3g} {}", nanoseconds, units.at(unit));
}

std::string describe_timing(const Timing& timing) {
  return fmt::format("{}; half of {} took {} to {}", duration_of(timing.median),
                     counted(timing.samples.size(), "run"), duration_of(timing.lower_quartile),
                     duration_of(timing.upper_quartile));
}

std::pair<std::string, Style> describe_time_change(const TimeComparison& other) {
  const auto change = [](double ratio) { return fmt::format("{:+.1f}%", 100 * (ratio - 1)); };
  constexpr std::array verdicts = {std::pair("within the noise", Style::Bold),
                                   std::pair("faster, beyond the noise", Style::Good),
                                   std::pair("slower, beyond the noise", Style::Bad)};
  const auto [verdict, style] = verdicts.at(static_cast<size_t>(other.verdict));
  return {fmt::format("{}: {} (99% sure of {} to {})", verdict, change(other.ratio),
                      change(other.lowest), change(other.highest)),
          style};
}

void print_times(const Profile& profile, Page& page) {
  if (profile.timing) {
    const bool is_cpu = profile.device.is_cpu;
    page.row(is_cpu ? "CPU's time" : "time")
        .wrap(describe_timing(*profile.timing), is_cpu ? Style::Plain : Style::Bold)
        .end_line();
  }
  if (const std::optional<TimeComparison>& other = profile.comparison) {
    const auto [text, style] = describe_time_change(*other);
    page.row("baseline").wrap(describe_timing(other->baseline)).end_line();
    page.row("difference").wrap(text, style).end_line();
    print_outputs(other->outputs, page);
  }
  std::vector<std::string> overheads;
  const auto add = [&](const char* name, std::optional<double> time) {
    if (time && profile.timing && profile.timing->median > 0) {
      overheads.push_back(
          fmt::format("{} took {:.2f} times as long", name, *time / profile.timing->median));
    }
  };
  add("the run that counted", profile.counting_time);
  add("the run that clocked waves", profile.timeline ? profile.timeline->time : std::nullopt);
  if (!overheads.empty()) {
    page.row("overhead").wrap(fmt::to_string(fmt::join(overheads, "; "))).end_line();
  }
}

void print_counters(std::string_view label, const std::vector<Counter>& counters, Page& page) {
  for (const Counter& counter : counters) {
    const double value = counter.value.value_or(0);
    const bool is_whole = value >= 0 && value < 1e18 && value == std::floor(value);
    const std::string text =
        is_whole ? grouped(static_cast<uint64_t>(value)) : fmt::format("{:.6g}", value);
    page.row(std::exchange(label, ""))
        .add(counter.name + ": ")
        .add(counter.value ? text + (counter.unit.empty() ? "" : " " + counter.unit)
                           : "not on this device",
             counter.value ? Style::Plain : Style::Warning)
        .end_line();
  }
}

std::string draw_lane(const TimelineLane& lane, double full) {
  constexpr std::array levels = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const size_t each = std::max<size_t>(lane.in_flight.size() / lane_cells, 1);
  std::string text;
  for (std::span rest(lane.in_flight); rest.size() >= each; rest = rest.subspan(each)) {
    const std::span cell = rest.first(each);
    const double mean = std::accumulate(cell.begin(), cell.end(), 0.0) / static_cast<double>(each);
    const double level = std::ceil(mean / std::max(full, 1.0) * (levels.size() - 1));
    text += levels.at(static_cast<size_t>(std::clamp(level, 0.0, levels.size() - 1.0)));
  }
  return text;
}

void print_static_limits(const Report& report, Stage stage, Page& page) {
  for (const TargetResult& result : report.results) {
    for (const Shader& shader : result.shaders) {
      const Resources& resources = shader.listing.resources;
      if (shader.is_primary && shader.stages.back() == stage) {
        page.row("  static limit")
            .wrap(fmt::format(
                "{} on {}: {} of {} {}", percent(shader.occupancy.waves, resources.max_waves),
                result.target.name, shader.occupancy.waves, resources.max_waves, resources.unit))
            .end_line();
      }
    }
  }
}

void print_timeline(const Report& report, const LiveDevice& device, const Timeline& timeline,
                    Page& page) {
  page.heading(
      "Occupancy over time: waves in flight, from the first one's start to the last one's end");
  const double capacity =
      device.cores.value_or(0) * static_cast<double>(device.waves_per_core.value_or(0));
  for (const TimelineLane& lane : timeline.lanes) {
    const double mean = std::accumulate(lane.in_flight.begin(), lane.in_flight.end(), 0.0) /
                        static_cast<double>(std::max<size_t>(lane.in_flight.size(), 1));
    page.row(name_of(lane.stage))
        .add("|")
        .add(draw_lane(lane, capacity > 0 ? capacity : lane.peak), Style::Good)
        .add("|");
    page.add(fmt::format(" peak {}, mean {}", grouped(lane.peak), figure(mean))).end_line();
    if (capacity > 0) {
      page.row("  measured")
          .wrap(fmt::format("{} of the device at the peak, {} on average; at most {} of {} waves "
                            "on one of {} cores in use",
                            percent(lane.peak, capacity), percent(mean, capacity),
                            lane.peak_per_core.value_or(0), device.waves_per_core.value_or(0),
                            lane.cores.value_or(0)))
          .end_line();
    }
    print_static_limits(report, lane.stage, page);
  }
}

}  // namespace

void print_inputs(const std::vector<InputValue>& inputs, bool whole, Page& page) {
  constexpr size_t brief_length = 150;
  for (const bool is_synthetic : {false, true}) {
    std::vector<std::string> parts;
    for (const InputValue& input : inputs) {
      if (input.is_synthetic == is_synthetic) {
        parts.push_back(input.name + " = " + shortened(input.value, Page::width));
      }
    }
    if (const std::string text = fmt::to_string(fmt::join(parts, "; ")); !text.empty()) {
      page.row(is_synthetic ? "made-up inputs" : "given inputs")
          .wrap(whole ? text : shortened(text, brief_length))
          .end_line();
    }
  }
}

void print_measured(const Report& report, Page& page) {
  if (!report.profile) {
    return;
  }
  const Profile& profile = *report.profile;
  const bool is_cpu = profile.device.is_cpu;
  const auto time_of = [](const Timing& timing) { return describe_time(timing.median / 1000); };
  if (profile.timing && !is_cpu) {
    page.row("measured")
        .wrap(fmt::format("{} on {} for {}", time_of(*profile.timing), profile.device.name,
                          profile.workload),
              Style::Bold)
        .end_line();
  } else {
    const std::string time = profile.timing ? fmt::format(" ({})", time_of(*profile.timing)) : "";
    page.row("counted on")
        .wrap(profile.device.name +
                  (is_cpu ? fmt::format(", a CPU, whose own time{} says nothing of a GPU", time)
                          : ", which gave no time"),
              Style::Faint)
        .end_line();
  }
  if (const std::optional<TimeComparison>& other = profile.comparison) {
    const auto [text, style] = describe_time_change(*other);
    page.row("difference")
        .wrap(fmt::format("{}{}, against {}", is_cpu ? "on that CPU only, " : "", text,
                          time_of(other->baseline)),
              is_cpu ? Style::Faint : style)
        .end_line();
    print_outputs(other->outputs, page);
  }
}

void print_profile(const Report& report, Page& page) {
  if (!report.profile) {
    return;
  }
  const Profile& profile = *report.profile;
  if (profile.timeline) {
    print_timeline(report, profile.device, *profile.timeline, page);
  }
  // A recording does not name the driver.
  const std::string& driver = profile.device.driver;
  page.heading("Measured on " + profile.device.name + (driver.empty() ? "" : ", driver " + driver));
  page.row("workload").wrap(profile.workload).end_line();
  print_inputs(profile.inputs, true, page);
  if (std::ranges::any_of(profile.inputs, &InputValue::is_synthetic)) {
    page.row("")
        .wrap("Trips and branches depend on these; --set and --input give real ones.", Style::Faint)
        .end_line();
  }
  print_counters("statistics", profile.statistics, page);
  print_counters("counters", profile.counters, page);
  if (profile.counter_passes > 1) {
    page.row("")
        .add(fmt::format("read in {} passes", profile.counter_passes), Style::Faint)
        .end_line();
  }
  std::string_view label = "not measured";
  for (const std::string& reason : profile.unavailable) {
    page.row(std::exchange(label, "")).wrap(reason, Style::Warning).end_line();
  }
  print_times(profile, page);
  if (profile.device.is_cpu) {
    page.row("")
        .wrap("The counts hold, but these times are a CPU's and say nothing of a GPU.",
              Style::Warning)
        .end_line();
  }
}

void print_device_result(const DeviceResult& result, bool with_code, Page& page) {
  page.heading(
      fmt::format("{}: {}, driver {}", device_target, result.device.name, result.device.driver));
  for (const DeviceShader& shader : result.shaders) {
    page.heading(fmt::format("{} {} shader `{}`, {}", device_target, name_of(shader.stages.back()),
                             shader.entry, shader.name));
    std::vector<std::string> parts;
    for (const Statistic& statistic : shader.driver_statistics) {
      std::visit([&](auto value) { parts.push_back(fmt::format("{} {}", statistic.name, value)); },
                 statistic.value);
    }
    page.row("driver says").wrap(fmt::to_string(fmt::join(parts, ", "))).end_line();
    parts.clear();
    std::ranges::transform(shader.intermediates, std::back_inserter(parts), &Intermediate::name);
    page.row("code")
        .wrap(parts.empty() ? "this driver shows none"
                            : fmt::format("{}{}", fmt::join(parts, ", "),
                                          with_code ? "" : "; --show isa prints it"))
        .end_line();
    for (const Intermediate& code :
         with_code ? shader.intermediates : std::vector<Intermediate>()) {
      page.heading(fmt::format("{}: {} {}", code.name, device_target, shader.name));
      page.add_lines(code.text);
    }
  }
}

std::string to_text(const DeviceOffer& offer, bool colour) {
  Page page(colour);
  page.heading("Devices");
  for (size_t index = 0; index < offer.names.size(); ++index) {
    page.row(std::to_string(index)).add(offer.names[index]).end_line();
  }
  page.heading(
      fmt::format("Hardware counters of {}, driver {}", offer.device.name, offer.device.driver));
  if (offer.counters.empty()) {
    page.add("  None: its driver offers none through VK_KHR_performance_query.").end_line();
  }
  for (const Counter& counter : offer.counters) {
    page.add("  " + counter.name, Style::Bold);
    page.add(fmt::format("  {}{}{}", counter.category, counter.unit.empty() ? "" : ", in ",
                         counter.unit),
             Style::Faint)
        .end_line();
    page.add("      ").wrap(counter.description).end_line();
  }
  return page.text();
}

}  // namespace shaderlens
