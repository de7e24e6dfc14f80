// What a batch is to compile. Permutations are numbered, not listed, so a plan stays small.
#pragma once

#include <filesystem>

#include "features/batch/matrix.hpp"
#include "features/batch/patterns.hpp"
#include "shaderlens/batch.hpp"
#include "shaderlens/capture.hpp"

namespace shaderlens::batch {

/// Pipelines that share their settings.
struct Group {
  std::string label;
  Request request;
  std::vector<Axis> matrix;
  /// Each is a project, or a file that takes the place of the one input's. If there are none, the
  /// request is one whole pipeline.
  std::vector<std::string> paths;
  /// If set, the group is these of its pipelines instead.
  std::shared_ptr<const Capture> capture;
  std::vector<Index> pipelines;
};

/// One permutation of a pipeline, a project, or a file with all its entry points.
struct Work {
  size_t order = 0;
  std::string label;
  std::string permutation;
  std::vector<Choice> choices;
  Request request;
  bool finds_entry_points = false;
  /// If set, the work is this pipeline of it.
  std::shared_ptr<const Capture> capture;
  Index pipeline = 0;
};

class Plan {
 public:
  /// Throws Error if a manifest is bad, or the batch is empty or past a limit.
  explicit Plan(const BatchOptions& options);

  [[nodiscard]] size_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  [[nodiscard]] Work work(size_t order) const;
  /// All that are named, perhaps many times. Projects may have others.
  [[nodiscard]] std::vector<std::string> targets() const;
  [[nodiscard]] const std::vector<BatchSource>& sources() const { return sources_; }
  /// Of the files' names and their options. It is the same in any checkout.
  [[nodiscard]] std::string hash() const;

 private:
  void add(Group group);
  void add_manifest(const BatchOptions& options, BatchSource& source);

  std::vector<BatchSource> sources_;
  std::vector<Group> groups_;
  /// For each group, the order that follows its last.
  std::vector<size_t> ends_;
};

/// The permutations of each of its paths or pipelines are numbered in a row.
Work work_at(const Group& group, size_t number);

struct ManifestContents {
  std::vector<Group> groups;
  /// What it sets for all of them, resolved.
  Settings shared;
};

/// `options` gives the settings that come first, and the patterns of files to leave out.
ManifestContents read_manifest(const std::string& path, const BatchOptions& options);

/// Its pipelines, those that took the most time first.
Group group_of_capture(const std::string& path, const Request& request);

/// Gives the work its pipeline's stages and settings. Throws Error if the capture lacks them.
void open_captured_work(Work& work);

/// By its start alone, since a tree may have many large JSON files.
bool holds_shadertoy_export(const std::filesystem::path& path);

/// By its name, and where that leaves a doubt by its text.
bool is_shader_file(const std::filesystem::path& path);

/// The shaders and projects in a folder and below, in order; or the path itself if it is no folder.
std::vector<std::string> find_shaders(const std::filesystem::path& path, const Exclusion& excluded);

/// The same for the files that fit a pattern, which starts at `folder`.
std::vector<std::string> find_matching(const std::filesystem::path& folder,
                                       const std::string& pattern, const Exclusion& excluded);

}  // namespace shaderlens::batch
