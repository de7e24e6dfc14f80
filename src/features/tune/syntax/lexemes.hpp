// The text of a shader as it is written, in whole numbers and operators. No macro is expanded.
#pragma once

#include <span>
#include <string>

#include "compile/sources/tokens.hpp"

namespace shaderlens::tuning {

struct Lexeme {
  std::string_view text;
  size_t begin = 0;
  unsigned line = 1;
  /// Lexemes share it if they are in the same branch of the same `#if`. It is 0 outside all.
  unsigned region = 0;

  [[nodiscard]] size_t end() const { return begin + text.size(); }
  [[nodiscard]] bool is_word() const { return shaderlens::is_word({text}); }
  [[nodiscard]] bool is_number() const;
};

/// It points into the text.
struct Lexemes {
  std::vector<Lexeme> code;
  /// Each from its `#`.
  std::vector<std::vector<Lexeme>> directives;

  /// That of a lexeme of the code; empty beyond its ends.
  [[nodiscard]] std::string_view operator[](size_t at) const {
    return at < code.size() ? code[at].text : std::string_view();
  }

  /// The partner of the bracket at `open`; the number of lexemes if it has none.
  [[nodiscard]] size_t closing(size_t open) const;
};

Lexemes read_lexemes(std::string_view text);

/// Whether it is among the words, which have spaces between them.
bool is_among(std::string_view word, std::string_view words);

}  // namespace shaderlens::tuning
