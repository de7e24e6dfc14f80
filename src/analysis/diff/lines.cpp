// Lines are matched by their text, wherever it now is. Where several have one text, their costs
// tell them apart. Those that are left were edited: they are paired with what stands between the
// same unchanged neighbours, as parts of one statement, or by how much text they share.
#include "analysis/diff/lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <map>
#include <ranges>
#include <span>
#include <tuple>

#include "analysis/diff/alignment.hpp"
#include "model/provenance.hpp"

namespace shaderlens {
namespace {

/// How many lines are tried as the edited form of one.
constexpr size_t lines_tried = 256;

struct LineToMatch {
  const SavedLine* saved = nullptr;
  /// Empty for the main file; includes go by their own names.
  std::string file;
  /// Its text without spaces and a closing comment. Empty if the text is not known.
  std::string code;
  /// Lines between the same two aligned lines share it.
  size_t gap = 0;
  bool is_taken = false;

  [[nodiscard]] std::string code_or_number() const {
    return code.empty() ? std::to_string(saved->line) : code;
  }
  [[nodiscard]] std::string rounded_cost() const {
    return fmt::format("{:.6g}", saved->figures.cost);
  }
};

using OpenLines = std::vector<LineToMatch*>;

struct OpenSides {
  OpenLines before;
  OpenLines after;
};

/// An edit renumbers all the values after it, such as `%12`.
std::string without_value_numbers(const std::string& code) {
  std::string rest;
  for (const char letter : code) {
    if (!rest.ends_with('%') || std::isdigit(static_cast<unsigned char>(letter)) == 0) {
      rest += letter;
    }
  }
  return rest;
}

std::vector<LineToMatch> lines_to_match(const SavedLines& side) {
  std::vector<LineToMatch> lines;
  for (const SavedLine& line : side.lines) {
    std::string code = line.text.substr(0, line.text.find("//"));
    std::erase_if(code, [](unsigned char letter) { return std::isspace(letter) != 0; });
    if (line.file.ends_with(disassembly_suffix)) {
      lines.push_back({&line, "", without_value_numbers(code)});
      continue;
    }
    lines.push_back(
        {&line,
         line.file == side.main_file ? "" : std::filesystem::path(line.file).filename().string(),
         std::move(code)});
  }
  return lines;
}

/// Whether they share much of their start and end, or most of their pairs of letters.
bool is_edited_form(const std::string& one, const std::string& other) {
  const auto start = std::ranges::mismatch(one, other).in1 - one.begin();
  const auto end = std::ranges::mismatch(std::views::reverse(one), std::views::reverse(other)).in1 -
                   one.rbegin();
  const auto letter_pairs = [](const std::string& text) {
    std::bitset<4096> pairs;
    for (size_t at = 1; at < text.size(); ++at) {
      pairs.set(((static_cast<size_t>(text[at - 1]) * 67) + static_cast<size_t>(text[at])) %
                pairs.size());
    }
    return pairs;
  };
  const auto first = letter_pairs(one);
  const auto second = letter_pairs(other);
  return 5 * static_cast<size_t>(start + end) >=
             2 * std::max<size_t>(std::min(one.size(), other.size()), 1) ||
         3 * (first & second).count() > first.count() + second.count();
}

LineFigures take_lines(const OpenLines& lines) {
  LineFigures sum;
  for (LineToMatch* line : lines) {
    line->is_taken = true;
    sum.cost += line->saved->figures.cost;
    sum.microseconds += line->saved->figures.microseconds;
    sum.registers += line->saved->figures.registers;
  }
  return sum;
}

/// The first of the others that are still open and fit.
template <typename Fits>
OpenLines open_among(const OpenLines& others, Fits fits) {
  OpenLines found;
  for (LineToMatch* other : std::span(others).first(std::min(others.size(), lines_tried))) {
    if (!other->is_taken && fits(*other)) {
      found.push_back(other);
    }
  }
  return found;
}

/// Those of the others whose code is in the line's, if they are several and make up half of it.
OpenLines parts_of_line(const LineToMatch& whole, const OpenLines& others) {
  size_t length = 0;
  const OpenLines parts = open_among(others, [&](const LineToMatch& other) {
    const bool is_part = !other.code.empty() && whole.code.find(other.code) != std::string::npos;
    length += is_part ? other.code.size() : 0;
    return is_part;
  });
  return parts.size() > 1 && 2 * length >= whole.code.size() ? parts : OpenLines();
}

class LineMatcher {
 public:
  LineMatcher(const SavedLines& before, const SavedLines& after)
      : before_(lines_to_match(before)), after_(lines_to_match(after)) {}

  std::vector<LineMatch> run() && {
    using Line = const LineToMatch&;
    for (const auto& [file, sides] : open_by([](Line line) { return line.file; })) {
      align_file(sides);
    }
    pair_by([](Line line) { return std::tuple(line.file, line.code, line.rounded_cost()); });
    pair_by([](Line line) { return std::tuple(line.code, line.rounded_cost()); });
    pair_by([](Line line) { return std::tuple(line.file, line.code_or_number()); });
    pair_by([](Line line) {
      return std::tuple(line.code.empty() ? line.file : "", line.code_or_number());
    });
    for (const auto& [gap, sides] : open_by([](Line line) { return line.gap; })) {
      pair_edits(sides);
    }
    return std::move(matches_);
  }

 private:
  template <typename KeyOf>
  auto open_by(KeyOf key_of) -> std::map<decltype(key_of(LineToMatch())), OpenSides> {
    std::map<decltype(key_of(LineToMatch())), OpenSides> groups;
    for (LineToMatch& line : before_) {
      if (!line.is_taken) {
        groups[key_of(line)].before.push_back(&line);
      }
    }
    for (LineToMatch& line : after_) {
      if (!line.is_taken) {
        groups[key_of(line)].after.push_back(&line);
      }
    }
    return groups;
  }

  void add(const OpenLines& before, const OpenLines& after, bool is_edited) {
    const auto number = [](const OpenLines& lines) {
      return lines.empty() ? std::nullopt : std::optional(lines.front()->saved->line);
    };
    const SavedLine& shown = *(after.empty() ? before : after).front()->saved;
    matches_.push_back({shown.file, shown.text, number(before), number(after), take_lines(before),
                        take_lines(after), is_edited});
  }

  /// Numbers the gaps, and pairs the lines that kept their place and their cost.
  void align_file(const OpenSides& sides) {
    const auto codes = [](const OpenLines& lines) {
      std::vector<std::string> all;
      std::ranges::transform(lines, std::back_inserter(all), &LineToMatch::code_or_number);
      return all;
    };
    Pairs pairs = align(codes(sides.before), codes(sides.after));
    for (const auto& [old_at, new_at] : pairs) {
      if (sides.before[old_at]->rounded_cost() == sides.after[new_at]->rounded_cost()) {
        add({sides.before[old_at]}, {sides.after[new_at]}, false);
      }
    }
    pairs.emplace_back(sides.before.size(), sides.after.size());
    size_t old_at = 0;
    size_t new_at = 0;
    for (const auto& [old_end, new_end] : pairs) {
      ++gaps_;
      while (old_at < old_end) {
        sides.before[old_at++]->gap = gaps_;
      }
      while (new_at < new_end) {
        sides.after[new_at++]->gap = gaps_;
      }
    }
  }

  /// Among lines with one key, the dearest of each side are counterparts.
  template <typename KeyOf>
  void pair_by(KeyOf key_of) {
    const auto cost = [](const LineToMatch* line) { return line->saved->figures.cost; };
    for (auto& [key, sides] : open_by(key_of)) {
      std::ranges::stable_sort(sides.before, std::greater(), cost);
      std::ranges::stable_sort(sides.after, std::greater(), cost);
      for (size_t at = 0; at < std::min(sides.before.size(), sides.after.size()); ++at) {
        add({sides.before[at]}, {sides.after[at]}, false);
      }
    }
  }

  void pair_splits_and_joins(const OpenSides& sides) {
    for (LineToMatch* old : sides.before) {
      if (const OpenLines parts = parts_of_line(*old, sides.after); !parts.empty()) {
        add({old}, parts, false);
      }
    }
    for (LineToMatch* line : sides.after) {
      if (const OpenLines parts = parts_of_line(*line, sides.before);
          !line->is_taken && !parts.empty()) {
        add(parts, {line}, false);
      }
    }
  }

  /// Pairs each open old line with the first new one that fits.
  template <typename Fits>
  void pair_first(const OpenSides& sides, Fits fits) {
    auto first = sides.after.begin();
    for (LineToMatch* old : sides.before) {
      const auto last = first + std::min<ptrdiff_t>(sides.after.end() - first, lines_tried);
      const auto found = std::find_if(first, last, [&](const LineToMatch* line) {
        return !old->is_taken && !line->is_taken && fits(*old, *line);
      });
      if (found != last) {
        add({old}, {*found}, true);
        first = found + 1;
      }
    }
  }

  void pair_edits(const OpenSides& sides) {
    using Line = const LineToMatch&;
    pair_splits_and_joins(sides);
    pair_first(sides, [](Line old, Line line) { return is_edited_form(old.code, line.code); });
    // As when its variables are renamed.
    pair_first(sides, [](Line old, Line line) {
      return old.saved->figures.cost == line.saved->figures.cost;
    });
    for (LineToMatch* old : sides.before) {
      if (!old->is_taken) {
        add({old}, {}, true);
      }
    }
    for (LineToMatch* line : sides.after) {
      if (!line->is_taken) {
        add({}, {line}, true);
      }
    }
  }

  std::vector<LineToMatch> before_;
  std::vector<LineToMatch> after_;
  size_t gaps_ = 0;
  std::vector<LineMatch> matches_;
};

}  // namespace

std::vector<LineMatch> match_lines(const SavedLines& before, const SavedLines& after) {
  return LineMatcher(before, after).run();
}

std::vector<LineMatch> changed_in(std::vector<LineMatch> matches, double LineFigures::* figure) {
  const auto size = [&](const LineMatch& match) {
    return std::abs(match.after.*figure - match.before.*figure);
  };
  std::erase_if(matches, [&](const LineMatch& match) { return size(match) < 1e-6; });
  std::ranges::stable_sort(matches, std::greater(), size);
  return matches;
}

}  // namespace shaderlens
