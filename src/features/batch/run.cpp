// Threads take the plan's work in order, and may run only so far ahead of what has been handed on.
#include <sched.h>
#include <sys/stat.h>

#include <algorithm>
#include <condition_variable>
#include <ctime>
#include <thread>

#include "compile/drivers/driver.hpp"
#include "compile/languages/route.hpp"
#include "compile/sources/file_access.hpp"
#include "engine/fingerprint.hpp"
#include "features/batch/cache.hpp"
#include "features/batch/headers.hpp"
#include "features/batch/items.hpp"

namespace shaderlens {
namespace batch {
namespace {

using Items = std::vector<BatchItem>;

/// A time limit, a crash or a full disk may not happen again; an error at a line will. But if files
/// are named through macros, a failure may be for want of one that nobody can list.
bool will_recur(const BatchItem& item, const InputScan& scan) {
  if (item.status == ItemStatus::Ok || item.status == ItemStatus::Unsupported) {
    return true;
  }
  const auto is_at_line = [](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::Error && diagnostic.line != 0;
  };
  return scan.is_complete &&
         (item.status == ItemStatus::Skipped || std::ranges::any_of(item.diagnostics, is_at_line));
}

/// By the clock that stamps files, which lags the exact one.
timespec file_clock_now() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return now;
}

/// It goes by the time of the last change of status, which no program can set.
bool has_changed_since(const std::string& path, const timespec& start) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 &&
         std::tie(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) >=
             std::tie(start.tv_sec, start.tv_nsec);
}

std::vector<std::string> files_beyond(const InputScan& scan, const std::set<std::string>& read,
                                      const Request& request) {
  const FileAccess access(request);
  std::vector<std::string> files;
  for (const std::string& file : read) {
    if (!scan.files.contains(file)) {
      files.push_back(access.relative(file));
    }
  }
  return files;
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
      open_work(work);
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
      return produce_or_recall(work);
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

  Items produce_or_recall(const Work& work) {
    const Request& request = work.request;
    std::set<std::string> read;
    const auto produce = [&] {
      return analyze_work(work, options_.with_lines, read, [&] { return headers_.contains(work); });
    };
    if (!cache_) {
      return produce();
    }
    Cache& cache = *cache_;
    const std::optional<InputScan> scan = scan_inputs(request);
    if (!scan) {
      return produce();
    }
    const std::string key =
        hash_of(scan->hash + tools_for(request.targets) + (options_.with_lines ? "lines" : "") +
                (work.finds_entry_points ? "all" : ""));
    if (std::optional<CacheEntry> found = cache.find(key);
        found && fingerprint_files(found->files, *scan, request) == found->files_hash) {
      return std::move(found->items);
    }
    const timespec start = file_clock_now();
    Items items = produce();
    const std::vector<std::string> files = files_beyond(*scan, read, request);
    const std::optional<std::string> files_hash = fingerprint_files(files, *scan, request);
    // A file may have been saved meanwhile.
    const std::optional<InputScan> again = scan_inputs(request);
    const auto has_changed = [&](const std::string& file) {
      return has_changed_since(file, start);
    };
    if (files_hash && again && again->hash == scan->hash &&
        std::ranges::none_of(read, has_changed) &&
        std::ranges::all_of(items,
                            [&](const BatchItem& item) { return will_recur(item, *scan); })) {
      cache.keep(key, {files, *files_hash, items});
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
