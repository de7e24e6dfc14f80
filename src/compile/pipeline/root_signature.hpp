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

/// Throws Error, naming the clause at fault.
RootSignature parse_root_signature(const std::string& text);

}  // namespace shaderlens
