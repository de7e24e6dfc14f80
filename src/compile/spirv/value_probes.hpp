// Makes a shader record the floats that it handles. What it computes stays the same.
#pragma once

#include "compile/spirv/instrument.hpp"

namespace shaderlens::spirv {

/// What the instructions of one probe, such as those of a line, computed or read.
struct ProbedValues {
  /// Of the finite ones, if there were any.
  std::optional<std::pair<float, float>> range;
  /// Set if it made an infinity of finite values, or a NaN of others. It is how often that had
  /// happened before in the invocation, at the least.
  std::optional<uint32_t> failure_order;
};

struct ProbedModule {
  Module module;
  uint32_t words = 0;
};

/// The module must have its origins. `probe_of` numbers the probes from 0 without gaps, and gives
/// none for an origin that is not to be watched. Failures are sought only if `finds_failures`.
ProbedModule probe_values(const Module& module, const EntryPoint& entry, RecordPlace place,
                          const std::function<std::optional<uint32_t>(uint32_t)>& probe_of,
                          bool finds_failures);

/// `words` are the module's from the first word on.
std::vector<ProbedValues> read_probes(std::span<const uint32_t> words);

/// A render target or storage image whose format cannot hold a NaN or an infinity.
struct WatchedOutput {
  /// Of a render target. If empty, it is the image at the set and binding.
  std::optional<uint32_t> location;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t channels = 4;
};

/// Counts such values that go to each output, in one word each.
Module count_non_finite(const Module& module, const EntryPoint& entry, RecordPlace place,
                        std::span<const WatchedOutput> outputs);

}  // namespace shaderlens::spirv
