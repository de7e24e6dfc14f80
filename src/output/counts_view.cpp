//                                          main  preamble
//   Texture Read Instruction Count            3         0  pbr.frag:17, 23, 27
#include <fmt/format.h>

#include "output/views.hpp"

namespace shaderlens {
namespace {

constexpr size_t value_column = 58;

}  // namespace

void print_count_rows(const Subject& subject, bool with_lines, Page& page) {
  page.pad_to(value_column).add("  main  preamble", Style::Faint).end_line();
  for (const Count& count : subject.shader.counts) {
    page.add("  ").add(count.name, Style::Faint).pad_to(value_column);
    page.add(fmt::format("{:>6}{:>10}", count.main.value, count.preamble.value)).end_line();
    for (const auto& [part, tally] :
         {std::pair("main", &count.main), {"preamble", &count.preamble}}) {
      const std::vector<Index> locations =
          locations_of(subject.shader.correlation, tally->instructions);
      if (with_lines && !locations.empty()) {
        page.pad_to(6).add(part, Style::Faint).pad_to(16);
        page.wrap(places_of(subject, locations), Style::Source).end_line();
      }
    }
  }
}

void print_counts(const Subject& subject, Page& page) {
  if (!subject.shader.counts.empty()) {
    page.heading(heading_of(subject, "Statistics and their lines"));
    print_count_rows(subject, true, page);
  }
}

}  // namespace shaderlens
