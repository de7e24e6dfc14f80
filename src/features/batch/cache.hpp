// Results by the hash of their request, one file each. A file is written whole under
// another name first, and starts with a hash of its contents, so neither another process nor a kill
// can make one wrong. Its time of change is that of its last use.
#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>

#include "shaderlens/batch.hpp"

namespace shaderlens::batch {

struct CacheEntry {
  /// Those that the compilers read and that the key does not cover, from the request's folder.
  std::vector<std::string> files;
  /// What fingerprint_files() gave for them. The items hold only while it gives the same.
  std::string files_hash;
  std::vector<BatchItem> items;
};

/// For any number of threads.
class Cache {
 public:
  /// Throws Error if the options name a folder that cannot be made.
  explicit Cache(const BatchOptions& options);

  [[nodiscard]] std::optional<CacheEntry> find(const std::string& key) const;

  /// If it cannot be written, it is only not kept.
  void keep(const std::string& key, const CacheEntry& entry);

  /// Removes the least recently used until the rest are within the bound.
  void trim();

 private:
  std::filesystem::path folder_;
  uint64_t bound_;
  /// Since the last trim.
  std::atomic<uint64_t> written_ = 0;
  std::mutex trimming_;
};

}  // namespace shaderlens::batch
