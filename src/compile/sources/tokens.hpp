// Just enough of a lexer for HLSL, GLSL and Slang to tell what a file is. It expands no macros.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace shaderlens {

struct Token {
  /// A word, a number, a string with its quotes, or one other character. Points into the source.
  std::string_view text;
  /// It is part of a line that starts with `#`.
  bool in_directive = false;
  /// It is that `#`.
  bool starts_directive = false;
};

using Tokens = std::span<const Token>;

/// Comments are left out.
std::vector<Token> tokenize(std::string_view source);

/// Where a `/*` starts that nothing closes, if one does.
std::optional<size_t> find_unclosed_comment(std::string_view source);

bool is_word(const Token& token);

/// Whether any token is one of `words`.
bool mentions(Tokens tokens, std::initializer_list<std::string_view> words);

/// The tokens after the first place where `sequence` occurs; empty if there is none.
Tokens after(Tokens tokens, std::initializer_list<std::string_view> sequence);

}  // namespace shaderlens
