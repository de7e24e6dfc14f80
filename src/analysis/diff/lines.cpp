// Lines are matched by their text, so that an edit above them moves nothing. Between two matches,
// those that are left are paired by how much of their start and end they share.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <ranges>
#include <span>

#include "analysis/diff/alignment.hpp"
#include "analysis/diff/snapshot.hpp"

namespace shaderlens {
namespace {

using Lines = std::vector<SavedLine>;

/// How many new lines are tried as the edited form of an old one.
constexpr size_t lines_tried = 256;

/// From 0 to 1.
double likeness(const std::string& one, const std::string& other) {
  const auto start = std::ranges::mismatch(one, other).in1 - one.begin();
  const auto end = std::ranges::mismatch(std::views::reverse(one), std::views::reverse(other)).in1 -
                   one.rbegin();
  return std::min(1.0,
                  static_cast<double>(start + end) /
                      static_cast<double>(std::max<size_t>(std::min(one.size(), other.size()), 1)));
}

void compare_file(const Lines& before, const Lines& after, std::vector<LineChange>& changes) {
  const auto texts = [](const Lines& lines) {
    std::vector<std::string> all;
    for (const SavedLine& line : lines) {
      all.push_back(line.text.empty() ? std::to_string(line.line) : line.text);
    }
    return all;
  };
  Pairs pairs = align(texts(before), texts(after));
  pairs.emplace_back(before.size(), after.size());
  size_t old_at = 0;
  size_t new_at = 0;
  const auto add = [&](bool has_old, bool has_new) {
    const SavedLine& shown = has_new ? after[new_at] : before[old_at];
    LineChange& change = changes.emplace_back(shown.file, shown.text);
    if (has_old) {
      change.old_line = before[old_at].line;
      change.before = before[old_at++].self;
    }
    if (has_new) {
      change.new_line = after[new_at].line;
      change.after = after[new_at++].self;
    }
  };
  for (const auto& [old_end, new_end] : pairs) {
    while (old_at < old_end) {
      const auto is_edit = [&](const SavedLine& line) {
        return likeness(before[old_at].text, line.text) >= 0.4;
      };
      const auto tried = std::span(after).subspan(new_at, std::min(new_end - new_at, lines_tried));
      const auto edited = std::ranges::find_if(tried, is_edit);
      for (auto added = tried.begin(); edited != tried.end() && added != edited; ++added) {
        add(false, true);
      }
      add(true, edited != tried.end());
    }
    while (new_at < new_end) {
      add(false, true);
    }
    if (old_end < before.size()) {
      add(true, true);
    }
  }
}

}  // namespace

std::vector<LineChange> compare_lines(const SavedShader& before, const SavedShader& after,
                                      std::pair<double, double> scales) {
  // The two main files are counterparts whatever their names; includes go by their own names.
  std::map<std::string, std::pair<Lines, Lines>> files;
  const auto key = [](const SavedShader& shader, const SavedLine& line) {
    return line.file == shader.file ? "" : std::filesystem::path(line.file).filename().string();
  };
  for (const SavedLine& line : before.lines) {
    files[key(before, line)].first.emplace_back(line).self *= scales.first;
  }
  for (const SavedLine& line : after.lines) {
    files[key(after, line)].second.emplace_back(line).self *= scales.second;
  }
  std::vector<LineChange> changes;
  for (const auto& [name, sides] : files) {
    compare_file(sides.first, sides.second, changes);
  }
  const auto size = [](const LineChange& change) { return std::abs(change.after - change.before); };
  std::erase_if(changes, [&](const LineChange& change) { return size(change) < 1e-6; });
  std::ranges::stable_sort(changes, std::greater(), size);
  return changes;
}

}  // namespace shaderlens
