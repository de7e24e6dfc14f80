// From a place in a plan to its items, through the cache.
#pragma once

#include "features/batch/cache.hpp"
#include "features/batch/headers.hpp"

namespace shaderlens::batch {

struct Product {
  std::vector<BatchItem> items;
  /// Those that they were made from, as absolute paths.
  std::set<std::string> files;
};

/// For any number of threads. The options and the plan must outlive it.
class Producer {
 public:
  Producer(const BatchOptions& options, const Plan& plan);

  /// A failure is an item. `texts` stand in for files, by their absolute paths.
  Product produce(size_t order, const std::map<std::string, std::string>& texts = {});

  void finish();

 private:
  void analyze_or_skip(const Work& work, Product& product);
  void produce_or_recall(const Work& work, Product& product);
  /// Builds their drivers first, if need be.
  std::string tools_for(const std::vector<std::string>& targets);

  const BatchOptions& options_;
  const Plan& plan_;
  Headers headers_;
  std::optional<Cache> cache_;
  std::mutex mutex_;
  std::map<std::vector<std::string>, std::string> tools_;
};

}  // namespace shaderlens::batch
