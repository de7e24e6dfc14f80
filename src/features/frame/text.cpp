// A frame's estimate, two frames' difference, and the checks of replays, for a terminal.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <filesystem>
#include <numeric>

#include "features/frame/passes.hpp"
#include "output/views.hpp"
#include "shaderlens/frame.hpp"

namespace shaderlens {
namespace frame {
namespace {

constexpr size_t label_end = 39;
constexpr size_t cell_width = 14;
constexpr size_t most_changed_passes = 20;
/// As for one shader.
constexpr double same_within = 0.1;

std::string time_text(const FrameTime& time) {
  if (time.is_partial) {
    return time.microseconds == 0 ? "left out" : "> " + describe_time(time.microseconds);
  }
  return describe_time(time.microseconds);
}

std::string time_and_share(const FrameTime& time, double whole) {
  return fmt::format("{}{:>5}", time_text(time),
                     time.microseconds == 0 ? "" : percent(time.microseconds, whole));
}

void add_cell(const std::string& text, Page& page, Style style = Style::Plain) {
  page.add(fmt::format(" {:>{}}", shortened(text, cell_width), cell_width), style);
}

void add_label(std::optional<Index> number, const std::string& name, Page& page) {
  page.add(fmt::format("{:>6} ", number ? std::to_string(*number) : ""), Style::Faint)
      .add(shortened(name, label_end - 8))
      .pad_to(label_end);
}

void add_card_names(const std::string& heading, const FrameEstimate& frame, Page& page) {
  page.end_line();
  page.add(heading, Style::Bold).pad_to(label_end);
  for (const FrameCard& card : frame.cards) {
    add_cell(std::filesystem::path(card.name).filename(), page, Style::Faint);
  }
}

void add_times(const FrameTimes& times, const FrameEstimate& frame, Page& page) {
  for (size_t card = 0; card < times.size(); ++card) {
    add_cell(time_and_share(times[card], frame.cards[card].time.microseconds), page);
  }
}

std::string dearest(size_t count, unsigned rows, const std::string& plural) {
  return count > rows ? fmt::format("The {} dearest of {} {}", rows, count, plural)
                      : upper_case(plural.substr(0, 1)) + plural.substr(1);
}

void add_passes(const FrameEstimate& frame, unsigned rows, Page& page) {
  std::vector<FramePass> passes = frame.passes;
  if (passes.size() > rows) {
    std::ranges::stable_sort(passes, std::greater(), [&](const FramePass& pass) {
      return pass.times.empty() ? pass.measured.value_or(0) : largest_share(frame, pass.times);
    });
    passes.resize(rows);
  }
  add_card_names(dearest(frame.passes.size(), rows, "passes"), frame, page);
  page.add(frame.measured ? fmt::format("{:>12}", "measured") : "", Style::Faint).end_line();
  for (const FramePass& pass : passes) {
    add_label(pass.event, pass.name, page);
    add_times(pass.times, frame, page);
    page.add(pass.measured ? fmt::format("{:>12}", describe_time(*pass.measured)) : "").end_line();
  }
}

void add_pipelines(const FrameEstimate& frame, unsigned rows, Page& page) {
  add_card_names(dearest(frame.pipelines.size(), rows, "pipelines"), frame, page);
  page.end_line();
  for (const FramePipeline& pipeline :
       std::span(frame.pipelines).first(std::min<size_t>(rows, frame.pipelines.size()))) {
    add_label(pipeline.pipeline,
              fmt::format("{}{}{}", pipeline.name, pipeline.name.empty() ? "" : ", ",
                          counted(pipeline.actions, "event")),
              page);
    add_times(pipeline.times, frame, page);
    page.add("  " + shortened(pipeline.limiters.front(), page.room() - 2), Style::Faint).end_line();
  }
}

void add_lines(const FrameEstimate& frame, unsigned rows, Page& page) {
  add_card_names(dearest(frame.lines.size(), rows, "lines"), frame, page);
  page.end_line();
  bool has_spirv = false;
  for (const FrameLine& line :
       std::span(frame.lines).first(std::min<size_t>(rows, frame.lines.size()))) {
    has_spirv = has_spirv || line.file.ends_with(".spvasm");
    add_label({},
              fmt::format("{}:{} [{}]", std::filesystem::path(line.file).filename().string(),
                          line.line, index_ranges(line.pipelines)),
              page);
    for (size_t card = 0; card < frame.cards.size(); ++card) {
      add_cell(time_and_share({line.microseconds[card]}, frame.cards[card].time.microseconds),
               page);
    }
    page.end_line();
    if (!line.text.empty()) {
      page.pad_to(9).add(shortened(line.text, page.room()), Style::Source).end_line();
    }
  }
  add_label({}, "no line: fetch, output, launch", page);
  for (size_t card = 0; card < frame.cards.size(); ++card) {
    const double whole = frame.cards[card].time.microseconds;
    double rest = whole;
    std::ranges::for_each(frame.lines,
                          [&](const FrameLine& line) { rest -= line.microseconds[card]; });
    add_cell(time_and_share({std::max(rest, 0.0)}, whole), page, Style::Faint);
  }
  page.end_line();
  if (has_spirv) {
    page.row("note")
        .wrap(
            "A shader that was compiled without -g has the lines of its SPIR-V text, which "
            "`--pipeline N --export` writes. The pipeline is in brackets.")
        .end_line();
  }
}

void add_sentences(std::string_view label, const std::vector<std::string>& sentences, Page& page) {
  for (const std::string& sentence : sentences) {
    page.row(std::exchange(label, "")).wrap(sentence).end_line();
  }
}

/// The times of the frame and of its passes on one card, or as they were measured.
struct Column {
  std::string title;
  std::optional<size_t> card;

  [[nodiscard]] FrameTime of(const FrameEstimate& frame) const {
    return card ? frame.cards[*card].time : FrameTime{frame.measured.value_or(0), !frame.measured};
  }
  [[nodiscard]] FrameTime of(const FrameEstimate& frame, std::optional<Index> index) const {
    if (!index) {
      return {};
    }
    const FramePass& pass = frame.passes[*index];
    return card ? pass.times[*card] : FrameTime{pass.measured.value_or(0), !pass.measured};
  }
};

void add_change(const FrameTime& before, const FrameTime& after, bool is_unlike, Page& page) {
  if (is_unlike) {
    page.add("unclear: record both alike", Style::Warning);
    return;
  }
  if (before.is_partial || after.is_partial) {
    page.add("unclear: some of it is left out", Style::Warning);
    return;
  }
  const double ratio = after.microseconds / std::max(before.microseconds, 1e-9);
  const bool is_same = std::abs(std::log(ratio)) <= std::log1p(same_within);
  if (is_same) {
    page.add(fmt::format("{:+.0f}%, the same within a tenth", 100 * (ratio - 1)), Style::Faint);
  } else {
    page.add(fmt::format("{:+.0f}%, {}", 100 * (ratio - 1), ratio < 1 ? "faster" : "slower"),
             ratio < 1 ? Style::Good : Style::Bad);
  }
}

bool is_edited(const FrameDiff& diff, const PassPair& pair) {
  return pair.before && pair.after &&
         diff.before.passes[*pair.before].shaders_hash !=
             diff.after.passes[*pair.after].shaders_hash;
}

void add_changed_passes(const FrameDiff& diff, const Column& column, Page& page) {
  std::vector<PassPair> pairs = diff.passes;
  std::ranges::stable_sort(pairs, std::greater(), [&](const PassPair& pair) {
    return std::abs(column.of(diff.after, pair.after).microseconds -
                    column.of(diff.before, pair.before).microseconds);
  });
  pairs.resize(std::min(pairs.size(), most_changed_passes));
  page.heading(fmt::format("{}{}, the largest change first",
                           pairs.size() < diff.passes.size()
                               ? fmt::format("{} of {} passes ", pairs.size(), diff.passes.size())
                               : "Passes ",
                           column.title));
  for (const auto& [before, after, is_unlike] : pairs) {
    const FramePass& pass =
        after ? diff.after.passes[*after] : diff.before.passes[before.value_or(0)];
    add_label(pass.event, pass.name + (is_edited(diff, {before, after}) ? " *" : ""), page);
    page.add(fmt::format("{:>11} -> {:<11}",
                         before ? time_text(column.of(diff.before, before)) : "",
                         after ? time_text(column.of(diff.after, after)) : ""));
    if (before && after) {
      add_change(column.of(diff.before, before), column.of(diff.after, after),
                 is_unlike && column.card, page);
    } else {
      page.add(after ? "new" : "gone", after ? Style::Bad : Style::Good);
    }
    page.end_line();
  }
}

}  // namespace
}  // namespace frame

std::string to_text(const FrameEstimate& frame, unsigned rows, bool colour) {
  Page page(colour);
  page.add(frame.file, Style::Bold)
      .add(fmt::format(": {}, {} in {} {}", frame.name, counted(frame.actions, "event"),
                       frame.passes.size(), frame.passes.size() == 1 ? "pass" : "passes"))
      .end_line();
  for (const FrameCard& card : frame.cards) {
    page.row(shortened(card.title, Page::value_column - 3));
    if (!card.time.is_partial) {
      page.add(describe_time(card.time.microseconds), Style::Bold)
          .add(fmt::format(" in shaders, likely {} to {}", describe_time(card.low),
                           describe_time(card.high)));
    } else if (card.time.microseconds > 0) {
      page.add("more than " + describe_time(card.time.microseconds), Style::Bold)
          .add(" in shaders, since some are left out");
    } else {
      page.add("no estimate, since all its shaders are left out", Style::Warning);
    }
    page.end_line();
  }
  if (frame.measured) {
    page.row("measured")
        .add(fmt::format("{} on {}", describe_time(*frame.measured), frame.device))
        .end_line();
  }
  frame::add_passes(frame, rows, page);
  if (!frame.cards.empty()) {
    frame::add_pipelines(frame, rows, page);
    frame::add_lines(frame, rows, page);
    page.end_line();
  }
  frame::add_sentences("left out", frame.left_out, page);
  frame::add_sentences("assumed", frame.assumptions, page);
  return page.text();
}

std::string to_text(const FrameDiff& diff, bool colour) {
  const bool is_unlike = std::ranges::any_of(diff.passes, &PassPair::is_unlike);
  std::vector<frame::Column> columns;
  columns.reserve(diff.after.cards.size() + 1);
  for (size_t card = 0; card < diff.after.cards.size(); ++card) {
    columns.push_back({"estimated on " + diff.after.cards[card].title, card});
  }
  if (diff.compares_measured) {
    columns.push_back({"measured on " + diff.after.device});
  }
  Page page(colour);
  page.add(fmt::format("{} -> {}", diff.before.file, diff.after.file), Style::Bold).end_line();
  for (const frame::Column& column : columns) {
    page.add("  " + shortened(column.title, frame::label_end - 3))
        .pad_to(frame::label_end)
        .add(fmt::format("{:>11} -> {:<11}", frame::time_text(column.of(diff.before)),
                         frame::time_text(column.of(diff.after))),
             Style::Bold);
    frame::add_change(column.of(diff.before), column.of(diff.after), is_unlike && column.card,
                      page);
    page.end_line();
  }
  for (const frame::Column& column : columns) {
    frame::add_changed_passes(diff, column, page);
  }
  page.end_line();
  if (std::ranges::any_of(diff.passes,
                          [&](const PassPair& pair) { return frame::is_edited(diff, pair); })) {
    page.row("*").add("Its shaders differ.").end_line();
  }
  if (is_unlike && !diff.after.cards.empty()) {
    page.row("unclear")
        .wrap(
            "Only one side has the inputs or the counts of such a pass, which changes its "
            "estimate. Record both with the same --inputs, --events and --instrument.")
        .end_line();
  }
  for (const auto& [label, sentences] : {std::pair("left out", &FrameEstimate::left_out),
                                         {"assumed", &FrameEstimate::assumptions}}) {
    std::vector<std::string> all;
    for (const auto& [own, other] :
         {std::pair(&diff.before, &diff.after), {&diff.after, &diff.before}}) {
      for (const std::string& sentence : own->*sentences) {
        const bool is_shared = std::ranges::count(other->*sentences, sentence) != 0;
        if (!is_shared || own == &diff.after) {
          all.push_back(is_shared ? sentence : fmt::format("{}: {}", own->file, sentence));
        }
      }
    }
    frame::add_sentences(label, all, page);
  }
  return page.text();
}

std::string inputs_to_text(const Capture& capture, Index event, bool colour) {
  const Event& own = capture.events.at(event);
  if (own.actions == 0 || (own.kind != EventKind::Pass && !own.is_action())) {
    return "";
  }
  Page page(colour);
  page.end_line();
  try {
    const std::vector<EventPicture> pictures = list_pictures(capture, event);
    page.add(pictures.empty() ? "Its inputs are kept."
                              : "Its inputs are kept. `--save NAME=FILE` writes these pictures:",
             Style::Bold)
        .end_line();
    for (const EventPicture& picture : pictures) {
      page.row(name_of(picture.role))
          .add(shortened(picture.name, 28))
          .pad_to(48)
          .add(fmt::format("{} {}{}{}", fmt::join(picture.size, "x"), picture.format,
                           picture.levels > 1 ? ", " + counted(picture.levels, "level") : "",
                           picture.layers > 1 ? ", " + counted(picture.layers, "layer") : ""))
          .end_line();
      frame::add_sentences("",
                           picture.problem.empty() ? std::vector<std::string>()
                                                   : std::vector{"not shown: " + picture.problem},
                           page);
    }
  } catch (const Error& error) {
    if (error.diagnostics().front().cause != Cause::Unsupported) {
      throw;
    }
    page.row("note").wrap(error.what()).end_line();
  }
  return page.text();
}

std::string to_text(const std::vector<ReplayCheck>& checks, bool colour) {
  Page page(colour);
  const auto compared = std::ranges::count(checks, "", &ReplayCheck::problem);
  const auto differing = std::ranges::count_if(checks, &ReplayCheck::differing_bytes);
  page.add(compared == 0
               ? "Nothing was compared"
               : fmt::format("{} of {} replays leave the same bytes as the application did",
                             compared - differing, compared),
           Style::Bold)
      .add(compared == 0 || std::cmp_equal(compared, checks.size())
               ? ""
               : fmt::format("; {} more could not be compared", checks.size() - compared))
      .end_line();
  for (const ReplayCheck& check : checks) {
    frame::add_label(check.event, check.name, page);
    if (!check.problem.empty()) {
      page.wrap(check.problem, Style::Warning);
    } else if (check.differing_bytes == 0) {
      page.add(fmt::format("all {} bytes are the same", grouped(check.compared_bytes)),
               Style::Good);
    } else {
      page.add(fmt::format("{} of {} bytes differ", grouped(check.differing_bytes),
                           grouped(check.compared_bytes)),
               Style::Bad);
    }
    page.end_line();
    for (const std::string& caveat : check.caveats) {
      page.pad_to(frame::label_end).wrap(caveat, Style::Faint).end_line();
    }
  }
  return page.text();
}

}  // namespace shaderlens
