// Limits on captures, each far above real use. docs/captures.md states them.
#pragma once

#include <cstddef>

namespace shaderlens::capture::limits {

constexpr size_t file_bytes = size_t{32} << 30;
/// Of one chunk, entry or module, once it is decompressed.
constexpr size_t entry_bytes = size_t{64} << 20;
/// Of all the descriptions that one operation reads.
constexpr size_t description_bytes = size_t{4} << 30;
/// Of what a RenderDoc capture becomes, which is held in memory.
constexpr size_t xml_bytes = size_t{1} << 30;
constexpr size_t objects = 4'000'000;
constexpr size_t events = 1'000'000;
/// Commands of all command buffers, each as often as it runs.
constexpr size_t commands = 8 * events;
constexpr size_t counter_values = 20'000'000;
constexpr size_t counters = 4096;
constexpr size_t nesting = 100;
/// Of one pipeline with its libraries, and of the whole capture.
constexpr size_t pipeline_stages = 4096;
constexpr size_t all_stages = 4'000'000;
constexpr size_t descriptors = 65'536;
/// Of one binding whose inputs are kept.
constexpr size_t table_descriptors = size_t{1} << 20;
/// Longer names are cut.
constexpr size_t name_bytes = 256;
constexpr size_t warnings = 100;

}  // namespace shaderlens::capture::limits
