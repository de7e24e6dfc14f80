// Hirschberg's method: split one side in half, and find from both ends where the other must split.
// It takes linear space, however different the two are.
#include "analysis/diff/alignment.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>

namespace shaderlens {
namespace {

using Symbols = std::span<const unsigned>;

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
void align_part(Symbols before, Symbols after, std::pair<size_t, size_t> start, Pairs& pairs) {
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
  Pairs pairs;
  align_part(first, number(after), {0, 0}, pairs);
  return pairs;
}

}  // namespace shaderlens
