#include "output/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace shaderlens {
namespace {

/// `fence`, made longer than any run of backticks in the text.
std::string fence_around(const std::string& text, std::string fence) {
  while (text.find(fence) != std::string::npos) {
    fence += '`';
  }
  return fence;
}

}  // namespace

std::string code_span(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  const std::string fence = fence_around(text, "`");
  const char* gap = fence.size() > 1 || text.empty() ? " " : "";
  return fmt::format("{0}{1}{2}{1}{0}", fence, gap, text);
}

std::string code_block(const std::string& text) {
  return fmt::format("{0}\n{1}\n{0}", fence_around(text, "```"), text);
}

std::string markdown_text(const std::string& text) {
  constexpr std::string_view special = "\\`*_[]<>&~|#";
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    // Two spans in a row would read as one with other fences.
    if (const size_t end = letter == '`' ? text.find('`', at + 1) : std::string::npos;
        end != std::string::npos && end > at + 1 && !result.ends_with('`')) {
      result += code_span(text.substr(at + 1, end - at - 1));
      at = end;
      continue;
    }
    result += special.find(letter) == std::string_view::npos ? "" : "\\";
    result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return result;
}

std::string code_cell(const std::string& text) {
  std::string cell;
  for (const char letter : code_span(text)) {
    cell += letter == '|' ? "\\" : "";
    cell += letter;
  }
  return cell;
}

}  // namespace shaderlens
