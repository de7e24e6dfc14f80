// Text for a terminal or a pipe.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shaderlens {

enum class Style : uint8_t { Plain, Bold, Faint, Source, Label, Good, Warning, Bad };

class Page {
 public:
  static constexpr size_t width = 100;
  static constexpr size_t value_column = 18;

  explicit Page(bool colour) : colour_(colour) {}

  /// Control characters in `text` are shown as `?`, so that a shader cannot drive the terminal.
  Page& add(std::string_view text, Style style = Style::Plain);

  /// Adds and ends each line of `text`.
  void add_lines(const std::string& text);

  /// Adds spaces up to `column`, and at least one.
  Page& pad_to(size_t column);

  /// Adds `text`, breaking it at spaces into lines that start at the present column.
  Page& wrap(std::string_view text, Style style = Style::Plain);

  /// A bar of `length` cells, filled by `part` / `whole`.
  Page& bar(double part, double whole, unsigned length, Style style);

  /// Starts a line with a label, and goes on to the column of the values.
  Page& row(std::string_view label) {
    return add("  ").add(label, Style::Faint).pad_to(value_column);
  }

  /// What is left of the line, and at least enough to be of use.
  [[nodiscard]] size_t room() const { return width - std::min<size_t>(column_, width - 20); }

  void end_line();

  /// A line in bold, after an empty one.
  void heading(std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  bool colour_;
  std::string text_;
  size_t column_ = 0;
};

}  // namespace shaderlens
