// Holds a batch against budgets and a baseline. docs/check.md describes both.
#pragma once

#include <map>

#include "shaderlens/batch.hpp"

namespace shaderlens {

struct CheckOptions {
  std::vector<Budget> budgets;
  std::optional<std::vector<BatchItem>> baseline;
  /// By metric, how many percent worse than the baseline it may be. Others are only reported.
  std::map<std::string, double> tolerances = {{"time", 5}};
  /// What the items' batch covered; the rest of the baseline is left aside. If empty, all of the
  /// baseline must be among the items.
  std::optional<BatchScope> scope;
  /// What stands in for the tolerance on time where a side was saved without estimates.
  std::map<std::string, double> tolerances_without_time = {
      {"cost", 1}, {"occupancy", 0}, {"registers", 0}, {"spills", 0}};
};

struct LineBlame {
  std::string file;
  /// 0 if the line is gone.
  unsigned line = 0;
  std::string text;
  double before = 0;
  double after = 0;
};

struct Finding {
  enum class Kind : uint8_t {
    Failing,
    OverBudget,
    Hurt,
    LoopsChanged,
    Helped,
    New,
    Missing,
    Unsupported,
    IdleBudget,
    IdleTrips,
    /// It seems no slower, but that depends on something that is not known.
    Unclear,
    /// What it writes is too far from its reference.
    OutputChanged
  };

  Kind kind = Kind::Failing;
  /// It fails the check.
  bool is_fatal = false;
  std::string shader;
  std::string target;
  std::string file;
  /// Of an error or a budget.
  unsigned line = 0;
  std::string metric;
  /// What the lines' figures count: `milliseconds`, `cycles` for 64 invocations, or `registers` at
  /// the peak.
  std::string line_unit;
  /// The baseline's figure or the budget, and today's. Times are in milliseconds.
  double before = 0;
  double after = 0;
  std::string message;
  /// Those most responsible first.
  std::vector<LineBlame> lines;
  std::string gpu;
  /// For a change from the baseline: the file whose edited lines account for it, or else all of the
  /// shader's files that are known to have changed.
  std::vector<std::string> changed_files;
  /// The figure got worse, but the time did not really change.
  bool is_harmless = false;
};

std::string_view name_of(Finding::Kind kind);

struct CheckReport {
  /// Shaders that were held against a budget or the baseline.
  size_t checked = 0;
  /// By kind.
  std::vector<Finding> findings;
  bool has_baseline = false;
  /// What a reader should know of how it was judged.
  std::vector<std::string> notes;

  /// Checking nothing is a failure too.
  [[nodiscard]] bool passes() const;
};

/// Throws Error if the baseline is of other compilers, another cost table, another workload or
/// other figures for a card.
CheckReport check(const std::vector<BatchItem>& items, const CheckOptions& options);

struct ReferenceOptions {
  /// It has a file for each shader.
  std::string folder;
  /// For OutputDiff::is_within().
  double max_error = invisible_error;
  /// Its files and seed come before those of each shader's workload.
  Workload inputs;
  /// As Request::device.
  std::string device = "lavapipe";
  /// Save each shader's outputs as its reference.
  bool updates = false;
};

/// Runs each shader of the batch that compiles, holds what it writes to its reference, and adds the
/// findings to the report. Throws Error if a reference is damaged or cannot be written.
void check_outputs(const BatchOptions& batch, const ReferenceOptions& options, CheckReport& report);

/// The findings of one kind that have one cause: an edited file, an error or a budget.
struct FindingGroup {
  Finding::Kind kind = Finding::Kind::Failing;
  bool is_fatal = false;
  bool is_harmless = false;
  std::vector<std::string> changed_files;
  /// `common.glsl changed: 40 shaders are slower, by 12% to 85%`.
  std::string message;
  /// Those most responsible first, each with its figures in the shader where it counts most.
  std::vector<LineBlame> lines;
  std::string line_unit;
  /// For each shader on each card, the worst first: its indices in the report's findings.
  std::vector<std::vector<size_t>> shaders;
};

/// By kind; within a kind, those that fail come first, and then those with the most shaders.
std::vector<FindingGroup> group_by_cause(const CheckReport& report);

/// Paths in a baseline start at its own folder, so it works from any other. All three throw Error.
std::vector<BatchItem> read_baseline(const std::string& path);

/// Keeps the items that compiled or are unsupported. It replaces no file but a baseline.
void write_baseline(const std::string& path, const std::vector<BatchItem>& items);

/// Puts the items in place of the part of the baseline that `scope` covers, and keeps the rest.
/// Gives the whole. The file need not exist.
std::vector<BatchItem> update_baseline(const std::string& path, std::vector<BatchItem> items,
                                       const BatchScope& scope);

/// Throws Error unless the file is a baseline, is empty or is not there.
void require_baseline_or_nothing(const std::string& path);

/// Results have their paths from the folder that the batch ran in. If that is not the working
/// folder, but that of the file `saved`, one above it, or one that they lead up from, this makes
/// them start at the working one.
void find_sources_of(BatchResults& results, const std::string& saved);

std::string to_text(const CheckReport& report);
std::string to_markdown(const CheckReport& report);
std::string to_sarif(const CheckReport& report);
std::string to_json(const CheckReport& report);

}  // namespace shaderlens
