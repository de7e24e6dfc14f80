// Direct3D 12's root signatures, as HLSL writes them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/job.hpp"

namespace shaderlens {

struct HlslRegister {
  /// b, t, u or s.
  char kind = 'b';
  /// Empty where only the space is given.
  std::optional<unsigned> number;
  unsigned space = 0;
};

/// Registers of one kind that follow each other.
struct RegisterRange {
  char kind = 'b';
  unsigned first = 0;
  unsigned space = 0;
  /// Empty for an unbounded one.
  std::optional<unsigned> count = 1;
  /// Within its table.
  unsigned offset = 0;
};

struct RootParameter {
  enum class Kind : uint8_t { Table, Constants, Descriptor, StaticSampler };

  Kind kind = Kind::Table;
  /// Only a table has more than one.
  std::vector<RegisterRange> ranges;
  VkShaderStageFlags visibility = VK_SHADER_STAGE_ALL;
  unsigned constant_words = 0;
  Sampler sampler;
};

using RootSignature = std::vector<RootParameter>;

/// Where a signature has some registers.
struct RegisterHome {
  /// Empty if it has them. Otherwise it is to be followed by the name of their resource.
  std::string problem;
  size_t parameter = 0;
  /// Within its table.
  unsigned offset = 0;
  /// How many registers its range has from there on; empty if that is unbounded.
  std::optional<unsigned> room;
};

/// An unbounded `wanted` takes whatever room there is.
RegisterHome find_home(const RootSignature& signature, const RegisterRange& wanted, Stage stage);

/// `t3`, or `t3 space1`.
std::string register_name(const RegisterRange& range);

/// Throws Error, naming the clause at fault.
RootSignature parse_root_signature(const std::string& text);

}  // namespace shaderlens
