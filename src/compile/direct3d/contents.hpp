// What the buffers of translated bytecode hold, so that they can be given values by name, and
// values of the right type can be made up.
#pragma once

#include "compile/direct3d/protocol.hpp"
#include "compile/spirv/editor.hpp"
#include "compile/spirv/raw_blocks.hpp"

namespace shaderlens::direct3d {

/// Which words of a block the code uses as integers, and which as floats.
struct WordUses {
  /// By byte offset, for those that it reads at a fixed place. True for an integer.
  std::map<uint64_t, bool> fixed;
  /// The same by the place in a register, for those that it reads through an index.
  std::map<uint64_t, bool> indexed;

  void add(const WordUses& other);
};

/// By the variables of the blocks.
std::map<spirv::Id, WordUses> find_word_uses(const spirv::Module& module);

/// For a constant buffer without reflection, which lies from `begin` to `end` of its block: `c3`
/// with `x`, `y`, `z` and `w` for each register that is read, after an array `c` if any is indexed.
std::vector<Member> guess_registers(const WordUses& uses, uint64_t begin, uint64_t end);

/// For any other buffer without reflection: all integers, or all floats.
Member guess_elements(const WordUses& uses);

/// Declares a structure of these members.
spirv::Contents declare_contents(const std::vector<Member>& members, spirv::Editor& editor);

}  // namespace shaderlens::direct3d
