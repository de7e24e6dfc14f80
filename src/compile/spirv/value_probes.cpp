// Each invocation gathers its probes in variables of its own, and merges them into the record in
// one loop at its end: a CPU's driver would take minutes to compile an atomic for each instruction.
// All words are merged by their maximum, and are 0 until then. A probe has three:
//
//   the greatest value's key, ~ the least value's key, ~ the order of its first failure
//
// A key is a float's bits, changed so that they sort as the floats do. All tests are on bits, since
// a driver may take floats to be finite.
#include "compile/spirv/value_probes.hpp"

#include <bit>

#include "compile/spirv/float_values.hpp"
#include "compile/spirv/recorder.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Op;

constexpr uint32_t words_per_probe = 3;
constexpr uint32_t sign_bit = 0x80000000;
constexpr uint32_t infinity_bits = 0x7f800000;

class BitReader : public Recorder {
 public:
  BitReader(const Module& module, const EntryPoint& entry, RecordPlace place)
      : Recorder(module, entry, place), declared(module) {}

  Id on_words(Op opcode, Id left, Id right) { return compute(opcode, word_type(), {left, right}); }
  Id is_below(Id left, Id right) { return compute(Op::OpULessThan, bool_type(), {left, right}); }
  Id choose(Id condition, Id first, Id second) {
    return compute(Op::OpSelect, word_type(), {condition, first, second});
  }
  Id greater_of(Id left, Id right) { return choose(is_below(left, right), right, left); }
  Id size_of(Id bits) { return on_words(Op::OpBitwiseAnd, bits, word(~sign_bit)); }

  /// Of each component as a 32-bit float. None unless it is a scalar or vector of floats.
  Words bits_of(Id value, Id type_id) {
    const FloatShape shape = float_shape_of(declared, type_id);
    if (shape.bits == 16) {
      // A module may have declared them for storage alone.
      require(spv::Capability::Float16);
    }
    Words all;
    for (uint32_t row = 0; shape.bits != 0 && shape.columns == 1 && row < shape.rows; ++row) {
      Id part = shape.rows == 1 ? value
                                : compute(Op::OpCompositeExtract,
                                          type(Op::OpTypeFloat, {shape.bits}), {value, row});
      part = shape.bits == 32 ? part : compute(Op::OpFConvert, type(Op::OpTypeFloat, {32}), {part});
      all.push_back(compute(Op::OpBitcast, word_type(), {part}));
    }
    return all;
  }

  Words bits_of(Id value) { return bits_of(value, declared[value].at(0)); }

  Declarations declared;
};

/// For each operation, its origin on one of the ways that lead to it; 0 if there is none.
std::vector<uint32_t> origins_in(const Module& module, Id entry) {
  std::map<Id, size_t> starts;
  for (size_t at = 0; at < module.operations.size(); ++at) {
    if (module.operations[at].opcode == Op::OpFunction) {
      starts[module.operations[at].at(1)] = at;
    }
  }
  std::vector<uint32_t> origins(module.operations.size());
  for (std::vector<std::pair<Id, uint32_t>> open = {{entry, 0}}; !open.empty();) {
    const auto [function, base] = open.back();
    open.pop_back();
    const auto start = starts.extract(function);
    uint32_t origin = 0;
    for (size_t at = start ? start.mapped() : 0;
         start && module.operations[at].opcode != Op::OpFunctionEnd; ++at) {
      const Operation& operation = module.operations[at];
      origin = operation.opcode == Op::OpLine ? base + operation.at(1) : origin;
      origins[at] = origin;
      if (operation.opcode == Op::OpFunctionCall) {
        open.emplace_back(operation.at(2), origin);
      }
    }
  }
  return origins;
}

class ValueProber {
 public:
  ValueProber(const Module& module, const EntryPoint& entry, RecordPlace place, bool finds_failures)
      : module_(module),
        entry_(entry.function),
        code_(module, entry, place),
        finds_failures_(finds_failures),
        failures_(code_.variable(spv::StorageClass::Private, code_.word_type())) {}

  ProbedModule run(const std::function<std::optional<uint32_t>(uint32_t)>& probe_of) {
    const std::vector<uint32_t> origins = origins_in(module_, entry_);
    for (size_t at = 0; at < origins.size(); ++at) {
      const Operation& operation = module_.operations[at];
      const std::optional<uint32_t> probe =
          origins[at] != 0 && is_watched(operation) ? probe_of(origins[at]) : std::nullopt;
      if (probe) {
        code_.insert_before(at + 1, [&] { watch(operation, *probe); });
      }
    }
    const Id merge = code_.function({}, [&](const Words&) { merge_into_record(); });
    for (size_t at = 0; at < origins.size(); ++at) {
      if (origins[at] != 0 && is_discard(module_.operations[at].opcode)) {
        code_.insert_before(at, [&] { code_.call(merge, {}); });
      }
    }
    const Id outer = code_.function({}, [&](const Words&) {
      code_.perform(Op::OpStore, {failures_, code_.word(0)});
      for (const Id variable : variables_) {
        code_.perform(Op::OpStore, {variable, code_.word(0)});
      }
      code_.call(entry_, {});
      code_.call(merge, {});
    });
    return {code_.recorded(outer), static_cast<uint32_t>(variables_.size())};
  }

 private:
  [[nodiscard]] bool is_watched(const Operation& operation) const {
    const Declarations& declared = code_.declared;
    const Op opcode = operation.opcode;
    if (opcode == Op::OpStore) {
      return float_shape_of(declared, declared[operation.at(1)].at(0)).bits != 0;
    }
    const bool brings_value = opcode == Op::OpLoad || opcode == Op::OpFConvert ||
                              opcode == Op::OpExtInst ||
                              (opcode >= Op::OpImageSampleImplicitLod && opcode <= Op::OpImageRead);
    return (brings_value || first_arithmetic_operand(declared, operation) != 0) &&
           float_shape_of(declared, operation.at(0)).bits != 0 &&
           (opcode != Op::OpLoad || !is_own_memory(operation.at(2)));
  }

  [[nodiscard]] bool is_own_memory(Id pointer) const {
    const Declarations& declared = code_.declared;
    const auto storage = static_cast<spv::StorageClass>(declared[declared[pointer].at(0)].at(1));
    return storage == spv::StorageClass::Function || storage == spv::StorageClass::Private ||
           storage == spv::StorageClass::Output;
  }

  void raise(uint32_t index, Id value) {
    const Id variable = variables_[index];
    code_.perform(Op::OpStore, {variable, code_.greater_of(code_.load(variable), value)});
  }

  /// The largest finite float's bits if all are finite; one more with an infinity, two with a NaN.
  Id worst_of(const Words& components) {
    Id worst = code_.word(infinity_bits - 1);
    for (const Id bits : components) {
      worst = code_.greater_of(worst, code_.size_of(bits));
    }
    return code_.choose(code_.is_below(code_.word(infinity_bits), worst),
                        code_.word(infinity_bits + 1), worst);
  }

  /// A store fails if its variable is too narrow for a finite value.
  Id has_failed(const Operation& operation, const Words& result) {
    if (operation.opcode == Op::OpStore) {
      constexpr auto overflow = std::bit_cast<uint32_t>(65520.0F);
      Id least = code_.word(~0U);
      for (const Id bits : result) {
        const Id excess = code_.on_words(Op::OpISub, code_.size_of(bits), code_.word(overflow));
        least = code_.choose(code_.is_below(excess, least), excess, least);
      }
      return code_.is_below(least, code_.word(infinity_bits - overflow));
    }
    const size_t first = operation.opcode == Op::OpFConvert
                             ? 2
                             : first_arithmetic_operand(code_.declared, operation);
    Words operands;
    for (size_t at = first; first != 0 && at < operation.operands.size(); ++at) {
      std::ranges::copy(code_.bits_of(operation.at(at)), std::back_inserter(operands));
    }
    return code_.is_below(worst_of(operands), worst_of(result));
  }

  void watch(const Operation& operation, uint32_t probe) {
    const uint32_t first = probe * words_per_probe;
    while (variables_.size() < first + words_per_probe) {
      variables_.push_back(code_.variable(spv::StorageClass::Private, code_.word_type()));
    }
    const Words result = code_.bits_of(operation.at(1));
    for (const Id bits : result) {
      const Id sign = code_.on_words(Op::OpShiftRightArithmetic, bits, code_.word(31));
      const Id key = code_.on_words(Op::OpBitwiseXor, bits,
                                    code_.on_words(Op::OpBitwiseOr, sign, code_.word(sign_bit)));
      const Id is_finite = code_.is_below(code_.size_of(bits), code_.word(infinity_bits));
      raise(first, code_.choose(is_finite, key, code_.word(0)));
      raise(first + 1, code_.choose(is_finite, code_.compute(Op::OpNot, code_.word_type(), {key}),
                                    code_.word(0)));
    }
    if (finds_failures_ &&
        (operation.opcode != Op::OpStore || points_to_relaxed(code_.declared, operation.at(0)))) {
      const Id failed = has_failed(operation, result);
      const Id order = code_.load(failures_);
      raise(first + 2, code_.choose(failed, code_.compute(Op::OpNot, code_.word_type(), {order}),
                                    code_.word(0)));
      code_.perform(Op::OpStore, {failures_, code_.choose(failed, code_.add(order, 1), order)});
    }
  }

  void merge_into_record() {
    if (variables_.empty()) {
      return;
    }
    constexpr spv::StorageClass own = spv::StorageClass::Private;
    const Id word = code_.word_type();
    const Id count = code_.word(static_cast<uint32_t>(variables_.size()));
    const Id all = code_.variable(own, code_.new_type(Op::OpTypeArray, {word, count}));
    const auto element = [&](Id index) {
      return code_.compute(Op::OpAccessChain, code_.pointer_type(own, word), {all, index});
    };
    for (uint32_t index = 0; index < variables_.size(); ++index) {
      code_.perform(Op::OpStore, {element(code_.word(index)), code_.load(variables_[index])});
    }
    const Id counter = code_.variable(own, word);
    code_.perform(Op::OpStore, {counter, code_.word(0)});
    code_.repeat([&] {
      const Id index = code_.load(counter);
      const Id value = code_.load(element(index));
      code_.when(code_.is_below(code_.load(code_.pointer_to(index, 0)), value),
                 [&] { code_.atomic(Op::OpAtomicUMax, index, 0, value); });
      const Id next = code_.add(index, 1);
      code_.perform(Op::OpStore, {counter, next});
      return code_.is_below(next, count);
    });
  }

  const Module& module_;
  Id entry_;
  BitReader code_;
  bool finds_failures_;
  Id failures_;
  Words variables_;
};

float float_of_key(uint32_t key) {
  return std::bit_cast<float>((key & sign_bit) != 0 ? key ^ sign_bit : ~key);
}

/// An image that came through a parameter is taken for the first.
std::optional<uint32_t> output_of_image(const Declarations& declared, Id image,
                                        std::span<const WatchedOutput> outputs) {
  const Id variable = declared.path_of(declared[image].at(2)).variable;
  const std::optional<uint32_t> binding = declared.decoration(variable, spv::Decoration::Binding);
  const uint32_t set = declared.decoration(variable, spv::Decoration::DescriptorSet).value_or(0);
  const auto found = std::ranges::find_if(outputs, [&](const WatchedOutput& each) {
    return !each.location && (!binding || (each.binding == *binding && each.set == set));
  });
  return found == outputs.end() ? std::nullopt
                                : std::optional(static_cast<uint32_t>(found - outputs.begin()));
}

}  // namespace

ProbedModule probe_values(const Module& module, const EntryPoint& entry, RecordPlace place,
                          const std::function<std::optional<uint32_t>(uint32_t)>& probe_of,
                          bool finds_failures) {
  return ValueProber(module, entry, place, finds_failures).run(probe_of);
}

std::vector<ProbedValues> read_probes(std::span<const uint32_t> words) {
  std::vector<ProbedValues> probes;
  for (; words.size() >= words_per_probe; words = words.subspan(words_per_probe)) {
    ProbedValues& probe = probes.emplace_back();
    if (words[0] != 0) {
      probe.range = {float_of_key(~words[1]), float_of_key(words[0])};
    }
    if (words[2] != 0) {
      probe.failure_order = ~words[2];
    }
  }
  return probes;
}

Module count_non_finite(const Module& module, const EntryPoint& entry, RecordPlace place,
                        std::span<const WatchedOutput> outputs) {
  BitReader code(module, entry, place);
  const Declarations& declared = code.declared;
  const Id add = code.function({code.word_type(), code.word_type()}, [&](const Words& given) {
    code.when(code.is_below(code.word(0), given[1]),
              [&] { code.atomic(Op::OpAtomicIAdd, given[0], 0, given[1]); });
  });
  const auto count = [&](uint32_t output, Words components) {
    components.resize(std::min<size_t>(components.size(), outputs[output].channels));
    Id sum = code.word(0);
    for (const Id bits : components) {
      sum = code.choose(code.is_below(code.size_of(bits), code.word(infinity_bits)), sum,
                        code.add(sum, 1));
    }
    code.call(add, {code.word(output), sum});
  };
  for (size_t at = 0; at < module.operations.size(); ++at) {
    const Operation& write = module.operations[at];
    if (const std::optional<uint32_t> output = write.opcode == Op::OpImageWrite
                                                   ? output_of_image(declared, write.at(0), outputs)
                                                   : std::nullopt) {
      code.insert_before(at, [&] { count(*output, code.bits_of(write.at(2))); });
    }
  }
  const auto count_target = [&](uint32_t location, Id value, Id type) {
    const auto found = std::ranges::find(outputs, location, &WatchedOutput::location);
    if (found != outputs.end()) {
      count(static_cast<uint32_t>(found - outputs.begin()), code.bits_of(value, type));
    }
  };
  return code.recorded(code.function({}, [&](const Words&) {
    code.call(entry.function, {});
    for (const Id variable : entry.interface) {
      const auto location = declared.decoration(variable, spv::Decoration::Location);
      if (!location || declared[variable].at(2) != operand(spv::StorageClass::Output)) {
        continue;
      }
      const Operation& type = declared.pointee(variable);
      const Id value = code.compute(Op::OpLoad, type.at(0), {variable});
      count_target(*location, value, type.at(0));
      for (uint32_t index = 0;
           type.opcode == Op::OpTypeArray && index < declared.length_of(type.at(0)); ++index) {
        count_target(*location + index,
                     code.compute(Op::OpCompositeExtract, type.at(1), {value, index}), type.at(1));
      }
    }
  }));
}

}  // namespace shaderlens::spirv
