//   1.31 ms on RX 7900 XTX for 1920x1080 pixels, bound by texture rate
//     range           0.94 ms to 1.83 ms, from the shader alone
//     limiters        ■■■■■■■■■■■■■■■■  1.31 ms  texture rate
//                     ■■■■■■■■········  0.61 ms  arithmetic
//
//   Dearest lines
//      24%  0.31 ms  blur.frag:20  sum += texture(source, uv + offset);
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "output/highlights.hpp"
#include "output/views.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

constexpr size_t screen_lines = 40;
constexpr size_t dearest_named = 10;
constexpr size_t advice_named = 3;
/// More cards than this leave no room for a column each beside a line's text.
constexpr size_t most_card_columns = 4;
constexpr size_t longest_place = 32;
constexpr size_t longest_card_title = 22;

/// How many of each are shown.
struct AnswerDetail {
  size_t limiters = 0;
  size_t remedies = 0;
  size_t assumptions = 0;
};

/// The first that fits the screen is taken.
constexpr std::array<AnswerDetail, 7> answer_details = {
    {{4, 3, 8}, {4, 3, 5}, {4, 3, 3}, {3, 3, 2}, {3, 1, 2}, {3, 0, 2}, {2, 0, 1}}};

std::string name_shader(const Shader& shader) {
  return fmt::format("{} shader `{}`", joined_stages(shader), shader.entry);
}

void print_one_card(const Report& report, size_t limiters, Page& page) {
  const std::vector<std::vector<Subject>> stages = stages_by_time(report);
  const Subject& dearest = stages.front().front();
  const Shader& shader = dearest.shader;
  page.wrap(describe_estimate(shader.estimate), Style::Bold).end_line();
  page.row("range").wrap(describe_range_and_basis(dearest)).end_line();
  print_measured(report, page);
  page.row("shader")
      .wrap(fmt::format("{}, {} on {}{}", name_shader(shader), variant_of(shader),
                        dearest.result.target.name,
                        stages.size() > 1 ? "; the stage that takes longest" : ""))
      .end_line();
  print_limiters(shader.estimate, limiters, false, page);
  print_occupancy_row(shader, page);
  print_pins_saving(shader, "pins save", page);
  for (const std::vector<Subject>& stage : stages | std::views::drop(1)) {
    const Shader& other = stage.front().shader;
    const Estimate& estimate = other.estimate;
    page.row(fmt::format("{} stage", name_of(other.stages.back())))
        .wrap(fmt::format("{} ({}) for {}, bound by {}; {}", describe_time(estimate.microseconds),
                          describe_range(estimate), estimate.workload,
                          describe_limiter(estimate.limiter), describe_occupancy(other)))
        .end_line();
  }
}

void print_card_row(const Subject& subject, Page& page) {
  const Estimate& estimate = subject.shader.estimate;
  const unsigned most_waves = subject.shader.listing.resources.max_waves;
  page.add("  " + shortened(estimate.gpu_title, longest_card_title));
  page.add(subject.result.card.timed.empty() ? "*" : "", Style::Warning).pad_to(26);
  page.add(fmt::format("{:>8}", describe_time(estimate.microseconds)), Style::Bold).pad_to(36);
  page.add(describe_range(estimate)).pad_to(56);
  page.add(fmt::format("{} of {}", subject.shader.occupancy.waves, most_waves)).pad_to(67);
  page.add(describe_limiter(estimate.limiter)).end_line();
}

void print_several_cards(const Report& report, Page& page) {
  for (const std::vector<Subject>& stage : stages_by_time(report)) {
    const Shader& first = stage.front().shader;
    page.wrap(fmt::format("Time of the {} for {}", name_shader(first), first.estimate.workload),
              Style::Bold)
        .end_line();
    page.add(fmt::format("  {:<24}{:>8}  {:<20}{:<11}bound by", "card", "time", "range",
                         "occupancy"),
             Style::Faint)
        .end_line();
    for (const Subject& subject : stage) {
      print_card_row(subject, page);
    }
  }
  if (std::ranges::any_of(report.results,
                          [](const TargetResult& each) { return each.card.timed.empty(); })) {
    page.add("  * Nobody has timed this card.", Style::Faint).end_line();
  }
  print_measured(report, page);
}

/// As wide as the name of the card, and as `100%`.
size_t card_column_width(const TargetResult& result) {
  return std::clamp<size_t>(card_name_of(result).size(), 4, 10);
}

void print_dear_line(const Report& report, const DearLine& line, size_t place_width, Page& page) {
  page.add(fmt::format("{:>6}", percent(line.share, 1)), Style::Bold);
  if (report.results.size() == 1) {
    page.add(fmt::format("{:>9}", describe_time(line.microseconds)));
  } else if (report.results.size() <= most_card_columns) {
    for (size_t index = 0; index < line.shares.size(); ++index) {
      page.add(fmt::format(" {:>{}}", percent(line.shares[index], 1),
                           card_column_width(report.results[index])));
    }
  }
  page.add(fmt::format("  {:<{}}  ", place_within(report, line.file, line.line, longest_place),
                       place_width),
           Style::Source);
  page.add(text_of(report, line.file, line.line, page.room())).end_line();
}

/// Of the time that no line has; empty if nothing can be named.
std::string other_owner(const Report& report) {
  const std::vector<std::vector<Subject>> stages = stages_by_time(report);
  if (stages.size() > 1 || report.results.size() > 1) {
    return "";
  }
  const Shader& shader = stages.front().front().shader;
  const std::string& limiter = shader.estimate.limiter;
  if (shader.stages.back() == Stage::Fragment &&
      (limiter == "memory" || limiter == "cache" || limiter == "fill")) {
    return "the render targets";
  }
  if (shader.stages.back() == Stage::Vertex && (limiter == "memory" || limiter == "cache")) {
    return "fetching vertices";
  }
  return limiter == "launch" ? "the launch" : "";
}

void print_dearest(const Report& report, const std::vector<DearLine>& lines, Page& page) {
  const std::string owner = other_owner(report);
  if (lines.empty()) {
    page.heading("Dearest lines");
    page.add("  ")
        .wrap(owner.empty()
                  ? "None of the time can be traced to a line of the source."
                  : fmt::format("No line sets the time, which belongs to {}. --show cost has their "
                                "cycles.",
                                owner))
        .end_line();
    return;
  }
  const double elsewhere = share_of_no_line(report);
  const size_t cards = report.results.size();
  page.heading(fmt::format(
      "Dearest lines, by their {}share of {}{}", cards > 1 ? "mean " : "",
      stages_by_time(report).size() > 1 ? "all stages' time" : "the time",
      elsewhere < 0.05 ? ""
                       : fmt::format(" ({} belongs to {})", percent(elsewhere, 1),
                                     owner.empty() ? "no line" : owner + " or to no line")));
  if (cards > 1 && cards <= most_card_columns) {
    page.add("  mean", Style::Faint);
    for (const TargetResult& result : report.results) {
      page.add(fmt::format(" {0:>{1}.{1}}", card_name_of(result), card_column_width(result)),
               Style::Faint);
    }
    page.end_line();
  }
  size_t place_width = 0;
  for (const DearLine& line : lines) {
    place_width =
        std::max(place_width, place_within(report, line.file, line.line, longest_place).size());
  }
  for (const DearLine& line : lines) {
    print_dear_line(report, line, place_width, page);
  }
}

void print_best(const Report& report, const std::vector<BestAdvice>& all, size_t remedies,
                Page& page) {
  page.heading(all.size() > advice_named
                   ? fmt::format("Advice, the best {} of {}", advice_named, all.size())
                   : "Advice");
  if (all.empty()) {
    page.add("  nothing to suggest", Style::Good).end_line();
  }
  for (size_t rank = 0; rank < std::min(all.size(), advice_named); ++rank) {
    const Advice& advice = *all[rank].advice;
    const Shader& shader = *all[rank].shader;
    std::string text;
    if (advice.location) {
      const Location& location = shader.correlation.locations[*advice.location];
      text = place_within(report, location.file, location.line, longest_place) + ": ";
    }
    text += advice.message;
    text += report.results.size() > 1 ? fmt::format(" (on {})", shader.estimate.gpu_title) : "";
    page.add(
        advice.microseconds == 0 ? "  may help" : "  saves " + describe_time(advice.microseconds),
        Style::Good);
    page.pad_to(Page::value_column).wrap(text, Style::Warning).end_line();
    if (rank < remedies) {
      page.row("  try").wrap(advice.remedy).end_line();
    }
  }
}

void print_grounds(const std::vector<std::string>& assumptions, size_t count, Page& page) {
  if (assumptions.empty()) {
    return;
  }
  page.heading(assumptions.size() > count
                   ? fmt::format("The estimate rests on these, and on {} more in --show time",
                                 assumptions.size() - count)
                   : "The estimate rests on these");
  for (const std::string& assumption : assumptions | std::views::take(count)) {
    page.add("  - ", Style::Faint).wrap(assumption).end_line();
  }
}

}  // namespace

void print_answer(const Report& report, Page& page) {
  if (stages_by_time(report).empty()) {
    return;
  }
  const std::vector<DearLine> lines = dearest_lines(report, dearest_named);
  const std::vector<BestAdvice> advice = best_advice(report);
  const std::vector<std::string> assumptions = weightiest_assumptions(report);
  const auto print = [&](const AnswerDetail& detail, Page& on) {
    if (report.results.size() == 1) {
      print_one_card(report, detail.limiters, on);
    } else {
      print_several_cards(report, on);
    }
    print_dearest(report, lines, on);
    print_best(report, advice, detail.remedies, on);
    print_grounds(assumptions, detail.assumptions, on);
    on.end_line();
    on.add(fmt::format("For more, add --show time, cost, advice, {}{}{}isa, summary or all.",
                       report.results.front().shaders.empty() ||
                               report.results.front().shaders.front().thread_cycles.units.empty()
                           ? ""
                           : "statistics, ",
                       report.profile ? "hot, profile, " : "",
                       report.results.size() > 1 ? "comparison, " : ""),
           Style::Faint)
        .end_line();
  };
  const auto fits = [&](const AnswerDetail& detail) {
    Page trial(false);
    print(detail, trial);
    return std::cmp_less_equal(std::ranges::count(trial.text(), '\n'), screen_lines);
  };
  print(*std::find_if(answer_details.begin(), answer_details.end() - 1, fits), page);
}

}  // namespace shaderlens
