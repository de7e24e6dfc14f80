// Puts changes through the estimate, the comparison of outputs and a GPU's clock.
#pragma once

#include "features/tune/changes/change.hpp"
#include "features/tune/trials/checker.hpp"
#include "features/tune/trials/estimates.hpp"

namespace shaderlens::tuning {

/// A change that saves less than this share of the time on every card is not kept.
constexpr double least_gain = 0.04;

/// Of the tolerance, what a change that the search made up may use. The rest is for inputs that it
/// has not seen.
constexpr double share_of_tolerance = 0.85;

/// Changes that are made together, with what is known of them so far.
struct Trial {
  std::vector<ProposedChange> changes;
  Variant variant;
  /// Why it does not compile or run.
  std::string failure;
  std::optional<EstimatedChange> estimated;
  std::optional<CheckedOutputs> checked;
  std::optional<TimeComparison> measured;
  /// What the clock has against it.
  std::string measured_objection;

  /// As in TuneCandidate, as far as it has been tried.
  [[nodiscard]] std::string objection() const;
  [[nodiscard]] bool keeps_output() const { return checked && checked->failed_sets.empty(); }
  [[nodiscard]] double gain() const { return estimated ? estimated->best_gain() : 0; }
  /// Lower is better. Work for the application counts against it a little.
  [[nodiscard]] double score() const;
};

/// Each step leaves a trial as it is if it has failed, and throws Error only if it is cancelled.
class Trials {
 public:
  /// `described` has the textures that the estimates are for. `clock` times, if it is a GPU.
  Trials(const outputs::Rig& rig, const live::Connection& clock, const TunedShader& subject,
         const OutputChecker& checker, const Report& report, const Workload& described)
      : rig_(rig),
        clock_(clock),
        subject_(subject),
        checker_(checker),
        report_(report),
        described_(described) {}

  [[nodiscard]] const TunedShader& subject() const { return subject_; }
  [[nodiscard]] const OutputChecker& checker() const { return checker_; }
  [[nodiscard]] bool has_gpu() const;

  [[nodiscard]] Trial make(std::vector<ProposedChange> changes) const;
  void estimate(Trial& trial) const;
  /// On these sets, or else on all.
  void check(Trial& trial, const std::vector<size_t>& sets = {},
             outputs::Coverage coverage = outputs::Coverage::Whole) const;
  /// On all sets side by side. It stays unchecked if that is not done in time.
  void check_on_all_cores(Trial& trial, Schedule& schedule,
                          Schedule::Clock::time_point deadline) const;
  /// In turns with the unchanged shader. Nothing else should use the GPU meanwhile.
  void measure(Trial& trial) const;

 private:
  const outputs::Rig& rig_;
  const live::Connection& clock_;
  const TunedShader& subject_;
  const OutputChecker& checker_;
  const Report& report_;
  const Workload& described_;
};

}  // namespace shaderlens::tuning
