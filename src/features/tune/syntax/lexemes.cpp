#include "features/tune/syntax/lexemes.hpp"

#include <algorithm>

namespace shaderlens::tuning {
namespace {

bool is_decimal_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

/// Whether a token that follows with no gap belongs to the lexeme.
bool continues_lexeme(const Lexeme& lexeme, std::string_view next) {
  const std::string_view text = lexeme.text;
  if (!lexeme.is_number()) {
    return (text == "." && is_decimal_digit(next.front())) ||
           is_among(std::string(text) + std::string(next),
                    "++ -- += -= *= /= %= &= |= ^= << >> <<= >>= <= >= == != && || ^^ ::");
  }
  const bool has_exponent = (text.ends_with('e') || text.ends_with('E')) && !text.starts_with("0x");
  if (next == "+" || next == "-") {
    return has_exponent;
  }
  if (next == ".") {
    return std::ranges::all_of(text, is_decimal_digit);
  }
  return text.ends_with('+') || text.ends_with('-') ||
         (text.ends_with('.') &&
          (is_decimal_digit(next.front()) || is_among(next.substr(0, 1), "e E f F h H")));
}

}  // namespace

bool is_among(std::string_view word, std::string_view words) {
  for (size_t at = words.find(word); !word.empty() && at != std::string_view::npos;
       at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
      return true;
    }
  }
  return false;
}

bool Lexeme::is_number() const {
  return is_decimal_digit(text.front()) || (text.size() > 1 && text.front() == '.');
}

size_t Lexemes::closing(size_t open) const {
  int depth = 0;
  for (size_t at = open; at < code.size(); ++at) {
    depth += is_among(code[at].text, "( [ {") ? 1 : 0;
    depth -= is_among(code[at].text, ") ] }") ? 1 : 0;
    if (depth == 0) {
      return at;
    }
  }
  return code.size();
}

Lexemes read_lexemes(std::string_view text) {
  Lexemes all;
  std::vector<unsigned> regions = {0};
  unsigned count = 0;
  Lexeme lexeme;
  for (const Token& token : tokenize(text)) {
    const auto begin = static_cast<size_t>(token.text.data() - text.data());
    lexeme.line += static_cast<unsigned>(
        std::ranges::count(text.substr(lexeme.begin, begin - lexeme.begin), '\n'));
    lexeme = {token.text, begin, lexeme.line, regions.back()};
    if (token.starts_directive) {
      all.directives.emplace_back();
    }
    std::vector<Lexeme>& list = token.in_directive ? all.directives.back() : all.code;
    if (!list.empty() && list.back().end() == begin && continues_lexeme(list.back(), token.text)) {
      list.back().text = text.substr(list.back().begin, lexeme.end() - list.back().begin);
      continue;
    }
    list.push_back(lexeme);
    if (token.in_directive && list.size() == 2) {
      if (is_among(token.text, "else elif endif") && regions.size() > 1) {
        regions.pop_back();
      }
      if (is_among(token.text, "if ifdef ifndef else elif")) {
        regions.push_back(++count);
      }
    }
  }
  return all;
}

}  // namespace shaderlens::tuning
