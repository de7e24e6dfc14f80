// Translated bytecode reads its buffers as arrays of words. What they really hold is then said by a
// type that the module declares and does not use.
#pragma once

#include <map>

#include "compile/spirv/declarations.hpp"

namespace shaderlens::spirv {

struct Contents {
  /// A structure with names and offsets.
  Id type = 0;
  /// Whether each of its words is a float. They repeat, for an array without a size.
  std::vector<bool> float_words;
};

/// By variable.
using RawBlocks = std::map<Id, Contents>;

struct RawPlace {
  /// 0 if the pointer leads into no variable.
  Id variable = 0;
  /// In bytes from the start of the block, with each index that is no constant taken as 0.
  uint64_t offset = 0;
  bool is_dynamic = false;
};

/// An array of blocks counts as one.
RawPlace place_of(const Declarations& declared, Id pointer);

/// A scalar or vector within structures, and within no array or matrix.
struct NamedPart {
  Id structure = 0;
  uint32_t member = 0;
  /// Its own type, and where it starts in the block.
  Id type = 0;
  uint64_t offset = 0;
  /// With the names of the structures around it, each after a dot.
  std::string path;
};

/// In the order of the members.
std::vector<NamedPart> named_parts(const Declarations& declared, Id structure);

/// The same with the arrays and matrices among them, each as a whole.
std::vector<NamedPart> innermost_members(const Declarations& declared, Id structure);

/// Of a scalar or vector type.
uint32_t component_count(const Declarations& declared, Id type);
const Operation& scalar_of(const Declarations& declared, Id type);

}  // namespace shaderlens::spirv
