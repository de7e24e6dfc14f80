// Goes by the text, since an optimising front end leaves no trace of what it removed.
#include "compile/languages/statements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compile/sources/tokens.hpp"

namespace shaderlens {
namespace {

struct Span {
  unsigned first = 0;
  unsigned last = 0;

  [[nodiscard]] bool touches(const std::set<unsigned>& lines) const {
    const auto next = lines.lower_bound(first);
    return next != lines.end() && *next <= last;
  }
};

class StatementReader {
 public:
  std::vector<Span> statements;
  /// Outermost braces, and the branches of conditional directives.
  std::vector<Span> regions;

  void read_directive(std::string_view name, unsigned line) {
    if ((name == "else" || name == "elif" || name == "endif") && !branches_.empty()) {
      regions.push_back({branches_.back(), line});
      branches_.pop_back();
    }
    if (name.starts_with("if") || name == "else" || name == "elif") {
      branches_.push_back(line);
    }
  }

  void read(std::string_view word, unsigned line) {
    if (words_.empty()) {
      start_ = line;
    }
    const bool opens_list =
        word == "{" && (nesting_ > 0 || (!words_.empty() && words_.back() == "="));
    if (word == "(" || opens_list) {
      ++nesting_;
    } else if (nesting_ > 0) {
      nesting_ -= word == ")" || word == "}" ? 1 : 0;
    } else if (word == ";" || word == "{" || word == "}") {
      end_statement(word, line);
      return;
    }
    words_.push_back(word);
  }

 private:
  void end_statement(std::string_view end, unsigned line) {
    const auto has = [&](std::string_view word) { return std::ranges::count(words_, word) != 0; };
    const bool does_something = has("=") || has("(") || (has("return") && words_.size() > 2);
    if (end == ";" && depth_ > 0 && does_something && words_.front() != "const" &&
        words_.front() != "static") {
      statements.push_back({start_, line});
    }
    if (end == "{") {
      body_ = depth_ == 0 ? start_ : body_;
      ++depth_;
    } else if (end == "}" && depth_ > 0) {
      --depth_;
      if (depth_ == 0) {
        regions.push_back({body_, line});
      }
    }
    words_.clear();
  }

  std::vector<std::string_view> words_;
  std::vector<unsigned> branches_;
  unsigned start_ = 0;
  unsigned body_ = 0;
  unsigned depth_ = 0;
  unsigned nesting_ = 0;
};

}  // namespace

std::vector<unsigned> find_idle_statements(const std::vector<std::string>& lines,
                                           const std::set<unsigned>& compiled,
                                           const std::set<unsigned>& with_code) {
  const std::string text = fmt::to_string(fmt::join(lines, "\n"));
  StatementReader reader;
  unsigned line = 1;
  const char* counted_to = text.c_str();
  std::string_view previous;
  for (const Token& token : tokenize(text)) {
    line += static_cast<unsigned>(std::count(counted_to, token.text.begin(), '\n'));
    counted_to = token.text.begin();
    if (!token.in_directive) {
      reader.read(token.text, line);
    } else if (previous == "#") {
      reader.read_directive(token.text, line);
    }
    previous = token.text;
  }
  std::erase_if(reader.regions, [&](const Span& region) { return region.touches(compiled); });
  std::vector<unsigned> idle;
  for (const Span& statement : reader.statements) {
    const auto holds_it = [&](const Span& region) {
      return region.first <= statement.first && statement.first <= region.last;
    };
    if (!statement.touches(with_code) && std::ranges::none_of(reader.regions, holds_it) &&
        (idle.empty() || idle.back() != statement.first)) {
      idle.push_back(statement.first);
    }
  }
  return idle;
}

}  // namespace shaderlens
