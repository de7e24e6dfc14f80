// Hirschberg's method: split one side in half, and find from both ends where the other must split.
// It takes linear space, however different the two are.
//
// Its time is the product of the lengths, so long sequences are first cut where both have a run of
// symbols that is found nowhere else. What is still long is aligned through a sliding window.
#include "analysis/diff/alignment.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <span>

namespace shaderlens {
namespace {

using Symbols = std::span<const unsigned>;
using Position = std::pair<size_t, size_t>;

constexpr size_t longest_exact = 4096;
constexpr size_t window = 1024;
constexpr size_t landmark_length = 4;

/// For each prefix of `after`, the length of its longest common subsequence with `before`.
template <typename Range>
std::vector<unsigned> lengths(const Range& before, const Range& after) {
  std::vector<unsigned> row(after.size() + 1);
  for (const unsigned symbol : before) {
    unsigned diagonal = 0;
    auto cell = row.begin();
    for (const unsigned other : after) {
      const unsigned left = *cell++;
      diagonal = std::exchange(*cell, symbol == other ? diagonal + 1 : std::max(left, *cell));
    }
  }
  return row;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves `before`.
void align_part(Symbols before, Symbols after, Position start, Pairs& pairs) {
  while (!before.empty() && !after.empty() && before.front() == after.front()) {
    pairs.emplace_back(start.first++, start.second++);
    before = before.subspan(1);
    after = after.subspan(1);
  }
  if (before.empty() || after.empty()) {
    return;
  }
  if (before.size() == 1) {
    if (const auto found = std::ranges::find(after, before.front()); found != after.end()) {
      pairs.emplace_back(start.first, start.second + (found - after.begin()));
    }
    return;
  }
  const size_t half = before.size() / 2;
  const std::vector<unsigned> head = lengths(before.first(half), after);
  const std::vector<unsigned> tail =
      lengths(std::views::reverse(before.subspan(half)), std::views::reverse(after));
  size_t split = 0;
  for (size_t cut = 1; cut <= after.size(); ++cut) {
    split = head[cut] + tail[after.size() - cut] > head[split] + tail[after.size() - split] ? cut
                                                                                            : split;
  }
  align_part(before.first(half), after.first(split), start, pairs);
  align_part(before.subspan(half), after.subspan(split), {start.first + half, start.second + split},
             pairs);
}

/// Moves each pair to the earliest place that it can have. In code that repeats, what one side has
/// too much could be left out anywhere, and it should be at the end, where the next window starts.
void pull_forward(Symbols before, Symbols after, Pairs& pairs) {
  Position next = {0, 0};
  for (auto& [old_at, new_at] : pairs) {
    const unsigned symbol = before[old_at];
    old_at = std::ranges::find(before.subspan(next.first), symbol) - before.begin();
    new_at = std::ranges::find(after.subspan(next.second), symbol) - after.begin();
    next = {old_at + 1, new_at + 1};
  }
}

/// Of each window it keeps the pairs in the first half, which the window's end has not bent.
void align_by_windows(Symbols before, Symbols after, Position start, Pairs& pairs) {
  while (std::min(before.size(), after.size()) > window) {
    Pairs found;
    align_part(before.first(window), after.first(window), {0, 0}, found);
    pull_forward(before, after, found);
    Position step = {window / 2, window / 2};
    for (const auto& [old_at, new_at] : found) {
      if (std::max(old_at, new_at) >= window / 2) {
        step = {old_at, new_at};
        break;
      }
      pairs.emplace_back(start.first + old_at, start.second + new_at);
    }
    before = before.subspan(step.first);
    after = after.subspan(step.second);
    start = {start.first + step.first, start.second + step.second};
  }
  align_part(before, after, start, pairs);
}

/// Where the runs start that each side has exactly once; ascending in `before`.
Pairs find_landmarks(Symbols before, Symbols after) {
  std::map<std::array<unsigned, landmark_length>, std::array<std::vector<size_t>, 2>> places;
  const std::array sides = {before, after};
  for (size_t side = 0; side < sides.size(); ++side) {
    for (size_t at = 0; at + landmark_length <= sides[side].size(); ++at) {
      std::array<unsigned, landmark_length> run{};
      std::ranges::copy(sides[side].subspan(at, landmark_length), run.begin());
      places[run][side].push_back(at);
    }
  }
  Pairs landmarks;
  for (const auto& [run, found] : places) {
    if (found[0].size() == 1 && found[1].size() == 1) {
      landmarks.emplace_back(found[0].front(), found[1].front());
    }
  }
  std::ranges::sort(landmarks);
  return landmarks;
}

/// The most landmarks that are ascending on both sides, by patience sorting.
Pairs longest_ascending(const Pairs& landmarks) {
  // For each length, the landmark that ends the lowest chain of that length.
  std::vector<size_t> ends;
  std::vector<size_t> previous;
  for (size_t index = 0; index < landmarks.size(); ++index) {
    const auto place = std::ranges::lower_bound(ends, landmarks[index].second, {},
                                                [&](size_t end) { return landmarks[end].second; });
    previous.push_back(place == ends.begin() ? index : *(place - 1));
    (place == ends.end() ? ends.emplace_back() : *place) = index;
  }
  Pairs chain(ends.size());
  for (size_t length = ends.size(), index = ends.empty() ? 0 : ends.back(); length-- > 0;
       index = previous[index]) {
    chain[length] = landmarks[index];
  }
  return chain;
}

/// Landmarks that are some way apart, and lastly the ends. The exact method does the rest.
Pairs find_cuts(Symbols before, Symbols after) {
  const Pairs landmarks = longest_ascending(find_landmarks(before, after));
  Pairs cuts;
  Position last = {0, 0};
  for (size_t index = 0; index < landmarks.size(); ++index) {
    const Position next =
        index + 1 < landmarks.size() ? landmarks[index + 1] : Position(before.size(), after.size());
    if (std::max(next.first - last.first, next.second - last.second) > window / 2) {
      last = cuts.emplace_back(landmarks[index]);
    }
  }
  cuts.emplace_back(before.size(), after.size());
  return cuts;
}

}  // namespace

Pairs align(const std::vector<std::string>& before, const std::vector<std::string>& after) {
  std::map<std::string_view, unsigned> known;
  const auto number = [&](const std::vector<std::string>& texts) {
    std::vector<unsigned> symbols;
    symbols.reserve(texts.size());
    for (const std::string& text : texts) {
      symbols.push_back(known.try_emplace(text, static_cast<unsigned>(known.size())).first->second);
    }
    return symbols;
  };
  const std::vector<unsigned> first = number(before);
  const std::vector<unsigned> second = number(after);
  Pairs pairs;
  if (first.size() * second.size() <= longest_exact * longest_exact) {
    align_part(first, second, {0, 0}, pairs);
    return pairs;
  }
  Position start = {0, 0};
  for (const Position& cut : find_cuts(first, second)) {
    align_by_windows(Symbols(first).subspan(start.first, cut.first - start.first),
                     Symbols(second).subspan(start.second, cut.second - start.second), start,
                     pairs);
    start = cut;
  }
  return pairs;
}

}  // namespace shaderlens
