// Threads take the plan's work in order, and may run only so far ahead of what has been handed on.
#include <algorithm>
#include <condition_variable>
#include <thread>

#include "base/parallel.hpp"
#include "compile/drivers/driver.hpp"
#include "compile/languages/route.hpp"
#include "features/batch/items.hpp"
#include "features/batch/producer.hpp"

namespace shaderlens {
namespace batch {
namespace {

using Items = std::vector<BatchItem>;

void check_options(const BatchOptions& options) {
  check_route(options.request.options);
  if (options.shard.index < 1 || options.shard.index > options.shard.count) {
    throw Error(Status::WrongUsage, "a shard is I/N, with I from 1 to N");
  }
  if (!options.request.profile_file.empty()) {
    throw Error(Status::WrongUsage, "a profile is of one pipeline, so a batch cannot take one");
  }
  if (options.request.inputs.size() > 1) {
    throw Error(Status::WrongUsage,
                "a batch takes one entry point or profile; a manifest can pair stages");
  }
}

}  // namespace
}  // namespace batch

void run_batch(const BatchOptions& options, const std::function<void(const BatchItem&)>& take,
               const std::function<void(size_t done, size_t total)>& progress) {
  batch::check_options(options);
  const batch::Plan plan(options);
  for (const Device& device : find_devices(plan.targets())) {
    require_driver(device.driver);
    // A bad cost file is one error, not one for each item.
    read_cost_table(options.request.cost_file, device.target.name, device.family);
  }
  batch::Producer producer(options, plan);
  const Shard shard = options.shard;
  const size_t total = (plan.size() + shard.count - shard.index) / shard.count;
  const size_t workers =
      std::min<size_t>(total, options.workers == 0 ? usable_cores() : options.workers);
  const size_t lead = 256 * workers;

  std::mutex mutex;
  std::condition_variable_any changed;
  std::map<size_t, batch::Items> waiting;
  size_t started = 0;
  size_t handed_on = 0;
  const auto work = [&](const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (changed.wait(lock, stop, [&] { return started < handed_on + lead; }) &&
           !stop.stop_requested() && started < total) {
      const size_t number = started++;
      lock.unlock();
      batch::Items items = producer.produce((number * shard.count) + shard.index - 1).items;
      lock.lock();
      waiting.emplace(number, std::move(items));
      changed.notify_all();
    }
  };
  std::vector<std::jthread> threads;
  while (threads.size() < workers) {
    threads.emplace_back(work);
  }
  for (size_t done = 0; done < total;) {
    std::unique_lock lock(mutex);
    changed.wait(lock,
                 [&] { return handed_on + waiting.size() > done || waiting.contains(handed_on); });
    done = handed_on + waiting.size();
    std::vector<batch::Items> ready;
    for (; waiting.contains(handed_on); ++handed_on) {
      ready.push_back(std::move(waiting.extract(handed_on).mapped()));
    }
    lock.unlock();
    changed.notify_all();
    for (const batch::Items& items : ready) {
      std::ranges::for_each(items, std::cref(take));
    }
    if (progress) {
      progress(done, total);
    }
  }
  producer.finish();
}

}  // namespace shaderlens
