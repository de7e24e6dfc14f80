// Words with edits, and the text that they make, in which each word keeps its line and column.
#pragma once

#include <optional>

#include "compile/hlsl/words.hpp"

namespace shaderlens::hlsl {

struct Piece;

/// The last is an End, and none is ever added, so pointers to them hold.
using Pieces = std::vector<Piece>;

struct Piece : Word {
  std::string before;
  /// What stands for the word. It is empty if the word is removed.
  std::optional<std::string> replacement;
  std::string after;
  /// The instances of the template that starts here.
  std::vector<const Pieces*> instances;
};

/// Both ends belong to it.
struct Range {
  Piece* first = nullptr;
  Piece* last = nullptr;

  /// Around any earlier wrapping.
  void wrap(std::string_view before, std::string_view after) const;
  /// With its edits.
  void replace(std::string text) const;
  void remove() const { replace(""); }
  /// The words as they were written.
  [[nodiscard]] Pieces copy() const;
};

/// A `>>` becomes two words, since it may close two lists of arguments.
Pieces pieces_of(const Words& words);

std::string print(const Pieces& pieces, const std::vector<std::string>& files);

}  // namespace shaderlens::hlsl
