#include "compile/hlsl/pieces.hpp"

#include <fmt/format.h>

namespace shaderlens::hlsl {
namespace {

/// Going back to a column costs as many spaces, so very long lines and texts keep only the numbers
/// of their lines.
constexpr size_t longest_exact_text = size_t{32} << 20;
constexpr uint32_t furthest_column = 1000;
/// A longer way down takes a `#line`.
constexpr uint32_t most_blank_lines = 8;

class Printer {
 public:
  explicit Printer(const std::vector<std::string>& files) : files_(files) {}

  // NOLINTNEXTLINE(misc-no-recursion): templates nest only so deep.
  void print(const Pieces& pieces) {
    for (const Piece& piece : pieces) {
      for (const Pieces* instance : piece.instances) {
        print(*instance);
      }
      if (piece.kind == Word::Kind::Directive) {
        start_line(piece.place);
        write(piece.text);
        here_.file = nowhere;
        continue;
      }
      const bool is_joined = piece.text == ">" && !piece.follows_space && piece.before.empty() &&
                             !piece.replacement && text.ends_with('>');
      if (!is_joined) {
        write_at(piece.place, piece.before);
        write_at(piece.place, piece.replacement.value_or(std::string(piece.text)));
      } else {
        write(piece.text);
      }
      write(piece.after);
    }
  }

  std::string text;

 private:
  static constexpr uint32_t nowhere = ~0U;

  void write(std::string_view word) {
    text += word;
    for (const char letter : word) {
      here_.column += (static_cast<unsigned char>(letter) & 0xc0) == 0x80 ? 0 : 1;
    }
  }

  void start_line(Place place) {
    text += place.file == here_.file
                ? fmt::format("\n#line {}\n", place.line)
                : fmt::format("\n#line {} {:?}\n", place.line, files_[place.file]);
    here_ = {place.file, place.line, 1};
  }

  /// Whether the two would be read as one word, or as a comment.
  [[nodiscard]] bool would_join(std::string_view word) const {
    constexpr std::string_view loners = "()[]{},;";
    if (loners.find(text.back()) != std::string_view::npos ||
        loners.find(word.front()) != std::string_view::npos) {
      return false;
    }
    const auto is_sign = [](char letter) {
      return std::string_view("+-*/%<>=!&|^~?:").find(letter) != std::string_view::npos;
    };
    return text.back() != '.' && word.front() != '.' && is_sign(text.back()) == is_sign(word[0]);
  }

  void write_at(Place place, std::string_view word) {
    if (word.empty()) {
      return;
    }
    const bool is_near = place.column <= furthest_column && text.size() < longest_exact_text;
    const bool is_behind = here_.column > place.column ||
                           (here_.column == place.column && here_.column > 1 && would_join(word));
    if (place.file != here_.file || place.line < here_.line ||
        place.line - here_.line > most_blank_lines ||
        (place.line == here_.line && is_behind && is_near)) {
      start_line(place);
    } else if (place.line > here_.line) {
      text.append(place.line - here_.line, '\n');
      here_ = {place.file, place.line, 1};
    }
    write(std::string(is_near ? place.column - here_.column : 1, ' '));
    write(word);
  }

  const std::vector<std::string>& files_;
  Place here_{.file = nowhere};
};

}  // namespace

void Range::wrap(std::string_view before, std::string_view after) const {
  first->before.insert(0, before);
  last->after += after;
}

void Range::replace(std::string text) const {
  for (Piece* piece = first; piece <= last; ++piece) {
    piece->before.clear();
    piece->replacement = "";
    piece->after.clear();
  }
  if (first <= last) {
    first->replacement = std::move(text);
  }
}

Pieces Range::copy() const {
  Pieces pieces;
  for (const Piece* piece = first; piece <= last; ++piece) {
    pieces.push_back({static_cast<const Word&>(*piece)});
  }
  pieces.push_back({{.place = last->place}});
  return pieces;
}

Pieces pieces_of(const Words& words) {
  Pieces pieces;
  pieces.reserve(words.size() + (words.size() / 16));
  for (Word word : words) {
    if (word.text == ">>") {
      word.text = ">";
      pieces.push_back({word});
      word.follows_space = false;
      ++word.place.column;
    } else if (word.text == ">") {
      word.follows_space = true;
    }
    pieces.push_back({word});
  }
  return pieces;
}

std::string print(const Pieces& pieces, const std::vector<std::string>& files) {
  Printer printer(files);
  printer.print(pieces);
  return std::move(printer.text) + "\n";
}

}  // namespace shaderlens::hlsl
