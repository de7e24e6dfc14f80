// The flags of dxc, fxc, glslc, glslang and slangc, as data/compiler_flags.json lists them.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compile/sources/shader_source.hpp"
#include "shaderlens/request.hpp"

namespace shaderlens {

struct Flag {
  /// As the table spells it.
  std::string name;
  /// What it sets: ignore, entry, profile, stage, language, define, include or route. Empty for a
  /// flag that goes to the compiler.
  std::string sets;
  /// Its spelling for each compiler that has an equivalent. An empty one is met without a flag.
  std::map<Compiler, std::string> spellings;
  /// The only route on which it goes to a compiler, if it has one.
  std::optional<Route> route;
  /// Of the flags that have the same, if it is not empty, only the last counts.
  std::string choice;
  std::vector<std::string> values;
  /// How many words it took.
  size_t length = 1;
};

/// The flag that `words` starts with, if the table has it. `/Zi` counts as `-Zi`.
/// Throws Error if its value is missing.
std::optional<Flag> read_flag(std::span<const std::string> words);

struct Translation {
  std::vector<std::string> words;
  /// The flags that the compiler has no equivalent for on that route.
  std::vector<std::string> dropped;
};

/// Flags that the table lacks are passed on as they are.
Translation flags_for(Compiler compiler, const std::vector<std::string>& flags,
                      Route route = Route::Spirv);

/// Whether one of the flags starts with `prefix`.
bool has_flag(const CompileOptions& options, const std::string& prefix);

}  // namespace shaderlens
