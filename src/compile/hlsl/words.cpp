#include "compile/hlsl/words.hpp"

#include <algorithm>
#include <array>

namespace shaderlens::hlsl {
namespace {

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool continues_name(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         letter == '_' || static_cast<unsigned char>(letter) > 127;
}

size_t name_end(std::string_view text, size_t at) {
  while (at < text.size() && continues_name(text[at])) {
    ++at;
  }
  return at;
}

/// The point of `1.xxx` starts a swizzle, and `1.#INF` is one number.
size_t number_length(std::string_view text) {
  size_t at = name_end(text, 0);
  const std::string_view rest = text.substr(at);
  if (rest.starts_with(".#INF")) {
    return name_end(text, at + 2);
  }
  if (rest.starts_with('.') && rest.substr(1, 1).find_first_of("xr") == std::string_view::npos) {
    at = name_end(text, at + 1);
  }
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (!is_hexadecimal && (text[at - 1] == 'e' || text[at - 1] == 'E') && at < text.size() &&
      (text[at] == '+' || text[at] == '-')) {
    at = name_end(text, at + 1);
  }
  return at;
}

/// 0 if nothing on its line closes it.
size_t string_length(std::string_view text) {
  for (size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == '"') {
      return at + 1;
    }
    at += text[at] == '\\' ? 1 : 0;
  }
  return 0;
}

size_t sign_length(std::string_view text) {
  constexpr std::array<std::string_view, 24> long_signs = {
      "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
      "--",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "::", "##", "->"};
  if (text.size() > 1 && text[0] == '\'' && text.substr(2).starts_with('\'')) {
    return 3;
  }
  if (text.size() < 2 || text[1] == ' ' || text[0] == '(' || text[0] == ')' || text[0] == ';' ||
      continues_name(text[1])) {
    return 1;
  }
  const auto* found = std::ranges::find_if(
      long_signs, [&](std::string_view sign) { return text.starts_with(sign); });
  return found == long_signs.end() ? 1 : found->size();
}

Word first_word(std::string_view text) {
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    return {.text = text.substr(0, number_length(text)), .kind = Word::Kind::Number};
  }
  if (continues_name(text[0])) {
    return {.text = text.substr(0, name_end(text, 0)), .kind = Word::Kind::Name};
  }
  if (const size_t length = text[0] == '"' ? string_length(text) : 0; length != 0) {
    return {.text = text.substr(0, length), .kind = Word::Kind::String};
  }
  return {.text = text.substr(0, sign_length(text)), .kind = Word::Kind::Sign};
}

size_t line_comment_length(std::string_view text) {
  size_t end = text.find('\n');
  while (end != std::string_view::npos &&
         (text.substr(0, end).ends_with('\\') || text.substr(0, end).ends_with("\\\r"))) {
    end = text.find('\n', end + 1);
  }
  return std::min(end, text.size());
}

/// Of the blank, comment or continuation that `text` starts with.
size_t space_length(std::string_view text, Place place) {
  if (static_cast<unsigned char>(text[0]) <= ' ') {
    return 1;
  }
  if (text[0] == '\\' && (text.starts_with("\\\n") || text.starts_with("\\\r\n"))) {
    return text.find('\n') + 1;
  }
  if (text[0] != '/') {
    return 0;
  }
  if (text.starts_with("/*")) {
    const size_t end = text.find("*/", 2);
    if (end == std::string_view::npos) {
      throw Malformed{"this comment is never closed", place};
    }
    return end + 2;
  }
  return text.starts_with("//") ? line_comment_length(text) : 0;
}

}  // namespace

Words split_words(std::string_view text, uint32_t file) {
  Words words;
  Place place{file, 1, 1};
  bool starts_line = true;
  bool follows_space = false;
  while (!text.empty()) {
    size_t length = space_length(text, place);
    if (length == 0) {
      Word& word = words.emplace_back(first_word(text));
      word.place = place;
      word.starts_line = starts_line;
      word.follows_space = follows_space;
      length = word.text.size();
      starts_line = follows_space = false;
    } else {
      starts_line |= text[0] == '\n';
      follows_space = true;
    }
    for (const char letter : text.substr(0, length)) {
      const bool continues_character = (static_cast<unsigned char>(letter) & 0xc0) == 0x80;
      place.line += letter == '\n' ? 1 : 0;
      place.column = letter == '\n' ? 1 : place.column + (continues_character ? 0 : 1);
    }
    text.remove_prefix(length);
  }
  return words;
}

int bracket_step(const Word& word) {
  const char letter = word.kind == Word::Kind::Sign ? word.text[0] : ' ';
  return static_cast<int>(letter == '(' || letter == '[' || letter == '{') -
         static_cast<int>(letter == ')' || letter == ']' || letter == '}');
}

size_t after_brackets(const Words& words, size_t open) {
  int depth = 0;
  for (size_t at = open; at + 1 < words.size(); ++at) {
    depth += bracket_step(words[at]);
    if (depth <= 0) {
      return at + 1;
    }
  }
  return words.size() - 1;
}

}  // namespace shaderlens::hlsl
