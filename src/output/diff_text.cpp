//   gfx1100 Fragment Shader
//                          old      new   change
//     total                 96       78      -18  -19%
//
//     -18       18        0  sky.hlsl:20  float3 view = direction;
//   -    21  v_rsq_f32_e32 v3, v3                          sky.hlsl:20
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "output/views.hpp"
#include "shaderlens/diff.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

constexpr size_t changed_lines_named = 12;
constexpr size_t context = 2;

std::string signed_figure(double value) {
  return (value > 0 ? "+" : "") + figure(value);
}

/// The way that a figure should go.
enum class Aim : uint8_t { None, Lower, Higher };

void print_change(const Change<double>& change, size_t width, Aim aim, Page& page) {
  const double step = change.after - change.before;
  page.add("  " + change.name, step == 0 ? Style::Faint : Style::Plain).pad_to(width);
  page.add(fmt::format("{:>9}{:>9}", figure(change.before), figure(change.after)),
           step == 0 ? Style::Faint : Style::Plain);
  if (step != 0) {
    const Style verdict = (step < 0) != (aim == Aim::Higher) ? Style::Good : Style::Bad;
    page.add(fmt::format("{:>9}", signed_figure(step)), aim == Aim::None ? Style::Plain : verdict);
    page.add(change.before == 0 ? "" : fmt::format("{:>+6.0f}%", 100 * step / change.before),
             Style::Faint);
  }
  page.end_line();
}

void print_figures(const ShaderDiff& diff, Page& page) {
  size_t width = 28;
  for (const Change<double>& change : diff.statistics) {
    width = std::max(width, change.name.size() + 3);
  }
  page.add("  " + diff.cost_unit, Style::Faint)
      .pad_to(width)
      .add("      old      new   change", Style::Faint)
      .end_line();
  for (Change<double> change : diff.figures) {
    Aim aim = change.name == "waves" || change.name == "wave size" ? Aim::None : Aim::Lower;
    if (change.name == "occupancy") {
      aim = Aim::Higher;
      change.name += diff.occupancy_unit == "waves" ? "" : " in " + diff.occupancy_unit;
    }
    print_change(change, width, aim, page);
  }
  for (const Change<std::string>& change : diff.verdicts) {
    page.add("  " + change.name, change.before == change.after ? Style::Faint : Style::Plain)
        .pad_to(width - 1);
    page.add(fmt::format("{:>10} {:>8}", change.before, change.after),
             change.before == change.after ? Style::Faint : Style::Warning)
        .end_line();
  }
  if (!diff.statistics.empty()) {
    page.heading("Statistics that changed");
  }
  for (const Change<double>& change : diff.statistics) {
    print_change(change, width, Aim::None, page);
  }
}

void print_lines(const ShaderDiff& diff, Page& page) {
  page.heading("Lines that moved most");
  page.add("   change      old      new", Style::Faint).end_line();
  for (const LineChange& line :
       std::span(diff.lines).first(std::min(changed_lines_named, diff.lines.size()))) {
    const double step = line.after - line.before;
    page.add(fmt::format("{:>9}", signed_figure(step)), step < 0 ? Style::Good : Style::Bad);
    page.add(fmt::format("{:>9}{:>9}  ", line.old_line ? figure(line.before) : "-",
                         line.new_line ? figure(line.after) : "-"));
    page.add(fmt::format("{}:{}  ", std::filesystem::path(line.file).filename().string(),
                         line.new_line.value_or(line.old_line.value_or(0))),
             Style::Source);
    page.add(shortened(line.text, page.room())).end_line();
  }
}

void print_code(const std::vector<InstructionChange>& code, Page& page) {
  const auto count = [&](Edit edit) {
    return std::ranges::count(code, edit, &InstructionChange::edit);
  };
  page.heading(
      fmt::format("ISA, apart from registers and waits: {} removed (-), {} added (+), {} moved (>)",
                  count(Edit::Removed), count(Edit::Added), count(Edit::Moved)));
  const auto differs = [](const InstructionChange& each) {
    return each.edit == Edit::Removed || each.edit == Edit::Added;
  };
  std::optional<size_t> last;
  for (size_t at = 0; at < code.size(); ++at) {
    const size_t first = at - std::min(at, context);
    if (std::ranges::none_of(
            std::span(code).subspan(first, std::min(at + context + 1, code.size()) - first),
            differs)) {
      continue;
    }
    if (last && *last + 1 != at) {
      page.add("  ...", Style::Faint).end_line();
    }
    last = at;
    const InstructionChange& each = code[at];
    constexpr std::array styles = {Style::Faint, Style::Bad, Style::Good, Style::Faint};
    const auto kind = static_cast<size_t>(each.edit);
    page.add(fmt::format("{} {:>5}  {}", " -+>"[kind], each.index, each.text), styles.at(kind));
    page.pad_to(76).add(each.place, Style::Source).end_line();
  }
}

}  // namespace

std::string to_text(const Diff& diff, bool colour) {
  Page page(colour);
  for (const ShaderDiff& shader : diff.shaders) {
    const Change<std::string>& target = shader.target;
    page.heading(fmt::format("{}{}: {}", target.before,
                             target.before == target.after ? "" : " against " + target.after,
                             shader.title));
    if (shader.same_code) {
      page.add("  the machine code is the same", Style::Good).end_line();
    }
    if (shader.same_code && std::ranges::all_of(shader.figures, [](const Change<double>& each) {
          return each.before == each.after;
        })) {
      continue;
    }
    print_figures(shader, page);
    if (!shader.lines.empty()) {
      print_lines(shader, page);
    }
    if (!shader.same_code) {
      print_code(shader.instructions, page);
    }
  }
  return page.text();
}

}  // namespace shaderlens
