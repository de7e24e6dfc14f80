//   own inlined  line
//     4            6   return sin(x * frequency);                      12-13 20-21
//           2     14   float wave = ripple(uv.x);
#include <fmt/format.h>

#include <map>

#include "output/views.hpp"

namespace shaderlens {
namespace {

std::string count_or_blank(const std::vector<Index>& instructions) {
  return instructions.empty() ? "" : std::to_string(instructions.size());
}

void print_line(unsigned number, const std::string& text, const SourceLine& line, Page& page) {
  page.add(fmt::format("{:>6}", count_or_blank(line.instructions)), Style::Warning);
  page.add(fmt::format("{:>8}", count_or_blank(line.inlined)), Style::Good);
  page.add(fmt::format("{:>6}  ", number), Style::Faint).add(text);
  if (!line.instructions.empty()) {
    page.pad_to(Page::width + 4).add("# " + index_ranges(line.instructions), Style::Faint);
  }
  page.end_line();
}

}  // namespace

void print_source(const Subject& subject, Page& page) {
  std::map<std::string, std::map<unsigned, SourceLine>> files;
  for (const SourceLine& line : subject.shader.correlation.lines) {
    files[line.file][line.line] = line;
  }
  page.heading(heading_of(subject, "Instructions by source line"));
  for (auto& [file, lines] : files) {
    page.add("   own inlined  line  ", Style::Faint).add(file, Style::Source).end_line();
    const auto source = subject.report.sources.find(file);
    const size_t known = source == subject.report.sources.end() ? 0 : source->second.size();
    for (unsigned number = 1; number <= known; ++number) {
      lines.try_emplace(number);
    }
    for (const auto& [number, line] : lines) {
      print_line(number, number <= known ? source->second[number - 1] : "", line, page);
    }
  }
}

}  // namespace shaderlens
