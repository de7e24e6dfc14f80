// Origins: the numbers by which a driver tells us where each machine instruction came from.
#pragma once

#include <map>

#include "compile/spirv/debug_info.hpp"
#include "model/provenance.hpp"

namespace shaderlens::spirv {

/// That of all the code of a stand-in stage, which some hardware merges with the user's. The
/// drivers keep the bits above it for the role and for origins that they merge.
constexpr uint32_t stand_in_origin = (1U << 27) - 1;

/// Numbers the instructions of all modules of one pipeline, and later looks the numbers up.
///
/// Within a function, origins count from 1, and a call keeps as many numbers free after its own as
/// the callee uses. When the driver inlines a call, it adds the call's origin to those of the copy.
/// So every origin that comes back stands for one instruction on one path of calls.
class Origins {
 public:
  /// The module with an OpLine that holds the origin wherever it changes, in place of its own debug
  /// instructions. Throws Error if the inlined program is too large to number.
  Module stamp(const Module& module, const DebugInfo& info, Id entry);

  /// Empty for an origin with no place in the source.
  [[nodiscard]] Chain resolve(uint32_t origin) const;

  /// Null for an origin that stands for nothing of note.
  [[nodiscard]] const Construct* construct_of(uint32_t origin) const;

 private:
  struct Slot {
    uint64_t origin = 0;
    Chain chain;
    Construct construct;
    /// The index of the called function in `functions_`.
    std::optional<size_t> callee;
  };

  struct Function {
    std::vector<Slot> slots;
    uint64_t size = 0;
  };

  class Stamper;

  /// The calls that lead to an origin, and then its own slot. Empty if it is none of ours.
  [[nodiscard]] std::vector<const Slot*> slots_of(uint32_t origin) const;

  std::vector<Function> functions_;
  /// For each module, the origin just before its first, and its entry point's function.
  std::map<uint64_t, size_t> entries_;
  uint64_t used_ = 0;
};

}  // namespace shaderlens::spirv
