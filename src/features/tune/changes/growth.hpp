// Values that grow with the world, the screen or the clock. They may be far larger than on any
// inputs here, so no run can show that 16 bits are enough for them.
#pragma once

#include <span>

#include "features/tune/syntax/syntax.hpp"

namespace shaderlens::tuning {

/// Whether a word of the name or semantic is that of such a value.
bool names_unbounded(std::string_view name);

/// Whether it is a global or a member with such a name.
bool is_named_unbounded(const Expression& value);

/// Those of its parts that it grows with. It is no call of one of the shader's functions.
std::span<const Expression> parts_it_grows_with(const Expression& value);

}  // namespace shaderlens::tuning
