// Users' text in Markdown.
#pragma once

#include <string>

namespace shaderlens {

/// A code span on one line, within which nothing is markup, a link or a mention.
std::string code_span(std::string text);

/// A fenced block, which nothing within it can end.
std::string code_block(const std::string& text);

/// One of our sentences on one line. What it has between backticks is code, and nothing else in it
/// is markup.
std::string markdown_text(const std::string& text);

/// As code_span(), for a cell of a table, which a bar would end.
std::string code_cell(const std::string& text);

}  // namespace shaderlens
