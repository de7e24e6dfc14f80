// Values that grow with the world, the screen or the clock, or as a divisor nears zero. They may be
// far larger than on any inputs here, so no run can show that 16 bits are enough for them.
#pragma once

#include <span>

#include "features/tune/syntax/syntax.hpp"

namespace shaderlens::tuning {

/// Whether a word of the name or semantic is that of such a value.
bool names_unbounded(std::string_view name);

/// What it divides by, if that varies and no constant keeps it away from zero. Else null.
const Expression* open_divisor_of(const Expression& value);

/// Whether it is a global or a member with such a name, or has such a divisor.
bool starts_growth(const Expression& value);

/// Those of its parts that it grows with. It is no call of one of the shader's functions.
std::span<const Expression> parts_it_grows_with(const Expression& value);

}  // namespace shaderlens::tuning
