//   float inside = acos(dot(toLight, direction));     26% 0.84 ms
//   colour += shade(spot, at);                        3% 96.0 us, 88% with calls
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "features/editor/annotations.hpp"
#include "features/editor/entries.hpp"
#include "output/views.hpp"

namespace shaderlens::editor {
namespace {

/// A line is dear if it has this share of its entry point's time.
constexpr double least_share = 0.01;
constexpr size_t most_entries_in_a_hint = 3;

struct Share {
  const EntryView* entry = nullptr;
  double microseconds = 0;
  double own = 0;
  double inclusive = 0;
};

std::string describe_share(const Share& share, bool with_name) {
  std::vector<std::string> parts;
  if (share.own >= least_share) {
    parts.push_back(fmt::format("{} {}", percent(share.own, 1), describe_time(share.microseconds)));
  }
  if (parts.empty() || share.inclusive - share.own >= least_share) {
    parts.push_back(percent(share.inclusive, 1) + " with calls");
  }
  return fmt::format("{}{}", with_name ? share.entry->name + ": " : "", fmt::join(parts, ", "));
}

}  // namespace

std::vector<LineHint> hints_of(const FileView& view) {
  std::map<unsigned, std::vector<Share>> by_line;
  for (const EntryView& entry : view.entries) {
    if (entry.shader == nullptr) {
      continue;
    }
    const double whole = entry.shader->estimate.microseconds;
    for (const LineTime& line : entry.shader->estimate.lines) {
      if (line.inclusive >= least_share * whole && whole > 0 && is_in_file(entry, line.file)) {
        by_line[line.line].push_back(
            {&entry, line.microseconds, line.microseconds / whole, line.inclusive / whole});
      }
    }
  }
  std::vector<LineHint> hints;
  for (auto& [line, shares] : by_line) {
    std::ranges::stable_sort(shares, std::greater(), &Share::inclusive);
    std::vector<std::string> texts;
    for (const Share& share : shares | std::views::take(most_entries_in_a_hint)) {
      texts.push_back(describe_share(share, view.entries.size() > 1));
    }
    hints.push_back({line, fmt::to_string(fmt::join(texts, "; ")), shares.front().own,
                     shares.front().inclusive});
  }
  return hints;
}

}  // namespace shaderlens::editor
