#include "compile/sources/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace shaderlens {
namespace {

bool is_word_character(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// The length of `text` up to and including `end`, which is looked for from `from`.
size_t length_through(std::string_view text, std::string_view end, size_t from) {
  const size_t place = text.find(end, from);
  return place == std::string_view::npos ? text.size() : place + end.size();
}

/// The length of the comment, continuation or blank that `text` starts with.
size_t gap_length(std::string_view text) {
  if (text.starts_with("//")) {
    return std::min(text.find('\n'), text.size());
  }
  if (text.starts_with("/*")) {
    return length_through(text, "*/", 2);
  }
  if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) {
    return length_through(text, "\n", 1);
  }
  return std::isspace(static_cast<unsigned char>(text.front())) != 0 ? 1 : 0;
}

size_t token_length(std::string_view text) {
  if (text.front() == '"') {
    const size_t end = text.find_first_of("\"\n", 1);
    return end != std::string_view::npos && text[end] == '"' ? end + 1 : 1;
  }
  return std::max<size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin(), 1);
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  bool in_directive = false;
  while (!source.empty()) {
    const bool starts_directive = source.front() == '#' && !in_directive;
    in_directive = starts_directive || (in_directive && source.front() != '\n');
    size_t length = gap_length(source);
    if (length == 0) {
      length = token_length(source);
      tokens.push_back({source.substr(0, length), in_directive, starts_directive});
    }
    source.remove_prefix(length);
  }
  return tokens;
}

std::optional<size_t> find_unclosed_comment(std::string_view source) {
  for (size_t at = 0; at < source.size();) {
    const std::string_view rest = source.substr(at);
    if (rest.starts_with("/*") && rest.find("*/", 2) == std::string_view::npos) {
      return at;
    }
    const size_t gap = gap_length(rest);
    at += gap == 0 ? token_length(rest) : gap;
  }
  return std::nullopt;
}

bool is_word(const Token& token) {
  return is_word_character(token.text.front()) &&
         std::isdigit(static_cast<unsigned char>(token.text.front())) == 0;
}

bool mentions(Tokens tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::find_first_of(tokens, words, {}, &Token::text) != tokens.end();
}

Tokens after(Tokens tokens, std::initializer_list<std::string_view> sequence) {
  return {std::ranges::search(tokens, sequence, {}, &Token::text).end(), tokens.end()};
}

}  // namespace shaderlens
