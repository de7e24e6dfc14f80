// Holds what a variant writes to what the unchanged shader writes, on several sets of inputs.
#pragma once

#include "analysis/outputs/differences.hpp"
#include "features/tune/changes/subject.hpp"
#include "features/tune/trials/schedule.hpp"

namespace shaderlens::tuning {

struct CheckedOutputs {
  /// These two are as in TuneCandidate.
  double error = 0;
  std::vector<OutputDiff> outputs;
  /// The sets on which it is not good enough, and why not on the first.
  std::vector<size_t> failed_sets;
  std::string objection;

  /// Takes in what a later set showed.
  void add(CheckedOutputs later);
};

struct OutputDemand {
  /// Of the tolerance, what it may use. With 0, the outputs must be identical.
  double share = 1;
  /// All if there are none.
  std::vector<size_t> sets;
  outputs::Coverage coverage = outputs::Coverage::Whole;
  /// Whether the other sets are run after one has failed.
  bool goes_on = false;
};

/// What the unchanged shader computed on its lines.
struct SeenValues {
  /// They handle floats but gave no finite one on any inputs, or the preprocessor leaves them out.
  std::set<FileLine> unrun;
  /// By line, the largest size of a value.
  std::map<FileLine, float> largest;
};

class OutputChecker {
 public:
  OutputChecker(const outputs::Rig& rig, const TunedShader& subject,
                const outputs::StagedPipeline& staged, std::optional<double> max_error);

  /// Runs the unchanged shader on all sets. Warns of what weakens the evidence. Throws Error if it
  /// cannot be run on the first. False if the search was stopped.
  bool prepare(Schedule& schedule, std::vector<Diagnostic>& notes);

  /// Throws Error if the request does not compile or cannot be run.
  [[nodiscard]] CheckedOutputs check(const Request& request, const OutputDemand& demand) const;

  /// False if the outputs are such that a wrong shader would pass too.
  [[nodiscard]] bool can_tell() const { return can_tell_; }
  /// Whether any output may change by more than the rounding of 32-bit floats.
  [[nodiscard]] bool allows_error() const;
  [[nodiscard]] double picture_tolerance() const { return max_error_.value_or(invisible_error); }
  /// Those that are most likely to show an error.
  [[nodiscard]] std::vector<size_t> harshest_sets() const;
  [[nodiscard]] size_t set_count() const { return sets_.size(); }
  [[nodiscard]] std::vector<std::string> describe_sets() const;
  /// Empty if they could not be found out.
  [[nodiscard]] const std::optional<SeenValues>& values() const { return values_; }

 private:
  struct KnownSet {
    outputs::InputSet inputs;
    std::string description;
    std::vector<Output> outputs;
    bool has_failed = false;
  };

  void add_set(outputs::InputSet inputs, std::string_view how);
  void add_large_set(bool is_bright);
  [[nodiscard]] double tolerance_for(const Output& output) const;
  void probe_lines(Schedule& schedule);

  const outputs::Rig& rig_;
  const TunedShader& subject_;
  std::optional<double> max_error_;
  std::vector<KnownSet> sets_;
  bool can_tell_ = false;
  std::optional<SeenValues> values_;
};

}  // namespace shaderlens::tuning
