//   total           96 cycles a wave, valu bound
//     valu          ■■■■■■■■■■■■■■■■  100%  56
//     special       ■■■■■■■■■■■■····   71%  40
//
//     self  share          incl.  stall  line  sky.hlsl
//       18    19% ■■■■■···    18     12    20      float3 view = normalize(direction);
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "output/views.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

constexpr size_t costliest_named = 5;
constexpr size_t mean_lines_named = 10;
constexpr std::array heat_styles = {Style::Faint, Style::Plain, Style::Good, Style::Warning,
                                    Style::Bad};

void print_totals(const Subject& subject, Page& page) {
  const Cost& cost = subject.shader.cost;
  page.row("total").add(describe_cost(subject.shader), Style::Bold).end_line();
  for (const auto& [unit, cycles] : ranked(cost.by_unit)) {
    page.row("  " + unit)
        .bar(cycles, bound_cycles(cost), 16, unit == cost.bound ? Style::Warning : Style::Good);
    page.add(fmt::format("{:>6} of the bound{:>9}", percent(cycles, bound_cycles(cost)),
                         figure(cycles)))
        .end_line();
  }
  page.row("paths")
      .add(fmt::format("shortest {}, longest {}", figure(cost.shortest_path),
                       figure(cost.longest_path)))
      .end_line();
  std::string_view label = "loops";
  for (const std::string& loop : describe_loops(subject)) {
    page.row(std::exchange(label, ""))
        .wrap(loop, loop.find("ASSUMED") == std::string::npos ? Style::Plain : Style::Warning)
        .end_line();
  }
  page.row("not in total")
      .add(
          fmt::format("stalls of about {} cycles, which other waves can hide", figure(cost.stall)));
  page.add(cost.preamble == 0 ? "" : fmt::format("; a preamble of {}", figure(cost.preamble)))
      .end_line();
  if (cost.share_16_bit) {
    page.row("16-bit")
        .add(percent(*cost.share_16_bit, 1) + " of the floating-point arithmetic")
        .end_line();
  }
}

void print_figures(const LineCost& line, const Cost& cost, double most, Page& page) {
  const Style style = heat_styles.at(heat_of(line, cost));
  if (line.self > 0) {
    page.add(fmt::format("{:>8}{:>6} ", figure(line.self), percent(line.self, cost.total)), style)
        .bar(line.self, most, 8, style);
  }
  page.pad_to(24).add(
      fmt::format("{:>7}", line.inclusive > line.self ? figure(line.inclusive) : ""), style);
  page.add(fmt::format("{:>7}", line.stall >= 1 ? figure(line.stall) : ""), Style::Faint);
}

void print_lines(const Subject& subject, Page& page) {
  const Cost& cost = subject.shader.cost;
  for (const CostedFile& file : costed_files(subject)) {
    const double most = std::ranges::max(cost.lines, {}, &LineCost::self).self;
    page.end_line();
    page.add("    self share            incl.  stall  line  ", Style::Faint)
        .add(file.name, Style::Source)
        .end_line();
    for (const auto& [number, line] : file.lines) {
      if (line.cost != nullptr) {
        print_figures(*line.cost, cost, most, page);
      }
      page.pad_to(39).add(fmt::format("{:>5}  ", number), Style::Faint);
      page.add(line.text, heat_styles.at(line.cost == nullptr ? 0 : heat_of(*line.cost, cost)));
      if (line.cost != nullptr && line.cost->fate != LineFate::Runs) {
        page.add(fmt::format("  <- {}", describe_fate(line.cost->fate)), Style::Source);
      }
      page.end_line();
    }
  }
  page.add(fmt::format("{:>8}{:>6}  unattributed", figure(cost.unattributed),
                       percent(cost.unattributed, cost.total)));
  page.add(cost.by_role.empty() ? "" : ": " + describe_unattributed(cost), Style::Faint).end_line();
  page.add(fmt::format("{:>8}{:>6}  total", figure(cost.total), "100%"), Style::Bold).end_line();
}

void print_function(const FunctionCost& function, const Cost& cost, unsigned depth, Page& page) {
  page.add(fmt::format("{:>8}{:>9}{:>6}  ", figure(function.self), figure(function.inclusive),
                       percent(function.inclusive, cost.total)));
  page.add(std::string(size_t{2} * depth, ' ') + name_or_unknown(function));
}

void print_functions(const Subject& subject, Page& page) {
  const Cost& cost = subject.shader.cost;
  page.end_line();
  page.add("    self    incl. share  function", Style::Faint).end_line();
  for (const FunctionCost& function : cost.functions) {
    print_function(function, cost, 0, page);
    page.end_line();
  }
  page.end_line();
  page.add("    self    incl. share  call tree", Style::Faint).end_line();
  for (const CallCost& call : cost.calls) {
    print_function(call.function, cost, call.depth, page);
    page.add(call.site ? "  from " + places_of(subject, {*call.site}) : "", Style::Faint)
        .end_line();
  }
}

}  // namespace

void print_cost(const Subject& subject, Page& page) {
  page.heading(heading_of(subject, "Cost"));
  print_totals(subject, page);
  print_lines(subject, page);
  if (!subject.shader.cost.functions.empty()) {
    print_functions(subject, page);
  }
}

void print_cost_digest(const Subject& subject, Page& page) {
  const Cost& cost = subject.shader.cost;
  page.heading(heading_of(subject, "Cost"));
  print_totals(subject, page);
  std::vector<LineCost> lines = cost.lines;
  std::erase_if(lines, [](const LineCost& line) { return line.self == 0; });
  std::ranges::stable_sort(lines, std::greater(), &LineCost::self);
  lines.resize(std::min(lines.size(), costliest_named));
  std::string_view label = "costliest";
  for (const LineCost& line : lines) {
    page.row(std::exchange(label, ""))
        .add(fmt::format("{:>4}  ", percent(line.self, cost.total)),
             heat_styles.at(heat_of(line, cost)));
    page.add(quote_line(subject.report, line.file, line.line, page.room()), Style::Source)
        .end_line();
  }
}

void print_mean_shares(const Report& report, bool all, Page& page) {
  std::map<Stage, std::vector<MeanShare>> by_stage;
  for (const MeanShare& share : report.mean_shares) {
    if (share.self > 0) {
      by_stage[share.stage].push_back(share);
    }
  }
  for (auto& [stage, shares] : by_stage) {
    std::ranges::stable_sort(shares, std::greater(), &MeanShare::self);
    shares.resize(all ? shares.size() : std::min(shares.size(), mean_lines_named));
    page.heading(fmt::format("Mean share of the cost: {} shader", name_of(stage)));
    page.add("  mean", Style::Faint);
    for (const TargetResult& result : report.results) {
      page.add(fmt::format("{:>8}", result.target.name), Style::Faint);
    }
    page.end_line();
    for (const MeanShare& share : shares) {
      page.add(fmt::format("{:>6}", percent(share.self, 1)), Style::Bold);
      for (size_t index = 0; index < share.by_target.size(); ++index) {
        const bool votes = has_stage(report.results[index], stage);
        page.add(fmt::format("{:>8}", votes ? percent(share.by_target[index], 1) : "-"));
      }
      page.add("  ");
      page.add(quote_line(report, share.file, share.line, page.room()), Style::Source).end_line();
    }
  }
}

}  // namespace shaderlens
