#include "features/tune/trials/schedule.hpp"

#include "base/cancellation.hpp"
#include "base/parallel.hpp"

namespace shaderlens::tuning {

void Schedule::reach(double share, const std::string& activity) {
  {
    const std::scoped_lock lock(mutex_);
    share_ = std::max(share_, share);
    activity_ = activity;
  }
  show_progress();
}

void Schedule::show_progress() {
  const std::scoped_lock lock(mutex_);
  if (options_.progress) {
    const double spent = (Clock::now() - start_) / options_.budget;
    options_.progress(std::min(std::max(share_, spent), 1.0), activity_);
  }
}

Schedule::Clock::time_point Schedule::after(double share) const {
  const Clock::time_point now = Clock::now();
  return now +
         std::chrono::duration_cast<Clock::duration>(share * (options_.budget - (now - start_)));
}

bool Schedule::run(size_t count, Clock::time_point deadline,
                   const std::function<void(size_t)>& task) {
  const auto is_over = [&] { return is_stopped() || Clock::now() > deadline; };
  std::atomic<size_t> done = 0;
  run_in_parallel(count, [&](size_t index) {
    const CancellationScope scope(is_over);
    try {
      if (!is_over()) {
        task(index);
        ++done;
        show_progress();
      }
    } catch (const Error&) {
      if (!is_over()) {
        throw;
      }
    }
  });
  if (done != count) {
    is_complete_ = false;
  }
  return done == count;
}

}  // namespace shaderlens::tuning
