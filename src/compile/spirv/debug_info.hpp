// Reads both kinds of debug information: OpLine, and NonSemantic.Shader.DebugInfo.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compile/spirv/module.hpp"
#include "shaderlens/analysis.hpp"

namespace shaderlens::spirv {

/// An instruction's place and the calls that the front end inlined it through, outermost first.
using Chain = std::vector<Location>;

struct DebugInfo {
  /// The first is empty, for instructions with no place. File names are as the module has them.
  std::vector<Chain> chains{1};
  /// For each operation of the module, its index into `chains`.
  std::vector<Index> chain_of;
  /// Whether each operation is nothing but debug information.
  std::vector<bool> is_debug;
  /// The text of the files that the module embeds.
  std::map<std::string, std::string> embedded;

  [[nodiscard]] bool has_places() const { return chains.size() > 1; }
};

/// Needs a module that has no violation. A column is 0 where the front end gave none.
DebugInfo read_debug_info(const Module& module);

/// Makes each instruction's place its own line in `text`, which spells the module.
void place_in_text(const Module& module, const std::string& text, const std::string& file,
                   DebugInfo& info);

}  // namespace shaderlens::spirv
