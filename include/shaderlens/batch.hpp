// Many shaders at once. docs/batch.md describes manifests and the output.
#pragma once

#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shaderlens/result.hpp"

namespace shaderlens {

struct LineSummary {
  std::string file;
  unsigned line = 0;
  std::string text;
  /// Its own, for 64 invocations.
  double cost = 0;
  /// How many of the values at the peak pressure it made.
  unsigned registers = 0;
  /// Its share of the estimate.
  double microseconds = 0;
};

struct LoopSummary {
  /// Of the branch that ends it; empty and 0 if that has no line.
  std::string file;
  unsigned line = 0;
  /// 1 for an outermost loop.
  unsigned depth = 0;
  unsigned trips = 0;
  TripBasis basis = TripBasis::Assumed;
};

/// Of a primary executable. Registers are those of the main file.
struct ShaderSummary {
  std::string name;
  std::string stage;
  std::string file;
  std::string entry;
  std::string code_hash;
  unsigned wave_size = 0;
  unsigned instructions = 0;
  unsigned code_bytes = 0;
  unsigned registers = 0;
  unsigned peak_live = 0;
  /// Instructions that spill or reload a register, and others that use scratch memory.
  unsigned spills = 0;
  unsigned scratch = 0;
  unsigned waves = 0;
  unsigned max_waves = 0;
  std::string limiter;
  double cost = 0;
  double cost_per_64_invocations = 0;
  std::string bound;
  /// Each loop's depth and what is known of its trips, in words.
  std::vector<std::string> loops;
  /// Only if the batch was asked for lines.
  std::vector<LineSummary> lines;
  /// Only with the ten dearest lines, unless the batch was asked for lines. Empty in what version
  /// 0.1 saved.
  std::optional<Estimate> estimate;
  /// The same loops as data.
  std::vector<LoopSummary> loop_details;
  /// The part of the estimate that any draw or dispatch takes on the card.
  double fixed_microseconds = 0;
};

enum class ItemStatus : uint8_t { Ok, Failed, Unsupported, Skipped };

std::string_view name_of(ItemStatus status);

/// How a shader came into a baseline, which tells whether a later run should have had it.
struct ItemOrigin {
  /// Empty if its file or folder was given.
  std::string manifest;
  /// Its target was one that `-t` named.
  bool has_named_target = false;
};

/// A file that an item was compiled from.
struct SourceHash {
  std::string file;
  /// Comments, spacing and the encoding do not count.
  std::string hash;
};

/// A setting of a loop's trips.
struct TripUse {
  std::string file;
  unsigned line = 0;
  /// A loop of the item ends there.
  bool is_used = false;
};

/// One permutation of one pipeline, on one card.
struct BatchItem {
  /// Its stages' files; at least one.
  std::vector<std::string> files;
  /// What its manifest calls it, if anything.
  std::string label;
  std::string entry;
  /// The defines and constants that it has from a matrix: `FOG SHADOWS=2`.
  std::string permutation;
  std::string target;
  /// Its place in the whole batch, which the items of one file and permutation share.
  size_t order = 0;
  ItemStatus status = ItemStatus::Ok;
  /// Its errors and warnings.
  std::vector<Diagnostic> diagnostics;
  std::string frontend;
  std::string backend;
  /// A hash of the cost model and table.
  std::string costs;
  bool is_cached = false;
  std::vector<ShaderSummary> shaders;
  /// For a pipeline of a recording: the time of all its events there, in nanoseconds.
  std::optional<double> time;
  /// Only in a baseline, and not in those of version 0.1.
  std::optional<ItemOrigin> origin;
  /// The card. Empty in what version 0.1 saved.
  std::string gpu;
  /// A hash of the card's figures and of the version that made the estimates.
  std::string model;
  /// What was said of the workload, as options: `--resolution 1920x1080`.
  std::string workload;
  /// Only if the batch was asked for lines.
  std::vector<SourceHash> sources;
  std::vector<TripUse> trips;
  /// As in Report.
  std::vector<Setting> constants;
  /// For the name of each value and texture of the workload, whether its shaders read one.
  std::map<std::string, bool> inputs_read;
  /// As in TargetResult. Empty in what earlier versions saved.
  std::string route;

  /// Its label or files, entry point and permutation.
  [[nodiscard]] std::string name() const;
  /// Its first error, with the place.
  [[nodiscard]] std::string message() const;
  /// Its card, or its target if that is not known.
  [[nodiscard]] const std::string& gpu_or_target() const { return gpu.empty() ? target : gpu; }
};

/// A workload is for all of a batch, so a name in it is a mistake only if no item reads it.
class UnreadInputs {
 public:
  void add(const BatchItem& item);
  /// A sentence for each such name.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  std::map<std::string, bool> is_read_;
};

struct Shard {
  /// From 1.
  unsigned index = 1;
  unsigned count = 1;
};

struct BatchOptions {
  /// Shader files, folders, projects, manifests and captures.
  std::vector<std::string> paths;
  /// Patterns of files to leave out: `third_party`, `*.spv`.
  std::vector<std::string> excluded;
  /// It may have one input, without a path, for the entry point and profile of all files. It adds
  /// to what manifests and projects say, and its targets, unless there are none, replace theirs.
  Request request = {.targets = {}};
  /// 0 for one for each core.
  unsigned workers = 0;
  Shard shard;
  bool with_lines = false;
  bool uses_cache = true;
  /// The user's cache folder if empty.
  std::string cache_folder;
  uint64_t cache_bytes = uint64_t{512} << 20;
};

/// Limits by metric: `time`, `registers`, `peak_live`, `occupancy`, `cost`, `spills` or
/// `instructions`. That on time is in milliseconds, that on occupancy is the fewest waves allowed,
/// and that on cost is for one wave.
struct Budget {
  /// A pattern for an item's label, or for its file's path from the folder of `file`.
  std::string match = "*";
  /// Any, if empty.
  std::string target;
  std::string stage;
  std::map<std::string, double> limits;
  /// Where it is written, if anywhere.
  std::string file;
  unsigned line = 0;
  /// If set, the limit on time is for this card of the target alone.
  std::string gpu;
};

/// The names of the metrics.
std::vector<std::string> check_metrics();

/// Those of a manifest, or of a file that has only budgets. Throws Error if it is bad.
std::vector<Budget> read_budgets(const std::string& path);

/// One of the paths of a batch.
struct BatchSource {
  enum class Kind : uint8_t { File, Folder, Manifest };

  std::string path;
  Kind kind = Kind::File;
  /// A manifest's items have the orders from `begin` up to `end`.
  size_t begin = 0;
  size_t end = 0;
  /// Those that a manifest names.
  std::vector<std::string> targets;
};

/// What a batch was asked to cover. A check needs it to tell a shader that is gone from one that
/// was not asked for.
struct BatchScope {
  std::vector<BatchSource> sources;
  std::vector<std::string> excluded;
  /// Those that the options name, if any; and likewise the entry point.
  std::vector<std::string> targets;
  std::string entry;
  /// Those of its manifests.
  std::vector<Budget> budgets;
  /// Only for a shard: a hash of the whole batch's list of files and their options.
  std::string plan_hash;
};

/// Throws Error if a manifest is bad.
BatchScope scope_of(const BatchOptions& options);

/// Gives the items in order as they are done, and keeps none. `progress` gets how many files and
/// permutations are done, and of how many. Both are called on the calling thread. Throws Error if a
/// path or manifest is bad, or a driver cannot be built; a shader's failure is only its item's.
void run_batch(const BatchOptions& options, const std::function<void(const BatchItem&)>& take,
               const std::function<void(size_t done, size_t total)>& progress = {});

enum class Ranking : uint8_t { ByTime, ByCost };

/// Sorts each card's items, the slowest or costliest first. The time is the one that a recording
/// measured, or else the sum of the stages' estimates; items that have neither go by cost. That is
/// for 64 invocations of each stage.
void rank_items(std::vector<BatchItem>& items, Ranking ranking);

enum class BatchFormat : uint8_t { AsText, AsJson, AsCsv, AsHtml, AsMarkdown };

/// Writes items as they come.
class BatchWriter {
 public:
  /// `stream` must outlive it. JSON keeps the scope, for a later check.
  static std::unique_ptr<BatchWriter> create(BatchFormat format, Shard shard, std::ostream& stream,
                                             const std::optional<BatchScope>& scope = {});

  BatchWriter() = default;
  BatchWriter(const BatchWriter&) = delete;
  BatchWriter& operator=(const BatchWriter&) = delete;
  virtual ~BatchWriter() = default;

  virtual void add(const BatchItem& item) = 0;
  virtual void finish() = 0;
};

enum class DocumentKind : uint8_t {
  /// Such as a shader, or a file that is not there.
  Other,
  /// A JSON object that is none of ours.
  OtherJson,
  Project,
  Manifest,
  Budgets,
  BatchResults,
  Baseline,
  /// What `analyze --format json` saves.
  Result,
  Profile,
  Capture,
};

/// By the fields at the top of its JSON or TOML, or by a capture's first bytes. JSON that is cut
/// short goes by what it has. Throws Error if the file is there but cannot be read.
DocumentKind kind_of_document(const std::string& path);
DocumentKind kind_of_json(const std::string& text);

/// Whether a batch reads it as a manifest: it is one, or has the name of one and is no project's.
bool is_manifest(const std::string& path);

/// Whether the file is the JSON of a batch, or a baseline.
bool is_batch_result(const std::string& path);

struct BatchResults {
  /// If the files do not have it, it is the folder that holds the items.
  BatchScope scope;
  std::vector<BatchItem> items;
};

/// A batch, with its items in order, from the JSON of all its shards. Throws Error if one is
/// missing, is given twice, or was made by other compilers or with other files, options or budgets.
BatchResults read_batch_results(const std::vector<std::string>& paths);

/// Only the items of that.
std::vector<BatchItem> merge_batches(const std::vector<std::string>& paths);

}  // namespace shaderlens
