//     cost share          invocations     waves  lanes  line
//      412   61% ■■■■■■■■   9,437,184   327,680    90%  march.frag:31  t += scene(origin + t *
//      ray);
//
//   loops           march.frag:29: 10.2 trips an invocation, 11.4 a wave
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "output/views.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

constexpr size_t hottest_named = 12;
constexpr double divergent_share = 0.75;

struct HotLine {
  const PlaceRuns* counted = nullptr;
  double cost = 0;
};

double mean_of(uint64_t total, uint64_t count) {
  return static_cast<double>(total) / static_cast<double>(count);
}

std::vector<HotLine> hot_lines(const StageCounts& counts, const Shader* shader, bool all) {
  std::map<std::pair<std::string, unsigned>, double> costs;
  for (const LineCost& line : shader == nullptr ? std::vector<LineCost>() : shader->cost.lines) {
    costs[{line.file, line.line}] = line.self;
  }
  std::vector<HotLine> lines;
  lines.reserve(counts.lines.size());
  for (const PlaceRuns& line : counts.lines) {
    lines.push_back({&line, costs[{line.file, line.line}]});
  }
  if (!all) {
    std::ranges::stable_sort(lines, std::greater(), [](const HotLine& line) {
      return std::tuple(line.cost, line.counted->runs.waves, line.counted->runs.invocations);
    });
    lines.resize(std::min(lines.size(), hottest_named));
  }
  return lines;
}

void print_counted_loops(const Report& report, const StageCounts& counts, Page& page) {
  std::string_view label = "loops";
  for (const auto& [file, line, entries, trips] : counts.loops) {
    std::string text = line == 0 ? "a loop with no line" : place_of(report, file, line);
    if (entries.invocations == 0) {
      text += ": never reached";
    } else {
      text += fmt::format(": {} an invocation",
                          figure_of(mean_of(trips.invocations, entries.invocations), "trip"));
    }
    if (entries.waves != 0) {
      text += fmt::format(", {} a wave", figure(mean_of(trips.waves, entries.waves)));
    }
    page.row(std::exchange(label, "")).wrap(text).end_line();
  }
}

void print_weighing(const StageCounts& counts, const Shader& shader, Page& page) {
  page.row("cost").add(describe_cost(shader), Style::Bold).end_line();
  if (const double unmatched = unmatched_cycles(shader); unmatched > 0) {
    page.row("  unmatched")
        .wrap(fmt::format("{} of it is in blocks that match no counted one, and is an estimate",
                          percent(unmatched, shader.cost.total)),
              Style::Warning)
        .end_line();
  }
  if (!counts.has_waves) {
    page.row("  waves")
        .wrap("not counted, so this is the cost if all lanes agree", Style::Warning)
        .end_line();
  } else if (counts.wave_size != shader.listing.wave_size && counts.wave_size != 0) {
    page.row("  waves")
        .wrap(fmt::format("counted with {} lanes; waves of {} diverge {}", counts.wave_size,
                          shader.listing.wave_size,
                          counts.wave_size < shader.listing.wave_size ? "as much or more"
                                                                      : "as much or less"),
              Style::Faint)
        .end_line();
  }
}

}  // namespace

std::string grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

double unmatched_cycles(const Shader& shader) {
  const Runs& runs = shader.cost.runs;
  double cycles = 0;
  for (Index index = 0; index < runs.bases.size(); ++index) {
    const Block& block = shader.listing.blocks[index];
    for (Index at = block.first; runs.bases[index] == RunBasis::Unmatched && at < block.end();
         ++at) {
      cycles += runs.blocks[index] * shader.cost.instructions[at].cycles;
    }
  }
  return cycles;
}

void print_hot_spots(const Report& report, const StageCounts& counts, const Subject* subject,
                     bool all, Page& page) {
  const Shader* shader = subject == nullptr ? nullptr : &subject->shader;
  page.heading(subject == nullptr ? fmt::format("Counts: {} shader", name_of(counts.stage))
                                  : heading_of(*subject, "Hot spots"));
  const Executions& entry = counts.counters.front();
  page.row("ran").add(grouped(entry.invocations) + " invocations");
  page.add(counts.has_waves ? " in " + grouped(entry.waves) + " waves" : "").end_line();
  if (entry.invocations == 0) {
    return;
  }
  if (shader != nullptr && !shader->cost.runs.bases.empty()) {
    print_weighing(counts, *shader, page);
  }
  print_counted_loops(report, counts, page);
  const std::vector<HotLine> lines = hot_lines(counts, shader, all);
  page.end_line();
  page.add(shader == nullptr ? "" : "    cost share         ", Style::Faint);
  page.add("    invocations       waves lanes  line", Style::Faint).end_line();
  const double most = lines.empty() ? 0 : std::ranges::max(lines, {}, &HotLine::cost).cost;
  for (const auto& [line, cost] : lines) {
    if (shader != nullptr && cost > 0) {
      page.add(fmt::format("{:>8}{:>6} ", figure(cost), percent(cost, shader->cost.total)))
          .bar(cost, most, 8, Style::Warning);
    } else if (shader != nullptr) {
      page.pad_to(23);
    }
    page.add(fmt::format("{:>15}{:>12}", grouped(line->runs.invocations),
                         counts.has_waves ? grouped(line->runs.waves) : ""));
    const std::optional<double> share = active_share(counts, line->runs);
    page.add(fmt::format("{:>6}  ", share ? percent(*share, 1) : ""),
             share.value_or(1) < divergent_share ? Style::Warning : Style::Plain);
    page.add(quote_line(report, line->file, line->line, page.room()), Style::Source).end_line();
  }
}

}  // namespace shaderlens
