// The recording is done by added functions, so the shader's own blocks only gain calls.
//
//
// Counts:  largest wave size, ~smallest, and if striped the tickets taken; then each stripe's copy
//          of the counters, which are invocations and waves, 64 bits each. For a CPU, the
//          invocations are without each wave's first
// Clocks:  each stripe's number of waves; then for each wave its start (64 bits), length and core,
//          with the stripes taking turns
#include "compile/spirv/instrument.hpp"

#include <set>

#include "compile/spirv/recorder.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Capability;
using spv::Op;

constexpr uint32_t words_per_counter = 4;
constexpr uint32_t words_per_span = 4;

struct Stripes {
  uint32_t count = 1;
  uint32_t header_words = 0;
};

Stripes counting_stripes(RecordForm form) {
  return form != RecordForm::Compact ? Stripes{64, 4} : Stripes{1, 2};
}

/// Each stripe's number of waves has a cache line to itself.
Stripes clocking_stripes(RecordForm form) {
  return form != RecordForm::Compact ? Stripes{16, 16 * 32} : Stripes{1, 1};
}

/// After the phis and variables, which must come first.
size_t first_free_place(const Module& module, const CountingSite& site) {
  size_t place = site.first;
  for (size_t at = site.first; at < site.end; ++at) {
    const Op opcode = module.operations[at].opcode;
    place = opcode == Op::OpPhi || opcode == Op::OpVariable ? at + 1 : place;
  }
  return place;
}

/// Takes a counter, relative to the one in `base`, and whether this lane is to count.
Id add_counting_function(Recorder& code, Id base, RecordForm form, bool by_wave) {
  const auto index_of = [&](Id counter) {
    const Id absolute = code.compute(Op::OpIAdd, code.word_type(), {code.load(base), counter});
    return code.add(code.times(absolute, words_per_counter), counting_stripes(form).header_words);
  };
  const auto count = [&](Id index) {
    if (!by_wave) {
      code.add_with_carry(index, 0, code.word(1));
      return;
    }
    const Id lanes = code.count_lanes(code.truth(true), spv::GroupOperation::Reduce);
    code.in_one_lane([&] {
      code.add_with_carry(index, 0, lanes);
      code.add_with_carry(index, 2, code.word(1));
    });
  };
  const auto count_without_branches = [&](Id index, Id counts) {
    const Id earlier = code.count_lanes(counts, spv::GroupOperation::ExclusiveScan);
    const Id is_first = code.compute(Op::OpIEqual, code.bool_type(), {earlier, code.word(0)});
    code.atomic(Op::OpAtomicIAdd,
                code.compute(Op::OpSelect, code.word_type(), {is_first, code.add(index, 2), index}),
                0,
                code.compute(Op::OpSelect, code.word_type(), {counts, code.word(1), code.word(0)}));
  };
  return code.function({code.word_type(), code.bool_type()}, [&](const Words& parameters) {
    const Id counts = code.is_real(parameters[1]);
    if (form == RecordForm::ForCpu && by_wave) {
      count_without_branches(index_of(parameters[0]), counts);
    } else {
      code.when(counts, [&] { count(index_of(parameters[0])); });
    }
  });
}

/// Records its size, and moves `base` to its stripe.
void start_wave(Recorder& code, Id base, Stripes stripes, uint32_t counters) {
  code.in_real_lanes([&] {
    code.share(base, [&] {
      const Id size = code.load_built_in(spv::BuiltIn::SubgroupSize, code.word_type());
      code.atomic(Op::OpAtomicUMax, code.word(0), 0, size);
      code.atomic(Op::OpAtomicUMax, code.word(0), 1,
                  code.compute(Op::OpNot, code.word_type(), {size}));
      if (stripes.count == 1) {
        return code.word(0);
      }
      const Id ticket = code.atomic(Op::OpAtomicIAdd, code.word(0), 2, code.word(1));
      return code.times(
          code.compute(Op::OpUMod, code.word_type(), {ticket, code.word(stripes.count)}), counters);
    });
  });
}

void count_at(const Module& module, const CountingSite& site, Id count, Recorder& code) {
  Id is_entering = 0;
  if (site.entries) {
    Words cases;
    for (const auto& [label, is_outside] : site.arrivals) {
      cases.insert(cases.end(), {code.truth(is_outside), label});
    }
    code.insert_before(site.first,
                       [&] { is_entering = code.compute(Op::OpPhi, code.bool_type(), cases); });
  }
  code.insert_before(first_free_place(module, site), [&] {
    if (site.counter) {
      code.call(count, {code.word(*site.counter), code.truth(true)});
    }
    if (site.entries) {
      code.call(count, {code.word(*site.entries), is_entering});
    }
  });
}

/// The place of a wave's span. The clock picks its stripe, as nothing else tells waves apart on
/// every device and in every stage.
Id take_number(Recorder& code, Stripes stripes, Id clock) {
  constexpr uint32_t golden_ratio = 0x9e3779b1;
  const Id hash = code.compute(Op::OpShiftRightLogical, code.word_type(),
                               {code.times(clock, golden_ratio), code.word(24)});
  const Id stripe = code.compute(Op::OpUMod, code.word_type(), {hash, code.word(stripes.count)});
  const Id ticket = code.atomic(
      Op::OpAtomicIAdd, code.times(stripe, stripes.header_words / stripes.count), 0, code.word(1));
  return code.compute(Op::OpIAdd, code.word_type(), {code.times(ticket, stripes.count), stripe});
}

uint64_t wide_at(std::span<const uint32_t> words, size_t index) {
  return words[index] | uint64_t{words[index + 1]} << 32;
}

}  // namespace

Job with_record(Job job) {
  Descriptor record{.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
  for (const Descriptor& descriptor : job.state.descriptors) {
    record.binding = std::max(record.binding, descriptor.set == 0 ? descriptor.binding + 1 : 0);
  }
  for (const StageCode& code : job.stages) {
    record.stages |= code.stage;
  }
  job.state.descriptors.push_back(record);
  return job;
}

Module count_blocks(const Module& module, const EntryPoint& entry, const CountedBlocks& blocks,
                    RecordPlace place, bool by_wave) {
  Recorder code(module, entry, place);
  // The first counter of the running function.
  const Id base = code.variable(spv::StorageClass::Private, code.word_type());
  const Stripes stripes = counting_stripes(place.form);
  const Id count = add_counting_function(code, base, place.form, by_wave);
  const Id start = code.function({}, [&](const Words&) {
    code.perform(Op::OpStore, {base, code.word(0)});
    if (by_wave) {
      start_wave(code, base, stripes, blocks.counters);
    }
  });
  code.insert_before(first_free_place(module, blocks.sites.front()), [&] { code.call(start, {}); });
  for (const CountingSite& site : blocks.sites) {
    count_at(module, site, count, code);
    if (site.callee_counters) {
      Id own = 0;
      code.insert_before(site.end - 1, [&] {
        own = code.load(base);
        code.perform(Op::OpStore, {base, code.add(own, *site.callee_counters)});
      });
      code.insert_before(site.end, [&] { code.perform(Op::OpStore, {base, own}); });
    }
  }
  return code.recorded();
}

size_t counting_words(const CountedBlocks& blocks, RecordForm form) {
  const Stripes stripes = counting_stripes(form);
  return stripes.header_words + (size_t{blocks.counters} * words_per_counter * stripes.count);
}

size_t counting_header_words(RecordForm form) {
  return counting_stripes(form).header_words;
}

std::vector<double> spread_over_counter_words(const std::vector<double>& weights, RecordForm form) {
  std::vector<double> spread;
  for (const double weight : weights) {
    spread.insert(spread.end(),
                  {weight, weight * 0x1p32, form == RecordForm::ForCpu ? weight : 0, 0});
  }
  return spread;
}

Module run_if(const Module& module, const EntryPoint& entry, RecordPlace place,
              const std::function<Id(Editor&, Id)>& test) {
  Recorder code(module, entry, place);
  const Id outer = code.function({}, [&](const Words&) {
    code.when(test(code, code.load(code.pointer_to(code.word(0), 0))),
              [&] { code.call(entry.function, {}); });
  });
  return code.recorded(outer);
}

BlockCounts read_counts(std::span<const uint32_t> words, RecordForm form) {
  const Stripes stripes = counting_stripes(form);
  const size_t copies = (words.size() - stripes.header_words) / words_per_counter;
  BlockCounts counts{words[0] == ~words[1] ? words[0] : 0,
                     std::vector<Executions>(copies / stripes.count)};
  for (size_t copy = 0; copy < copies; ++copy) {
    const size_t at = stripes.header_words + (copy * words_per_counter);
    Executions& counter = counts.counters[copy % counts.counters.size()];
    counter.invocations += wide_at(words, at) + (form == RecordForm::ForCpu ? words[at + 2] : 0);
    counter.waves += wide_at(words, at + 2);
  }
  return counts;
}

Module clock_waves(const Module& module, const EntryPoint& entry, RecordPlace place,
                   uint32_t capacity, bool with_core) {
  Recorder code(module, entry, place);
  const Stripes stripes = clocking_stripes(place.form);
  const Id number = code.variable(spv::StorageClass::Private, code.word_type());
  const Id started = code.variable(spv::StorageClass::Private, code.word_type());
  const auto in_own_span = [&](const std::function<void(Id)>& body) {
    const Id own = code.load(number);
    code.when(code.compute(Op::OpULessThan, code.bool_type(), {own, code.word(capacity)}), [&] {
      code.in_one_lane(
          [&] { body(code.add(code.times(own, words_per_span), stripes.header_words)); });
    });
  };
  const auto take_span = [&] {
    const auto [low, high] = code.clock();
    code.share(number, [&] { return take_number(code, stripes, low); });
    code.share(started, [&] { return low; });
    in_own_span([&](Id index) {
      code.atomic(Op::OpAtomicUMax, index, 0, low);
      code.atomic(Op::OpAtomicUMax, index, 1, high);
      if (with_core) {
        code.require(Capability::ShaderSMBuiltinsNV, "SPV_NV_shader_sm_builtins");
        code.atomic(Op::OpAtomicUMax, index, 3,
                    code.load_built_in(spv::BuiltIn::SMIDNV, code.word_type()));
      }
    });
  };
  // Lanes may leave at different times, and the last has the longest length.
  const auto extend_span = [&](Id index) {
    const Id now = code.clock().first;
    code.atomic(Op::OpAtomicUMax, index, 2,
                code.compute(Op::OpISub, code.word_type(), {now, code.load(started)}));
  };
  const Id start = code.function({}, [&](const Words&) {
    code.perform(Op::OpStore, {number, code.word(capacity)});
    code.in_real_lanes(take_span);
  });
  const Id stop = code.function(
      {}, [&](const Words&) { code.in_real_lanes([&] { in_own_span(extend_span); }); });

  const CountedBlocks blocks = find_counted_blocks(module, entry.function);
  code.insert_before(first_free_place(module, blocks.sites.front()), [&] { code.call(start, {}); });
  std::set<size_t> ends;
  for (const CountedBlock& block : blocks.blocks) {
    for (size_t at = block.first; block.is_exit && at < block.end; ++at) {
      const Op opcode = module.operations[at].opcode;
      if (is_discard(opcode) || (opcode == Op::OpReturn && !block.caller)) {
        ends.insert(at);
      }
    }
  }
  for (const size_t at : ends) {
    code.insert_before(at, [&] { code.call(stop, {}); });
  }
  return code.recorded();
}

size_t clocking_words(uint32_t capacity, RecordForm form) {
  return clocking_stripes(form).header_words + (size_t{capacity} * words_per_span);
}

std::optional<std::vector<WaveSpan>> read_spans(std::span<const uint32_t> words, RecordForm form) {
  const Stripes stripes = clocking_stripes(form);
  std::vector<WaveSpan> spans;
  for (size_t stripe = 0; stripe < stripes.count; ++stripe) {
    for (size_t ticket = 0; ticket < words[stripe * stripes.header_words / stripes.count];
         ++ticket) {
      const size_t at =
          stripes.header_words + (((ticket * stripes.count) + stripe) * words_per_span);
      if (at + words_per_span > words.size()) {
        return std::nullopt;
      }
      spans.push_back({wide_at(words, at), words[at + 2], words[at + 3]});
    }
  }
  return spans;
}

}  // namespace shaderlens::spirv
