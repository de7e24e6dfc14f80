//   The time falls by 31% on quest3, 18% on steamdeck, at an error of 0.0042
//
//       change                                     quest3        steamdeck    error
//       unchanged                           4.10 ms         1.31 ms
//       those marked *, together            2.83 ms  -31%   1.07 ms  -18%    0.0042
//     * float16_t for `tint` and 3 others   3.11 ms  -24%   1.15 ms  -12%    0.0041
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "output/views.hpp"
#include "shaderlens/tune.hpp"

namespace shaderlens {
namespace {

constexpr size_t card_column = 15;
constexpr size_t error_column = 9;
constexpr size_t most_changes_shown = 10;

double percent_saved(const CardTimes& card) {
  return std::round(100 * (1 - (card.after / card.before)));
}

std::string describe_error(double error) {
  return error == 0 ? "none" : fmt::format("{:.2g}", error);
}

/// Such as "31% on quest3, 18% on steamdeck".
std::string describe_gains(const TuneCandidate& candidate) {
  std::vector<std::string> gains;
  for (const CardTimes& card : candidate.times) {
    if (percent_saved(card) >= 1) {
      gains.push_back(fmt::format("{}% on {}", percent_saved(card), card.gpu));
    }
  }
  return fmt::to_string(fmt::join(gains, ", "));
}

bool is_good_wave_size(const TuneCandidate& candidate) {
  return candidate.kind == "wave_size" && candidate.objection.empty() &&
         std::ranges::any_of(candidate.times,
                             [](const CardTimes& card) { return percent_saved(card) >= 10; });
}

void print_tune_headline(const Tuning& tuning, Page& page) {
  const auto wave = std::ranges::find_if(tuning.candidates, is_good_wave_size);
  if (!tuning.best && wave != tuning.candidates.end()) {
    page.wrap("No patch, but another wave size saves " + describe_gains(*wave), Style::Good)
        .end_line();
    return;
  }
  if (!tuning.best) {
    const bool has_hope = std::ranges::any_of(tuning.candidates, [](const TuneCandidate& each) {
      return each.objection.empty() && std::ranges::any_of(each.times, [](const CardTimes& card) {
               return percent_saved(card) > 1;
             });
    });
    page.wrap(has_hope ? "No patch: no edit below is sure to save a tenth of the time"
                       : fmt::format("Nothing found that is faster on a card, slower on none, and "
                                     "within an error of {:g}",
                                     tuning.max_error),
              Style::Bold);
    page.end_line();
    return;
  }
  const double error = tuning.best->error;
  page.wrap(
      fmt::format("The time falls by {}, {}", describe_gains(*tuning.best),
                  error == 0 ? "with the same output" : "at an error of " + describe_error(error)),
      Style::Good);
  page.end_line();
}

class TuneTable {
 public:
  TuneTable(const Tuning& tuning, Page& page) : tuning_(tuning), page_(page) {
    constexpr size_t least_room = 30;
    const size_t figures = (card_column * tuning.times.size()) + error_column;
    size_t longest = 0;
    for (const TuneCandidate& each : tuning.candidates) {
      longest = std::max(longest, each.change.size() + 5);
    }
    start_ = std::max(std::min(longest, Page::width - std::min(figures, Page::width)), least_room);
  }

  void print_head() {
    page_.end_line();
    page_.add("    change", Style::Faint).pad_to(start_);
    for (const CardTimes& card : tuning_.times) {
      page_.add(
          fmt::format("{:>9}{:6}", shortened(card.gpu, card_column - 1), "").substr(0, card_column),
          Style::Faint);
    }
    page_.add(fmt::format("{:>{}}", "error", error_column), Style::Faint).end_line();
    page_.add("    unchanged").pad_to(start_);
    std::string cells;
    for (const CardTimes& card : tuning_.times) {
      cells += fmt::format("{:>9}{:6}", describe_time(card.before), "");
    }
    page_.add(cells.substr(0, cells.find_last_not_of(' ') + 1)).end_line();
  }

  void print_row(const TuneCandidate& candidate, const std::string& label, bool is_marked) {
    page_.add(is_marked ? "  * " : "    ").add(label, is_marked ? Style::Bold : Style::Plain);
    if (label.size() + 5 > start_) {
      page_.end_line();
    }
    page_.pad_to(start_);
    for (const CardTimes& column : tuning_.times) {
      const auto card = std::ranges::find(candidate.times, column.gpu, &CardTimes::gpu);
      const double saved = card == candidate.times.end() ? 0 : percent_saved(*card);
      page_.add(
          fmt::format("{:>9}", card == candidate.times.end() ? "" : describe_time(card->after)));
      page_.add(fmt::format("{:>6}", saved == 0 ? "" : fmt::format("{:+}%", -saved)),
                saved > 0 ? Style::Good : Style::Bad);
    }
    page_.add(fmt::format("{:>{}}", describe_error(candidate.error), error_column),
              candidate.error > tuning_.max_error ? Style::Bad : Style::Plain);
    page_.end_line();
    if (!candidate.objection.empty()) {
      page_.pad_to(6).wrap("not safe: " + candidate.objection, Style::Warning).end_line();
    } else if (candidate.measured) {
      page_.pad_to(6)
          .add(fmt::format("measured: {:+.1f}%", 100 * (candidate.measured->ratio - 1)),
               Style::Faint)
          .end_line();
    }
    if (candidate.kind == "wave_size") {
      page_.pad_to(6).wrap(fmt::to_string(fmt::join(candidate.host, " ")), Style::Faint).end_line();
    }
  }

 private:
  const Tuning& tuning_;
  Page& page_;
  size_t start_ = 0;
};

void print_tune_table(const Tuning& tuning, Page& page) {
  TuneTable table(tuning, page);
  table.print_head();
  if (tuning.best && tuning.best->kind == "all") {
    table.print_row(*tuning.best, "those marked *, together", false);
  }
  std::map<std::string, std::vector<const TuneCandidate*>> curves;
  size_t shown = 0;
  for (const TuneCandidate& candidate : tuning.candidates) {
    if (candidate.setting) {
      curves[candidate.setting->name].push_back(&candidate);
    } else if (shown++ < most_changes_shown || candidate.is_chosen) {
      table.print_row(candidate, candidate.change, candidate.is_chosen);
    }
  }
  for (auto& [name, values] : curves) {
    page.add(fmt::format("  {}, fastest first", name), Style::Faint).end_line();
    std::ranges::stable_sort(values, {}, [](const TuneCandidate* each) {
      return each->times.empty() ? 0 : each->times.front().after;
    });
    for (const TuneCandidate* candidate : values) {
      table.print_row(*candidate, candidate->change, candidate->is_chosen);
    }
  }
  if (tuning.best && !std::ranges::all_of(tuning.candidates, &TuneCandidate::is_chosen)) {
    page.add(
            "  The patch has those marked *. The others are not safe, or add nothing sure to them.",
            Style::Faint)
        .end_line();
  }
}

}  // namespace

std::string to_text(const Tuning& tuning, bool colour) {
  Page page(colour);
  print_tune_headline(tuning, page);
  if (!tuning.is_complete) {
    page.add("The search was cut short, so there may be more; --budget gives it more time.",
             Style::Warning)
        .end_line();
  }
  print_tune_table(tuning, page);
  if (tuning.best && !tuning.best->host.empty()) {
    page.heading("The application must change too");
    for (const std::string& step : tuning.best->host) {
      page.add("  ").wrap(step).end_line();
    }
  }
  if (!tuning.input_sets.empty()) {
    page.heading("Evidence");
    page.row("times")
        .wrap(tuning.timed_on.empty() ? "estimated, since no GPU was at hand to confirm them"
                                      : "estimated, and measured in turns on " + tuning.timed_on)
        .end_line();
    page.row("errors")
        .wrap(fmt::format("the largest on {} in {}, with {}", tuning.device.name, tuning.workload,
                          fmt::join(tuning.input_sets, "; ")))
        .end_line();
    print_inputs(tuning.inputs, false, page);
  }
  return page.text();
}

}  // namespace shaderlens
