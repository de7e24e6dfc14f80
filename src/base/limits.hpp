// Limits on input, each far above real use. docs/compiling.md states them.
#pragma once

#include <cstddef>

namespace shaderlens::limits {

constexpr size_t file_bytes = size_t{64} << 20;
/// For files that we wrote: results, baselines and shards.
constexpr size_t result_bytes = size_t{1} << 30;
/// Of a picture or buffer that a shader is run on.
constexpr size_t input_bytes = size_t{1} << 30;
/// Of a shader with all that it includes.
constexpr size_t source_bytes = size_t{256} << 20;
constexpr size_t include_depth = 128;
constexpr size_t included_files = 10'000;
constexpr double expanded_tokens = 50e6;
/// Of one entry of a manifest.
constexpr size_t permutations = 65'536;
/// Of a whole batch.
constexpr size_t pipelines = 1'000'000;
/// Of the explorer's tree, and the entries of its folders that it looks at for File > Open.
constexpr size_t tree_rows = 50'000;
constexpr size_t listed_entries = 500'000;
/// The address space of a compiler or driver.
constexpr size_t child_memory_bytes = size_t{8} << 30;

}  // namespace shaderlens::limits
