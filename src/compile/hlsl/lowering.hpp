// Rewrites HLSL so that Slang makes of it what DXC would. It works out the type of each expression
// by HLSL's rules, spells out the conversions, chooses among overloads, and makes the instances of
// templates. It judges nothing: what it cannot follow stays as it is, and the errors are Slang's.
#pragma once

#include <set>

#include "compile/hlsl/types.hpp"
#include "compile/hlsl/words.hpp"

namespace shaderlens::hlsl {

struct Dialect {
  Widths widths = Widths::Relaxed;
  /// Until then a loop's counter hid any other of its name after the loop too, and `?:`, `&&` and
  /// `||` computed all of their operands.
  bool is_before_2021 = false;
  std::string entry;
  bool is_vertex_shader = false;
};

struct Lowered {
  std::string text;
  /// Its 16-bit types stand for minimum precision.
  bool has_stand_in_types = false;
  /// In how many places the source does not look like valid HLSL.
  size_t doubts = 0;
  /// Where a value silently loses components.
  std::set<Place> truncations;
};

Lowered lower(const Program& program, const Dialect& dialect);

/// Gives the names that lowering made their old spelling again.
std::string with_original_names(std::string text);

}  // namespace shaderlens::hlsl
