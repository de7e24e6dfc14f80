// The rounding is done on the bits. A driver may drop a pair of conversions, and packHalf2x16 and
// OpQuantizeToF16 may round towards zero.
#include "compile/spirv/half_rounding.hpp"

#include <bit>
#include <unordered_set>

#include "compile/spirv/editor.hpp"
#include "compile/spirv/float_values.hpp"
#include "compile/spirv/raw_blocks.hpp"
#include "compile/spirv/wide_interface.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Op;

constexpr spv::Decoration relaxed_precision = spv::Decoration::RelaxedPrecision;

bool may_overflow_integer(Op opcode) {
  return opcode == Op::OpIAdd || opcode == Op::OpISub || opcode == Op::OpIMul ||
         opcode == Op::OpShiftLeftLogical || opcode == Op::OpConvertFToS ||
         opcode == Op::OpConvertFToU;
}

class HalfRounder {
 public:
  HalfRounder(const Module& module, const EntryPoint& entry)
      : module_(module), declared_(module), code_(module, entry.function) {}

  Module run() {
    const std::vector<Shape> shapes = shapes_of(module_);
    bool is_in_code = false;
    for (size_t at = 0; at < shapes.size(); ++at) {
      const Operation& operation = module_.operations[at];
      is_in_code |= operation.opcode == Op::OpFunction;
      if (operation.decorates(relaxed_precision) ||
          (operation.opcode == Op::OpMemberDecorate &&
           operation.at(2) == operand(relaxed_precision))) {
        code_.remove(at);
      } else if (operation.opcode == Op::OpStore) {
        round_store(at);
      } else if (is_in_code && shapes[at].result != 0 && shapes[at].result == operation.at(1) &&
                 operation.opcode != Op::OpPhi && operation.opcode != Op::OpFunction &&
                 operation.opcode != Op::OpFunctionParameter) {
        round_value(at);
      }
    }
    return code_.finish(0);
  }

 private:
  [[nodiscard]] FloatShape shape_of_value(Id value) const {
    return float_shape_of(declared_, declared_[value].at(0));
  }

  Id vector_of(Id scalar, uint32_t rows) {
    return rows == 1 ? scalar : code_.type(Op::OpTypeVector, {scalar, rows});
  }

  Id type_for(FloatShape shape) {
    const Id column = vector_of(code_.type(Op::OpTypeFloat, {shape.bits}), shape.rows);
    return shape.columns == 1 ? column : code_.type(Op::OpTypeMatrix, {column, shape.columns});
  }

  Id repeated(Id scalar_type, uint32_t bits, uint32_t rows) {
    const Id one = code_.constant(scalar_type, bits);
    return rows == 1 ? one
                     : code_.constant_of(Op::OpConstantComposite, vector_of(scalar_type, rows),
                                         Words(rows, one));
  }

  /// `change` makes a column with `bits` of each one of the value's.
  Id by_columns(Id value, FloatShape shape, uint32_t bits, const std::function<Id(Id)>& change) {
    if (shape.columns == 1) {
      return change(value);
    }
    Words columns;
    for (uint32_t index = 0; index < shape.columns; ++index) {
      columns.push_back(change(code_.compute(Op::OpCompositeExtract,
                                             type_for({shape.bits, shape.rows}), {value, index})));
    }
    return code_.compute(Op::OpCompositeConstruct, type_for({bits, shape.rows, shape.columns}),
                         columns);
  }

  Id with_bits(Id value, FloatShape shape, uint32_t bits) {
    return shape.bits == bits ? value : by_columns(value, shape, bits, [&](Id column) {
      return code_.compute(Op::OpFConvert, type_for({bits, shape.rows}), {column});
    });
  }

  Id round_column(Id value, uint32_t rows) {
    constexpr uint32_t sign = 0x80000000;
    constexpr uint32_t infinity = 0x7f800000;
    constexpr uint32_t dropped_bits = 13;
    const Id words = vector_of(code_.word_type(), rows);
    const Id reals = type_for({32, rows});
    const auto word = [&](uint32_t bits) { return repeated(code_.word_type(), bits, rows); };
    const auto bits_of = [](float number) { return std::bit_cast<uint32_t>(number); };
    const auto real = [&](float number) { return repeated(type_for({32}), bits_of(number), rows); };
    const auto on_words = [&](Op opcode, Words operands) {
      return code_.compute(opcode, words, std::move(operands));
    };
    const Id all = on_words(Op::OpBitcast, {value});
    const Id size = on_words(Op::OpBitwiseAnd, {all, word(~sign)});
    const auto if_below = [&](uint32_t bits, Id below, Id otherwise) {
      const Id truths = vector_of(code_.bool_type(), rows);
      return on_words(Op::OpSelect, {code_.compute(Op::OpULessThan, truths, {size, word(bits)}),
                                     below, otherwise});
    };
    const Id is_odd = on_words(
        Op::OpBitwiseAnd, {on_words(Op::OpShiftRightLogical, {size, word(dropped_bits)}), word(1)});
    const Id raised = on_words(
        Op::OpIAdd, {on_words(Op::OpIAdd, {size, word((1U << (dropped_bits - 1)) - 1)}), is_odd});
    const Id normal = on_words(Op::OpBitwiseAnd, {raised, word(~0U << dropped_bits)});
    // The floats beside 0.5 lie as far apart as the subnormal halves do.
    const Id sum =
        code_.compute(Op::OpFAdd, reals, {code_.compute(Op::OpBitcast, reals, {size}), real(0.5)});
    const Id steps = on_words(Op::OpISub, {on_words(Op::OpBitcast, {sum}), word(bits_of(0.5))});
    const Id subnormal = on_words(
        Op::OpBitcast,
        {code_.compute(Op::OpFMul, reals,
                       {code_.compute(Op::OpConvertSToF, reals, {steps}), real(0x1p-24)})});
    const Id large = if_below(infinity, word(infinity), size);
    const Id result =
        if_below(bits_of(0x1p-14), subnormal, if_below(bits_of(65520), normal, large));
    return code_.compute(
        Op::OpBitcast, reals,
        {on_words(Op::OpBitwiseOr, {result, on_words(Op::OpBitwiseAnd, {all, word(sign)})})});
  }

  /// Of 32 bits.
  Id rounded(Id value, FloatShape shape) {
    shape.bits = 32;
    return rounded_.contains(value) ? value : by_columns(value, shape, 32, [&](Id column) {
      return round_column(column, shape.rows);
    });
  }

  void round_store(size_t at) {
    Operation store = module_.operations[at];
    const FloatShape shape = shape_of_value(store.at(1));
    if (shape.bits == 32 && points_to_relaxed(declared_, store.at(0))) {
      code_.replace(at, [&] {
        store.operands[1] = rounded(store.at(1), shape);
        code_.perform(store.opcode, store.operands);
      });
    }
  }

  /// Does the operation anew for another type of result, with the operands that `take` gives.
  Id redo(const Operation& operation, Id type, const std::function<Id(Id, FloatShape)>& take) {
    Words operands(operation.operands.begin() + 2, operation.operands.end());
    const size_t first = first_arithmetic_operand(declared_, operation);
    for (size_t at = first; first != 0 && at < operation.operands.size(); ++at) {
      if (const FloatShape shape = shape_of_value(operation.at(at)); shape.bits != 0) {
        operands[at - 2] = take(operation.at(at), shape);
      }
    }
    const Id result = code_.compute(operation.opcode, type, operands);
    code_.copy_decorations(operation.at(1), result, {relaxed_precision});
    return result;
  }

  /// What only moves values that are rounded already needs no rounding.
  [[nodiscard]] bool is_rounded_already(const Operation& operation) const {
    if (operation.opcode == Op::OpLoad) {
      const Id variable = declared_.path_of(operation.at(2)).variable;
      return variable != 0 && declared_.is_private(variable) &&
             declared_[variable].operands.size() == 3 &&
             float_shape_of(declared_, declared_.pointee(variable).at(0)).bits != 0 &&
             points_to_relaxed(declared_, operation.at(2));
    }
    return (operation.opcode == Op::OpCompositeExtract && rounded_.contains(operation.at(2))) ||
           (operation.opcode == Op::OpVectorShuffle && rounded_.contains(operation.at(2)) &&
            rounded_.contains(operation.at(3)));
  }

  void round_value(size_t at) {
    const Operation& operation = module_.operations[at];
    const Id type = operation.at(0);
    const Id id = operation.at(1);
    const FloatShape shape = float_shape_of(declared_, type);
    const bool is_arithmetic = first_arithmetic_operand(declared_, operation) != 0;
    const bool is_relaxed =
        declared_.decoration(id, relaxed_precision) ||
        (operation.opcode == Op::OpLoad && points_to_relaxed(declared_, operation.at(2)));
    const auto round_operand = [&](Id value, FloatShape own) {
      return own.bits == 32 ? rounded(value, own) : value;
    };
    const FloatShape wide{32, shape.rows, shape.columns};
    if (shape.bits == 16 && is_arithmetic) {
      const auto widen = [&](Id value, FloatShape own) { return with_bits(value, own, 32); };
      code_.redefine(at, [&] {
        return with_bits(rounded(redo(operation, type_for(wide), widen), wide), wide, 16);
      });
    } else if (shape.bits == 16 && operation.opcode == Op::OpFConvert &&
               shape_of_value(operation.at(2)).bits == 32 &&
               !declared_.decoration(id, spv::Decoration::FPRoundingMode)) {
      code_.redefine(at, [&] { return with_bits(rounded(operation.at(2), wide), wide, 16); });
    } else if (is_relaxed && shape.bits == 32) {
      if (!is_rounded_already(operation)) {
        code_.redefine(at, [&] { return rounded(redo(operation, type, round_operand), shape); });
      }
      rounded_.insert(id);
    } else if (is_relaxed && may_overflow_integer(operation.opcode) &&
               scalar_of(declared_, type).at(1) == 32) {
      const bool is_signed = scalar_of(declared_, type).at(2) != 0;
      code_.redefine(at, [&] {
        return code_.compute(is_signed ? Op::OpBitFieldSExtract : Op::OpBitFieldUExtract, type,
                             {redo(operation, type, round_operand), code_.word(0), code_.word(16)});
      });
    } else if (is_relaxed && is_arithmetic) {
      code_.redefine(at, [&] { return redo(operation, type, round_operand); });
    }
  }

  const Module& module_;
  Declarations declared_;
  Editor code_;
  std::unordered_set<Id> rounded_;
};

}  // namespace

Module round_to_half(const Module& module, const EntryPoint& entry) {
  // An input is then rounded like any other value.
  const Module widened = widen_interface(module, entry);
  return HalfRounder(widened, entry).run();
}

}  // namespace shaderlens::spirv
