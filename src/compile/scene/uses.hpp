// What a shader does with its inputs, as far as that bears on what they should hold.
#pragma once

#include <map>
#include <set>

#include "compile/scene/stage_facts.hpp"

namespace shaderlens::live {

/// One component of a member of a structure.
struct Field {
  /// 0 for no field.
  spirv::Id structure = 0;
  uint32_t member = 0;
  uint32_t component = 0;

  auto operator<=>(const Field&) const = default;
};

/// How far a stage's ids run along each axis. A draw has one group for each pixel.
struct IdExtents {
  std::array<uint32_t, 3> invocations{1, 1, 1};
  std::array<uint32_t, 3> groups{1, 1, 1};
};

struct IdBound {
  size_t axis = 0;
  double size = 1;
};

struct Uses {
  /// The textures and samplers that take part in depth comparisons.
  std::set<spirv::Id> comparing;
  /// Only for translated code, which declares no formats: how many channels it loads or stores.
  std::map<spirv::Id, unsigned> channels;
  /// Each texture with each sampler that it is sampled by.
  std::set<std::pair<spirv::Id, spirv::Id>> samplings;
  /// The values that fit the workload, for the bound in `if (id.x >= count)` and the stride in
  /// `id.y * pitch + id.x`.
  std::map<Field, double> sizes;
  /// Those of them that bound the ids along one axis.
  std::map<Field, IdBound> bounds;
  /// As `sizes`, where a telling name is the better sign, as for what scales an id into a texture's
  /// coordinate.
  std::map<Field, double> likely_sizes;
  /// By variable and type, how many elements of an array without a size the ids lead to. The
  /// variable is 0 behind an address, and the type is 0 for a texel buffer.
  std::map<std::pair<spirv::Id, spirv::Id>, double> reaches;
  /// In the same way, the arrays whose length ends a loop.
  std::set<std::pair<spirv::Id, spirv::Id>> walked;
  /// The types of the pointers that are moved by arithmetic, and how many bytes the ids move them.
  std::map<spirv::Id, double> steps;
  /// The integers that become addresses, with the type of the pointer. Of two halves, the low one.
  std::map<Field, spirv::Id> addresses;
};

Uses find_uses(const StageFacts& stage, const IdExtents& extents);

}  // namespace shaderlens::live
