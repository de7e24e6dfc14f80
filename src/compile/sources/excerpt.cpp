#include "compile/sources/excerpt.hpp"

#include <algorithm>

namespace shaderlens {
namespace {

bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0) != 0x80;
}

/// The start of the character that has the byte at `offset`, or the line's end.
size_t character_at(const std::string& line, size_t offset) {
  offset = std::min(offset, line.size());
  while (offset > 0 && !starts_character(line[offset])) {
    --offset;
  }
  return offset;
}

size_t offset_of(const std::string& line, unsigned column, ColumnUnit unit) {
  if (unit == ColumnUnit::Bytes) {
    return character_at(line, column - 1);
  }
  const auto found = std::ranges::find_if(
      line, [&](char byte) { return starts_character(byte) && --column == 0; });
  return found - line.begin();
}

void set_excerpt(const std::string& line, size_t offset, Diagnostic& diagnostic) {
  constexpr size_t longest = 120;
  constexpr size_t least_after = 40;
  const size_t limit = std::min(line.size(), std::max(longest, offset + least_after));
  const size_t begin = character_at(line, limit - std::min(limit, longest));
  const size_t end = character_at(line, limit);
  std::string& excerpt = diagnostic.excerpt;
  excerpt = begin == 0 ? "" : "...";
  diagnostic.excerpt_offset = static_cast<unsigned>(excerpt.size() + offset - begin);
  excerpt.append(line, begin, end - begin).append(end == line.size() ? "" : "...");
}

}  // namespace

void place_in_lines(std::span<const std::string> lines, ColumnUnit unit, Diagnostic& diagnostic) {
  const bool is_error = diagnostic.severity == Severity::Error;
  while (!lines.empty() && lines.back().find_first_not_of(" \t") == std::string::npos) {
    lines = lines.first(lines.size() - 1);
  }
  const bool is_past_end = diagnostic.line > lines.size();
  if (diagnostic.line == 0 || lines.empty() || (is_past_end && !is_error)) {
    return;
  }
  diagnostic.line = std::min(diagnostic.line, static_cast<unsigned>(lines.size()));
  const std::string& line = lines[diagnostic.line - 1];
  const size_t offset = is_past_end ? line.size() : offset_of(line, diagnostic.column, unit);
  const std::string_view before = std::string_view(line).substr(0, offset);
  diagnostic.column = static_cast<unsigned>(std::ranges::count_if(before, starts_character)) + 1;
  if (is_error) {
    set_excerpt(line, offset, diagnostic);
  }
}

}  // namespace shaderlens
