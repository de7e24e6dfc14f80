// The piece of a source line that an error shows.
#pragma once

#include <span>
#include <string>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens {

/// What a tool's columns count.
enum class ColumnUnit : uint8_t { Bytes, Characters };

/// Makes the diagnostic's column count characters, and gives an error its excerpt. `lines` are
/// those of its file. An error past their end, as in a file that is cut short, moves to that end.
void place_in_lines(std::span<const std::string> lines, ColumnUnit unit, Diagnostic& diagnostic);

}  // namespace shaderlens
