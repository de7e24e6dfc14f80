// Direct3D has any number of spaces, tables and registers, with any numbers. A Vulkan device has a
// few sets, counted from 0, and its driver sizes tables by the highest binding.
#pragma once

#include <map>
#include <vector>

#include "model/job.hpp"

namespace shaderlens {

/// New sets and bindings, in the order of the old ones. Numbers that fit the device are kept, and
/// the sets for which it has no room join its last.
class Renumbering {
 public:
  /// It changes nothing unless the state allows that.
  Renumbering(const PipelineState& state, uint32_t most_sets);

  /// Leaves those that the state does not have as they are.
  void apply(uint32_t& set, uint32_t& binding) const;

  /// To its layout and its modules.
  void apply(Job& job) const;

  [[nodiscard]] bool joins_sets() const { return joins_sets_; }

 private:
  using Place = std::pair<uint32_t, uint32_t>;

  void apply(StageCode& stage) const;

  std::map<Place, Place> moves_;
  bool joins_sets_ = false;
};

}  // namespace shaderlens
