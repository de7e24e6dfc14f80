//       #  offset cycles vgpr          sgpr
//   BB0  -> BB1, BB2 (branch)  divergent
//                                           sky.hlsl:6  return sin(x * frequency);
//                                             in ripple, from sky.hlsl:14 in main
//      12  0x0040     10    5 ■■■■■■··    8   v_sin_f32_e32 v1, v1
//      13  0x0044           5 ■■■■■■··    8   s_waitcnt lgkmcnt(0)                ; wait
#include <fmt/format.h>

#include <algorithm>

#include "output/views.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

constexpr size_t longest_whole_excerpt = 150;
constexpr Index excerpt_reach = 10;
constexpr unsigned bar_length = 8;

class IsaPrinter {
 public:
  IsaPrinter(const Subject& subject, Page& page)
      : subject_(subject), shader_(subject.shader), page_(page) {}

  void print(Index first, Index end) {
    page_.add("     #  offset cycles", Style::Faint);
    for (const Index file : files_) {
      page_.add(fmt::format(" {:>{}}", shader_.listing.files[file].name, width_of(file)),
                Style::Faint);
      page_.add(file == 0 ? std::string(bar_length + 1, ' ') : "");
      margin_ += width_of(file) + 1;
    }
    page_.end_line();
    for (Index at = first; at < end; ++at) {
      const Index block = block_of(shader_.listing, at);
      if (at == first || shader_.listing.blocks[block].first == at) {
        print_label(block);
      }
      print_locations(shader_.correlation.by_instruction[at]);
      print_instruction(at);
    }
  }

 private:
  [[nodiscard]] size_t width_of(Index file) const {
    return std::max<size_t>(shader_.listing.files[file].name.size(), 4);
  }

  void print_label(Index index) {
    const Block& block = shader_.listing.blocks[index];
    const unsigned depth = shader_.control_flow.blocks[index].loop_depth;
    page_.add(block.name, Style::Label).add("  -> " + successors_of(shader_, index), Style::Faint);
    page_.add(block.preamble ? "  preamble" : "", Style::Warning);
    page_.add(block.divergent ? "  divergent" : "", Style::Warning);
    page_
        .add(depth == 0 ? ""
                        : fmt::format("  loop depth {}, runs {}", depth,
                                      figure_of(shader_.cost.runs.blocks[index], "time")),
             Style::Warning)
        .end_line();
    shown_.clear();
  }

  [[nodiscard]] std::string callers_of(const Location& innermost) const {
    std::string text;
    for (const Location* location = &innermost; location->caller;) {
      text += location == &innermost && !innermost.function.empty()
                  ? "in " + innermost.function + ", "
                  : "";
      location = &shader_.correlation.locations[location->caller.value_or(0)];
      text += "from " + place_of(subject_.report, location->file, location->line);
      text += location->function.empty() ? "" : " in " + location->function;
      text += location->caller ? ", " : "";
    }
    return text;
  }

  /// What a heading shows of a location; columns it does not.
  [[nodiscard]] std::string key_of(const Location& location) const {
    return fmt::format("{}:{} {}", location.file, location.line, callers_of(location));
  }

  /// An instruction without a location leaves the heading above it in force for those after it.
  void print_locations(const std::vector<Index>& indices) {
    std::vector<Location> lines;
    std::vector<std::string> keys;
    for (const Index index : indices) {
      const Location& location = shader_.correlation.locations[index];
      if (std::string key = key_of(location); keys.empty() || keys.back() != key) {
        keys.push_back(std::move(key));
        lines.push_back(location);
      }
    }
    if (lines.empty() || keys == shown_) {
      return;
    }
    for (const Location& line : lines) {
      page_.pad_to(margin_);
      page_.add(quote_line(subject_.report, line.file, line.line, page_.room()), Style::Source)
          .end_line();
      if (line.caller) {
        page_.pad_to(margin_ + 4).wrap(callers_of(line), Style::Faint).end_line();
      }
    }
    shown_ = std::move(keys);
  }

  void print_instruction(Index at) {
    const Instruction& instruction = shader_.listing.instructions[at];
    page_.add(fmt::format("{:>6}  {:#06x}", at, instruction.offset), Style::Faint);
    const double cycles = shader_.cost.instructions[at].cycles;
    page_.add(fmt::format("{:>7}", cycles == 0 ? "" : figure(cycles)));
    for (const Index file : files_) {
      const unsigned live = shader_.liveness.instructions[at].pressure[file];
      const unsigned peak = shader_.liveness.peaks[file].live;
      page_.add(fmt::format(" {:>{}}", live, width_of(file)),
                live == peak ? Style::Warning : Style::Plain);
      if (file == 0) {
        page_.add(" ").bar(live, peak, bar_length, live == peak ? Style::Warning : Style::Good);
      }
    }
    const bool has_line = !shader_.correlation.by_instruction[at].empty();
    page_.pad_to(margin_ + 2).add(instruction.text, has_line ? Style::Plain : Style::Faint);
    if (instruction.role != Role::Source || !has_line) {
      const std::string_view why =
          instruction.role == Role::Source ? "no line" : name_of(instruction.role);
      page_.pad_to(Page::width - 10).add(fmt::format("; {}", why), Style::Faint);
    }
    page_.end_line();
  }

  const Subject& subject_;
  const Shader& shader_;
  Page& page_;
  std::vector<Index> files_ = allocated_files(shader_.listing);
  size_t margin_ = 24 + bar_length;
  std::vector<std::string> shown_;
};

}  // namespace

void print_isa(const Subject& subject, Page& page) {
  page.heading(heading_of(subject, "ISA"));
  IsaPrinter(subject, page)
      .print(0, static_cast<Index>(subject.shader.listing.instructions.size()));
}

void print_excerpt(const Subject& subject, Page& page) {
  const auto count = static_cast<Index>(subject.shader.listing.instructions.size());
  if (count <= longest_whole_excerpt) {
    print_isa(subject, page);
    return;
  }
  const Index peak = subject.shader.liveness.peaks.front().at;
  page.heading(heading_of(subject, "ISA at the peak pressure"));
  IsaPrinter(subject, page)
      .print(peak - std::min(peak, excerpt_reach), std::min(count, peak + excerpt_reach + 1));
  page.add(fmt::format("--show isa prints all {} instructions", count), Style::Faint).end_line();
}

}  // namespace shaderlens
