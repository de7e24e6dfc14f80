//        # live  v0        v10
//       12    3  r|w         v_mul_f32_e32 v2, 0.5, v0
//       13    2   fx         v_add_f32_e32 v2, v1, v2
#include <fmt/format.h>

#include <algorithm>

#include "output/views.hpp"

namespace shaderlens {
namespace {

constexpr size_t margin = 13;
constexpr Index registers_per_label = 10;

struct Mark {
  const char* letter = " ";
  Style style = Style::Plain;
};

Mark mark_of(bool is_read, bool is_written, bool is_freed, bool is_live) {
  if (is_written) {
    return {is_read ? "x" : "w", Style::Good};
  }
  if (is_read) {
    return is_freed ? Mark{"f", Style::Bad} : Mark{"r", Style::Source};
  }
  return is_live ? Mark{"|", Style::Faint} : Mark{};
}

/// How many of the file's registers the chart needs.
Index count_columns(const Listing& listing, const RegisterFile& file) {
  RegisterSet touched;
  for (const Instruction& instruction : listing.instructions) {
    touched |= registers_of(instruction.reads) | registers_of(instruction.writes);
  }
  const std::vector<Index> used = members(touched & registers_of(file));
  return used.empty() ? 0 : used.back() - file.first + 1;
}

void print_chart(const Shader& shader, Index file_index, Index columns, Page& page) {
  const Listing& listing = shader.listing;
  const RegisterFile& file = listing.files[file_index];
  page.add("     # live", Style::Faint);
  for (Index column = 0; column < columns; column += registers_per_label) {
    page.pad_to(margin + column).add(listing.registers[file.first + column].name, Style::Faint);
  }
  page.end_line();
  for (const Block& block : listing.blocks) {
    page.add(block.name, Style::Label).end_line();
    for (Index at = block.first; at < block.end(); ++at) {
      const InstructionLiveness& live = shader.liveness.instructions[at];
      const RegisterSet reads = registers_of(listing.instructions[at].reads);
      const RegisterSet writes = registers_of(listing.instructions[at].writes);
      const bool is_peak = live.pressure[file_index] == shader.liveness.peaks[file_index].live;
      page.add(fmt::format("{:>6}", at), Style::Faint);
      page.add(fmt::format("{:>5}  ", live.pressure[file_index]),
               is_peak ? Style::Warning : Style::Plain);
      for (Index reg = file.first; reg < file.first + columns; ++reg) {
        const Mark mark = mark_of(reads[reg], writes[reg], live.freed[reg], live.after[reg]);
        page.add(mark.letter, mark.style);
      }
      page.add("  ").add(listing.instructions[at].text).end_line();
    }
  }
}

}  // namespace

void print_lifetimes(const Subject& subject, Page& page) {
  const Listing& listing = subject.shader.listing;
  for (const Index file : allocated_files(listing)) {
    if (const Index columns = count_columns(listing, listing.files[file]); columns > 0) {
      page.heading(heading_of(subject, listing.files[file].name + " lifetimes"));
      page.add("w written, r read, x read and written, f read for the last time, | live",
               Style::Faint);
      page.end_line();
      print_chart(subject.shader, file, columns, page);
    }
  }
}

}  // namespace shaderlens
