// Makes a shader record what it does in a storage buffer, and reads that record. What the shader
// computes stays the same. Helper lanes record nothing.
#pragma once

#include "compile/spirv/counted_blocks.hpp"
#include "compile/spirv/editor.hpp"
#include "shaderlens/measurement.hpp"

namespace shaderlens::spirv {

/// Atomics on one address run one after another. A striped record spreads the waves over many, so
/// it is larger and much quicker to make.
enum class RecordForm : uint8_t {
  Compact,
  Striped,
  /// Striped, and counted with one atomic and no branch. The time that a CPU's driver takes to
  /// compile grows with the square of their number, and it is too slow to overflow a stripe's word.
  ForCpu,
};

inline RecordForm record_form_for(const LiveDevice& device) {
  return device.is_cpu ? RecordForm::ForCpu : RecordForm::Striped;
}

/// Where the record goes. Its words must be zeros before the shader runs.
struct RecordPlace {
  uint32_t set = 0;
  uint32_t binding = 0;
  /// Several shaders can share a buffer.
  uint32_t first_word = 0;
  RecordForm form = RecordForm::Compact;
  /// If not 0, the buffer is at this device address, and has no set or binding.
  uint64_t address = 0;
};

/// The job with a storage buffer at the first free binding of set 0, as its last descriptor.
Job with_record(Job job);

/// Counts the runs of `blocks`, which are those of `entry`. Without `by_wave` it counts only
/// invocations; with it, the device must have ballots in this stage.
Module count_blocks(const Module& module, const EntryPoint& entry, const CountedBlocks& blocks,
                    RecordPlace place, bool by_wave);

size_t counting_words(const CountedBlocks& blocks, RecordForm form = RecordForm::Compact);

/// Of those, the ones before the counters.
size_t counting_header_words(RecordForm form);

/// For each word of one copy of the counters, what a 1 in it adds to a sum that weighs each
/// counter's invocations by `weights`.
std::vector<double> spread_over_counter_words(const std::vector<double>& weights, RecordForm form);

/// Makes the entry point do nothing unless what `test` makes of the word at `place` is true.
Module run_if(const Module& module, const EntryPoint& entry, RecordPlace place,
              const std::function<Id(Editor&, Id)>& test);

struct BlockCounts {
  /// 0 if waves were not counted, or were not all of one size.
  unsigned wave_size = 0;
  std::vector<Executions> counters;
};

/// `words` are the counting_words() from the first word on.
BlockCounts read_counts(std::span<const uint32_t> words, RecordForm form = RecordForm::Compact);

/// Records when each of the first `capacity` waves starts and ends. The device must have ballots
/// in this stage and a device clock, and for `with_core` VK_NV_shader_sm_builtins. A striped record
/// fills unevenly, and needs room to spare.
Module clock_waves(const Module& module, const EntryPoint& entry, RecordPlace place,
                   uint32_t capacity, bool with_core);

size_t clocking_words(uint32_t capacity, RecordForm form = RecordForm::Compact);

/// In ticks of the device clock.
struct WaveSpan {
  uint64_t start = 0;
  uint32_t length = 0;
  uint32_t core = 0;
};

/// `words` are the clocking_words() from the first word on. Empty if there were too many waves.
std::optional<std::vector<WaveSpan>> read_spans(std::span<const uint32_t> words,
                                                RecordForm form = RecordForm::Compact);

}  // namespace shaderlens::spirv
