// The results of one piece of work, and their JSON.
#pragma once

#include <set>

#include "features/batch/plan.hpp"
#include "model/result_json.hpp"

namespace shaderlens::batch {

/// If the work is a project, gives it that project's inputs and settings. Throws Error on failure.
void open_work(Work& work);

/// One item for each entry point and target, without the work's order, label and permutation.
/// Adds to `files_read` those of each report. `is_header` is as for find_entry_points().
std::vector<BatchItem> analyze_work(const Work& work, bool with_lines,
                                    std::set<std::string>& files_read,
                                    const std::function<bool()>& is_header);

/// The same for work that cannot start.
std::vector<BatchItem> failed_work(const Work& work, const Error& error);

/// Gives the item the files and entry points of the request.
void name_after(const Request& request, BatchItem& item);

using PathChange = std::function<std::string(const std::string&)>;

/// Changes each path that the item has, but for those within messages.
void change_paths(BatchItem& item, const PathChange& change);

Json item_json(const BatchItem& item);
Json scope_json(const BatchScope& scope);

/// Throws Json::exception if it is no item.
BatchItem item_from_json(const Json& object);

struct SavedBatch {
  Shard shard;
  /// Empty if the file does not have it.
  std::string plan_hash;
  std::optional<BatchScope> scope;
  std::vector<BatchItem> items;
};

/// Throws Error if it is not the whole JSON of a batch or baseline.
SavedBatch read_batch(const std::string& path);

}  // namespace shaderlens::batch
