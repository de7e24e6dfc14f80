// Where the shaders of one pipeline find their resources under Proton.
#pragma once

#include <optional>

#include "compile/direct3d/translator.hpp"
#include "compile/pipeline/root_signature.hpp"

namespace shaderlens::direct3d {

struct PlacedStage {
  Stage stage = Stage::Vertex;
  Bytecode bytecode;
  /// One for each binding.
  std::vector<Placement> placements;
  /// By the index of their bindings.
  std::map<unsigned, Sampler> static_samplers;
  /// In the same way, how many root constants a constant buffer has.
  std::map<unsigned, unsigned> constant_words;
};

struct Layout {
  /// In pipeline order.
  std::vector<PlacedStage> stages;
  /// There is a root signature. Otherwise each slot is bound by itself, as in Direct3D 9 and 11.
  bool is_direct3d12 = false;
  std::string root_signature;
  /// The push constants are the addresses, then the root constants, then a word for each table.
  unsigned root_addresses = 0;
  unsigned constant_words = 0;
  unsigned tables = 0;
  /// Where the signature came from, for the user.
  std::string origin;
  /// Only for a work graph's node, which has its root parameters in a uniform buffer instead.
  std::optional<unsigned> record_bytes;

  /// Of the root constants, in bytes.
  [[nodiscard]] unsigned constants_offset() const { return 8 * root_addresses; }
  [[nodiscard]] unsigned tables_offset() const { return constants_offset() + (4 * constant_words); }
  [[nodiscard]] unsigned push_bytes() const {
    return record_bytes ? 64 : tables_offset() + (4 * tables);
  }
};

/// Takes the `given` root signature, else the shaders' own, else one that it infers. Throws Error
/// if the stages disagree, or if it lacks a register.
Layout place_resources(std::vector<PlacedStage> stages, const std::optional<std::string>& given);

/// Its own name, or else its register: `t3`, `t0_space2`.
std::string name_of(const Binding& binding);

}  // namespace shaderlens::direct3d
