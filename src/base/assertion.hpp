// Invariants that are checked in every build: a wrong number is worse than none.
#pragma once

#include <source_location>

namespace shaderlens {

/// Throws Error, which says that the fault is ours. So it fails one result, not a batch or a
/// server.
[[noreturn]] void fail_assertion(const char* condition,
                                 std::source_location place = std::source_location::current());

}  // namespace shaderlens

#define SHADERLENS_ASSERT(condition) \
  (static_cast<bool>(condition) ? void() : ::shaderlens::fail_assertion(#condition))
