// Advice: each rule looks at one analysed shader and reports what it finds.
#pragma once

#include <array>
#include <functional>

#include "model/construct.hpp"
#include "model/traits.hpp"
#include "shaderlens/result.hpp"

namespace shaderlens {

/// What rules need to know of the source as a whole.
struct SourceFacts {
  /// It asks for less precision in so many words; ES samplers have it by default.
  bool asks_for_relaxed = false;
  /// Set if the front end itself compiled the narrow types as 32 bits wide.
  std::string widening_cause;
  std::string widening_remedy;
  /// 0 but for a compute shader.
  unsigned workgroup_threads = 0;
  std::optional<Location> workgroup_declaration;
};

/// What an origin stands for; null if nothing of note.
using ConstructResolver = std::function<const Construct*(uint32_t origin)>;

/// Most promising first. The shader needs all its other analyses.
std::vector<Advice> compute_advice(const Shader& shader, const Traits& traits,
                                   const SourceFacts& facts, const ConstructResolver& resolve);

/// Scalar registers spill into vector ones, which is cheap, and does not count.
bool spills_to_memory(const Instruction& instruction);

}  // namespace shaderlens
