#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "base/cancellation.hpp"

namespace shaderlens {

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0
             ? CPU_COUNT(&cores)
             : std::max(1U, std::thread::hardware_concurrency());
}

void run_in_parallel(size_t count, const std::function<void(size_t)>& task) {
  // Each has a compiler or a device at work, and several pictures in memory.
  constexpr unsigned most_threads = 8;
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) {
        task(index);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> threads(std::min<size_t>({count, usable_cores(), most_threads}));
  std::ranges::generate(threads, [&] { return start_task(std::launch::async, work); });
  std::ranges::for_each(threads, &std::future<void>::get);
}

}  // namespace shaderlens
