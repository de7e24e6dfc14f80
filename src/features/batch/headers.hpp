// Which files of a batch are headers, and so need not compile alone.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "features/batch/plan.hpp"

namespace shaderlens::batch {

/// For any number of threads.
class Headers {
 public:
  /// `plan` must outlive it.
  explicit Headers(const Plan& plan) : plan_(plan) {}

  /// Whether the work's file is named as a header, has an include guard and nothing of an entry
  /// point, or is read by a shader of the whole batch, in any shard.
  bool contains(const Work& work);

  /// Whether it is HLSL that a shader of Unity's includes, or that includes Unity's own files. Such
  /// a file often has a pass's entry points, and compiles only within that pass.
  bool is_part_for_unity(const Work& work);

 private:
  const Plan& plan_;
  std::once_flag scanned_;
  /// Canonical paths.
  /// For each, whether a shader of Unity's is among those that include it.
  std::map<std::filesystem::path, bool> included_;
};

bool is_named_as_header(const std::filesystem::path& path);

/// Sorted, with the files of projects too, up to a limit on the entries that it looks at. Hidden
/// files and links to folders are passed over. Throws Error if the work is cancelled.
std::vector<std::string> list_shaders_and_headers(const std::set<std::filesystem::path>& folders);

}  // namespace shaderlens::batch
