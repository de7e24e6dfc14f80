#include "features/batch/cache.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/tools.hpp"
#include "engine/fingerprint.hpp"
#include "features/batch/items.hpp"

namespace shaderlens::batch {
namespace {

namespace fs = std::filesystem;

constexpr size_t hash_length = 32;
constexpr std::string_view entry_ending = ".result";

uint64_t on_disk(uint64_t bytes) {
  constexpr uint64_t block = 4096;
  return ((bytes / block) + 1) * block;
}

}  // namespace

Cache::Cache(const BatchOptions& options)
    : folder_(options.cache_folder.empty() ? cache_folder() / "results"
                                           : fs::path(options.cache_folder)),
      bound_(options.cache_bytes) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error && !options.cache_folder.empty()) {
    throw Error(Status::WrongUsage, "cannot make the cache folder: " + error.message(), folder_);
  }
}

std::optional<CacheEntry> Cache::find(const std::string& key) const {
  const fs::path path = folder_ / (key + std::string(entry_ending));
  std::error_code error;
  if (!fs::exists(path, error)) {
    return std::nullopt;
  }
  try {
    const std::string bytes = read_file(path);
    const std::string_view json =
        std::string_view(bytes).substr(std::min(hash_length, bytes.size()));
    if (!bytes.starts_with(hash_of(key + std::string(json)))) {
      return std::nullopt;
    }
    fs::last_write_time(path, fs::file_time_type::clock::now(), error);
    const Json object = Json::parse(json);
    CacheEntry entry{object.at("files"), object.at("files_hash")};
    for (const Json& item : object.at("items")) {
      entry.items.emplace_back(item_from_json(item)).is_cached = true;
    }
    return entry;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void Cache::keep(const std::string& key, const CacheEntry& entry) {
  const std::string json = compact_json({{"files", entry.files},
                                         {"files_hash", entry.files_hash},
                                         {"items", array_of(entry.items, item_json)}});
  try {
    replace_file(folder_ / (key + std::string(entry_ending)), hash_of(key + json) + json);
  } catch (const std::runtime_error&) {
    return;
  }
  written_ += on_disk(json.size() + hash_length);
  if (written_ > bound_ / 8) {
    trim();
  }
}

void Cache::trim() {
  const std::scoped_lock lock(trimming_);
  if (written_.exchange(0) == 0) {
    return;
  }
  std::vector<std::tuple<fs::file_time_type, uint64_t, std::string>> entries;
  uint64_t total = 0;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    // The folder may hold other things. What a kill left half written goes too, in its turn.
    const std::string name = entry.path().filename();
    const uint64_t bytes = on_disk(entry.file_size(error));
    if (!error && name.find(entry_ending) == hash_length &&
        name.find_first_not_of("0123456789abcdef") == hash_length) {
      entries.emplace_back(entry.last_write_time(error), bytes, name);
      total += bytes;
    }
  }
  std::ranges::sort(entries);
  for (auto entry = entries.begin(); entry != entries.end() && total > bound_; ++entry) {
    total -= std::get<1>(*entry);
    fs::remove(folder_ / std::get<2>(*entry), error);
  }
}

}  // namespace shaderlens::batch
