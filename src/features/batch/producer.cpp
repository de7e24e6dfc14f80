#include "features/batch/producer.hpp"

#include <algorithm>

#include "base/file_clock.hpp"
#include "compile/drivers/driver.hpp"
#include "compile/sources/file_access.hpp"
#include "engine/fingerprint.hpp"
#include "features/batch/items.hpp"

namespace shaderlens::batch {
namespace {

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

}  // namespace

Producer::Producer(const BatchOptions& options, const Plan& plan)
    : options_(options), plan_(plan), headers_(plan) {
  if (options.uses_cache) {
    cache_.emplace(options);
  }
}

Product Producer::produce(size_t order, const std::map<std::string, std::string>& texts) {
  Work work = plan_.work(order);
  const std::string place = work.capture ? work.request.inputs.front().path : "";
  Product product;
  try {
    work.request.texts = texts;
    open_work(work);
    analyze_or_skip(work, product);
  } catch (const Error& error) {
    product.items = failed_work(work, error);
  } catch (const std::exception& error) {
    product.items = failed_work(work, Error(Status::ToolFailed, error.what()));
  }
  for (BatchItem& item : product.items) {
    item.order = order;
    item.label = work.label;
    const bool has_both = !work.permutation.empty() && !item.permutation.empty();
    item.permutation = work.permutation + (has_both ? " " : "") + item.permutation;
    if (work.capture) {
      item.files = {place};
      item.time = work.capture->pipelines[work.pipeline].time;
    }
  }
  return product;
}

void Producer::finish() {
  if (cache_) {
    cache_->trim();
  }
}

/// Only a file in which no entry point was found throws; other failures are items.
void Producer::analyze_or_skip(const Work& work, Product& product) {
  try {
    produce_or_recall(work, product);
    const auto has_failed = [](const BatchItem& item) { return item.status == ItemStatus::Failed; };
    if (!work.finds_entry_points || std::ranges::none_of(product.items, has_failed) ||
        !headers_.is_part_for_unity(work)) {
      return;
    }
  } catch (const Error& error) {
    if (error.status() != Status::InputFailed || !work.finds_entry_points ||
        !(headers_.contains(work) || headers_.is_part_for_unity(work))) {
      throw;
    }
  }
  throw Error(Cause::NoEntryPoint, "it is a header", work.request.inputs.front().path);
}

std::string Producer::tools_for(const std::vector<std::string>& targets) {
  const std::scoped_lock lock(mutex_);
  if (!tools_.contains(targets)) {
    for (const Device& device : find_devices(targets)) {
      require_driver(device.driver);
    }
    tools_[targets] = fingerprint_tools(targets);
  }
  return tools_[targets];
}

void Producer::produce_or_recall(const Work& work, Product& product) {
  const Request& request = work.request;
  std::set<std::string>& read = product.files;
  const auto produce = [&] {
    product.items =
        analyze_work(work, options_.with_lines, read, [&] { return headers_.contains(work); });
  };
  const std::optional<InputScan> scan = cache_ ? scan_inputs(request) : std::nullopt;
  if (!cache_ || !scan) {
    produce();
    return;
  }
  Cache& cache = *cache_;
  read.insert(scan->files.begin(), scan->files.end());
  const std::string key =
      hash_of(scan->hash + tools_for(request.targets) + (options_.with_lines ? "lines" : "") +
              (work.finds_entry_points ? "all" : ""));
  if (std::optional<CacheEntry> found = cache.find(key);
      found && fingerprint_files(found->files, *scan, request) == found->files_hash) {
    product.items = std::move(found->items);
    return;
  }
  const timespec start = file_clock_now();
  produce();
  const std::vector<std::string> files = files_beyond(*scan, read, request);
  const std::optional<std::string> files_hash = fingerprint_files(files, *scan, request);
  // A file may have been saved meanwhile.
  const std::optional<InputScan> again = scan_inputs(request);
  const auto has_changed = [&](const std::string& file) { return has_changed_since(file, start); };
  if (files_hash && again && again->hash == scan->hash && std::ranges::none_of(read, has_changed) &&
      std::ranges::all_of(product.items,
                          [&](const BatchItem& item) { return will_recur(item, *scan); })) {
    cache.keep(key, {files, *files_hash, product.items});
  }
}

}  // namespace shaderlens::batch
