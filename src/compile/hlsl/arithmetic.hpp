// Whole-number arithmetic, for the conditions of the preprocessor and for constants in types.
#pragma once

#include <optional>

#include "compile/hlsl/words.hpp"

namespace shaderlens::hlsl {

/// How tightly a binary operator binds, from 1 for `||`. It is 0 for any other word.
int precedence_of(std::string_view sign);

/// Nothing unless the word is a whole number.
std::optional<int64_t> integer_value(std::string_view number);

/// Nothing for a division by zero.
std::optional<int64_t> calculate(int64_t left, std::string_view sign, int64_t right);
int64_t calculate(std::string_view sign, int64_t operand);

/// `words` have had their macros expanded. Throws Malformed about `place`.
bool is_condition_true(std::span<const Word> words, Place place);

}  // namespace shaderlens::hlsl
