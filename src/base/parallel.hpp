// Work on all cores.
#pragma once

#include <functional>

namespace shaderlens {

/// Those that this process may use, which in a container can be fewer than the machine's.
unsigned usable_cores();

/// Calls `task` with each number below `count`, on up to eight threads. After one has thrown, no
/// more are started, and that is thrown here.
void run_in_parallel(size_t count, const std::function<void(size_t)>& task);

}  // namespace shaderlens
