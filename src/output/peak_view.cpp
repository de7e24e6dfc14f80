//   registers   made at                       last used at
//   v0-v2       sky.hlsl:21                   sky.hlsl:30
//   v3          shader input                  sky.hlsl:24
#include <fmt/format.h>

#include <algorithm>

#include "output/views.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

struct Row {
  std::string made;
  std::string last_used;
  RegisterSet registers;
};

/// Lines if there are any, else why the compiler made the instruction.
std::string describe(const Subject& subject, const std::vector<Index>& locations,
                     const std::vector<Index>& instructions, const char* if_none) {
  if (!locations.empty()) {
    return places_of(subject, locations);
  }
  if (instructions.empty()) {
    return if_none;
  }
  const Role role = subject.shader.listing.instructions[instructions.front()].role;
  return fmt::format("{}, instruction {}", name_of(role), instructions.front());
}

std::vector<Row> rows_of(const Subject& subject, Index file) {
  std::vector<Row> rows;
  for (const PeakValue& value : subject.shader.peak_values[file]) {
    const Row row{describe(subject, value.made_at, value.made_by, "shader input"),
                  describe(subject, value.last_used_at, value.last_used_by, "never")};
    auto same = std::ranges::find_if(rows, [&](const Row& other) {
      return other.made == row.made && other.last_used == row.last_used;
    });
    (same == rows.end() ? rows.emplace_back(row) : *same).registers.set(value.reg);
  }
  return rows;
}

}  // namespace

void print_peak_values(const Subject& subject, Page& page) {
  const Listing& listing = subject.shader.listing;
  page.heading(heading_of(subject, "Values live at the peak"));
  for (const Index file : allocated_files(listing)) {
    const Peak& peak = subject.shader.liveness.peaks[file];
    page.add(fmt::format("{} {} at instruction {}", peak.live, listing.files[file].name, peak.at),
             Style::Label);
    page.pad_to(32)
        .add("made at", Style::Faint)
        .pad_to(66)
        .add("last used at", Style::Faint)
        .end_line();
    for (const Row& row : rows_of(subject, file)) {
      page.add("  ").add(register_ranges(listing, row.registers));
      page.pad_to(32).add(row.made, Style::Source).pad_to(66).add(row.last_used, Style::Source);
      page.end_line();
    }
  }
}

}  // namespace shaderlens
