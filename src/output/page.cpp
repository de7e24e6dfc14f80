#include "output/page.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

namespace shaderlens {

Page& Page::add(std::string_view text, Style style) {
  constexpr std::array codes = {"",           "\x1b[1m",  "\x1b[2m",  "\x1b[36m",
                                "\x1b[1;35m", "\x1b[32m", "\x1b[33m", "\x1b[1;31m"};
  const bool is_styled = colour_ && style != Style::Plain && !text.empty();
  text_ += is_styled ? codes.at(static_cast<size_t>(style)) : "";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_c1_control = byte >= 0x80 && byte < 0xa0 && text_.ends_with('\xc2');
    if (is_c1_control) {
      text_.back() = '?';
    } else if (byte < ' ' || byte == 0x7f) {
      text_ += letter == '\t' ? ' ' : '?';
    } else {
      text_ += letter;
    }
    const bool continues_character = (byte & 0xc0) == 0x80;
    column_ += continues_character ? 0 : 1;
  }
  text_ += is_styled ? "\x1b[0m" : "";
  return *this;
}

void Page::add_lines(const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    add(line).end_line();
  }
}

Page& Page::pad_to(size_t column) {
  return add(std::string(column > column_ ? column - column_ : 1, ' '));
}

Page& Page::wrap(std::string_view text, Style style) {
  const size_t indent = column_;
  const size_t length = room();
  while (text.size() > length && text.rfind(' ', length) != std::string_view::npos) {
    const size_t end = text.rfind(' ', length);
    add(text.substr(0, end), style).end_line();
    add(std::string(indent, ' '));
    text.remove_prefix(end + 1);
  }
  return add(text, style);
}

Page& Page::bar(double part, double whole, unsigned length, Style style) {
  const double filled = whole == 0 ? 0 : std::ceil(part * length / whole);
  std::string full;
  std::string empty;
  for (unsigned cell = 0; cell < length; ++cell) {
    (cell < filled ? full : empty) += cell < filled ? "■" : "·";
  }
  return add(full, style).add(empty, Style::Faint);
}

void Page::end_line() {
  text_.erase(text_.find_last_not_of(' ') + 1);
  text_ += '\n';
  column_ = 0;
}

void Page::heading(std::string_view text) {
  if (!text_.empty() && !text_.ends_with("\n\n")) {
    end_line();
  }
  add(text, Style::Bold).end_line();
}

}  // namespace shaderlens
