// Threads take the plan's work in order, and may run only so far ahead of what has been handed on.
#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "compile/drivers/driver.hpp"
#include "engine/fingerprint.hpp"
#include "features/batch/cache.hpp"
#include "features/batch/headers.hpp"
#include "features/batch/items.hpp"

namespace shaderlens {
namespace batch {
namespace {

using Items = std::vector<BatchItem>;

/// A time limit, a crash or a full disk may not happen again; an error at a line will.
bool will_recur(const BatchItem& item) {
  return item.status != ItemStatus::Failed ||
         std::ranges::any_of(item.diagnostics, [](const Diagnostic& diagnostic) {
           return diagnostic.severity == Severity::Error && diagnostic.line != 0;
         });
}

class Producer {
 public:
  Producer(const BatchOptions& options, const Plan& plan)
      : options_(options), plan_(plan), headers_(plan) {
    if (options.uses_cache) {
      cache_.emplace(options);
    }
  }

  Items produce(size_t order) {
    Work work = plan_.work(order);
    const std::string place = work.capture ? work.request.inputs.front().path : "";
    Items items;
    try {
      open_work(work, options_.with_lines);
      items = analyze_or_skip(work);
    } catch (const Error& error) {
      items = failed_work(work, error);
    } catch (const std::exception& error) {
      items = failed_work(work, Error(Status::ToolFailed, error.what()));
    }
    for (BatchItem& item : items) {
      item.order = order;
      item.label = work.label;
      item.permutation = work.permutation;
      if (work.capture) {
        item.files = {place};
        item.time = work.capture->pipelines[work.pipeline].time;
      }
    }
    return items;
  }

  void finish() {
    if (cache_) {
      cache_->trim();
    }
  }

 private:
  /// Only a file in which no entry point was found throws; other failures are items.
  Items analyze_or_skip(const Work& work) {
    try {
      return cache_ ? through(*cache_, work) : analyze_work(work, options_.with_lines);
    } catch (const Error& error) {
      if (error.status() != Status::InputFailed || !work.finds_entry_points ||
          !headers_.contains(work)) {
        throw;
      }
      throw Error(Cause::NoEntryPoint, "it is a header", work.request.inputs.front().path);
    }
  }

  /// Builds their drivers first, if need be.
  std::string tools_for(const std::vector<std::string>& targets) {
    const std::scoped_lock lock(mutex_);
    if (!tools_.contains(targets)) {
      for (const Device& device : find_devices(targets)) {
        require_driver(device.driver);
      }
      tools_[targets] = fingerprint_tools(targets);
    }
    return tools_[targets];
  }

  Items through(Cache& cache, const Work& work) {
    const std::optional<std::string> inputs = fingerprint_inputs(work.request);
    if (!inputs) {
      return analyze_work(work, options_.with_lines);
    }
    const std::string key =
        hash_of(*inputs + tools_for(work.request.targets) + (options_.with_lines ? "lines" : "") +
                (work.finds_entry_points ? "all" : ""));
    if (std::optional<Items> found = cache.find(key)) {
      return *std::move(found);
    }
    Items items = analyze_work(work, options_.with_lines);
    // A file may have been saved meanwhile.
    if (std::ranges::all_of(items, will_recur) && fingerprint_inputs(work.request) == inputs) {
      cache.keep(key, items);
    }
    return items;
  }

  const BatchOptions& options_;
  const Plan& plan_;
  Headers headers_;
  std::optional<Cache> cache_;
  std::mutex mutex_;
  std::map<std::vector<std::string>, std::string> tools_;
};

/// Those that this process may use, which in a container can be fewer than the machine's.
unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0
             ? CPU_COUNT(&cores)
             : std::max(1U, std::thread::hardware_concurrency());
}

void check_options(const BatchOptions& options) {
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
      std::min<size_t>(total, options.workers == 0 ? batch::usable_cores() : options.workers);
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
      batch::Items items = producer.produce((number * shard.count) + shard.index - 1);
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
