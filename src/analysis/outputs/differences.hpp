// How far apart the outputs of two runs are.
#pragma once

#include "analysis/outputs/flip.hpp"
#include "model/output.hpp"
#include "shaderlens/output_diff.hpp"

namespace shaderlens::outputs {

enum class Coverage : uint8_t {
  Whole,
  /// Of a large picture only some bands of rows, which is enough to guide a search.
  Bands,
};

/// The outputs that stand for each other. A side that has none is null.
struct OutputPair {
  const Output* before = nullptr;
  const Output* after = nullptr;
};

/// Render targets go by their locations, and the others by their names or else their order.
std::vector<OutputPair> pair_outputs(const std::vector<Output>& before,
                                     const std::vector<Output>& after);

OutputDiff compare_pair(const OutputPair& pair, Coverage coverage = Coverage::Whole);

std::vector<OutputDiff> compare_all(const std::vector<Output>& before,
                                    const std::vector<Output>& after,
                                    Coverage coverage = Coverage::Whole);

/// Whether all of its texels or elements are the same.
bool is_flat(const Output& output);

// What those rest on. The two sides have one size.

void compare_pictures(const Texture& before, const Texture& after, Coverage coverage,
                      OutputDiff& diff);
void compare_numbers(const Output& before, const Output& after, OutputDiff& diff);

/// The four channels of a texture's first slice.
std::array<Plane, 4> channels_of(const Texture& texture);

/// Of the first slices.
Plane flip_of(const Texture& before, const Texture& after);

}  // namespace shaderlens::outputs
