#include "features/tune/trials/trials.hpp"

#include <fmt/format.h>

#include "base/cancellation.hpp"
#include "base/text.hpp"
#include "features/profile/timing.hpp"

namespace shaderlens::tuning {
namespace {

void attempt(Trial& trial, const std::function<void()>& step) {
  try {
    if (trial.failure.empty()) {
      step();
    }
  } catch (const Error& error) {
    throw_if_cancelled();
    trial.failure = error.what();
  }
}

/// It is the same code for another card.
bool is_wave_size(const Trial& trial) {
  return trial.changes.front().kind == "wave_size";
}

}  // namespace

std::string Trial::objection() const {
  for (const std::string& reason : {failure, checked ? checked->objection : "",
                                    estimated ? estimated->objection : "", measured_objection}) {
    if (!reason.empty()) {
      return reason;
    }
  }
  return "";
}

double Trial::score() const {
  const bool needs_host = std::ranges::any_of(
      changes, [](const ProposedChange& change) { return !change.host.empty(); });
  return (estimated ? estimated->mean_ratio() : 1) * (needs_host ? tolerated_slowing : 1);
}

bool Trials::has_gpu() const {
  const DeviceFacts& facts = clock_.facts();
  return !facts.device.is_cpu && facts.has_timestamps;
}

Trial Trials::make(std::vector<ProposedChange> changes) const {
  Trial trial{std::move(changes)};
  if (std::optional<Variant> variant = make_variant(subject_, trial.changes)) {
    trial.variant = std::move(*variant);
    trial.variant.request.uses_one_core = true;
  } else {
    trial.failure = "its edits overlap";
  }
  return trial;
}

void Trials::estimate(Trial& trial) const {
  attempt(trial, [&] {
    Request request = trial.variant.request;
    request.workload.textures = described_.textures;
    trial.estimated = compare_estimates(report_, estimate_all(request), subject_.source.stage);
  });
}

void Trials::check(Trial& trial, const std::vector<size_t>& sets,
                   outputs::Coverage coverage) const {
  const auto is_knob = [](const ProposedChange& change) { return change.setting.has_value(); };
  OutputDemand demand{.share = share_of_tolerance, .sets = sets, .coverage = coverage};
  if (std::ranges::all_of(trial.changes, &ProposedChange::is_exact)) {
    demand.share = 0;
  } else if (std::ranges::all_of(trial.changes, [&](const ProposedChange& change) {
               return is_knob(change) || (!change.narrowing && change.lines.empty());
             })) {
    demand.share = 1;
  }
  const bool is_lone_knob = trial.changes.size() == 1 && is_knob(trial.changes.front());
  demand.goes_on = is_lone_knob;
  attempt(trial, [&] {
    trial.checked =
        is_wave_size(trial) ? CheckedOutputs() : checker_.check(trial.variant.request, demand);
    if (is_lone_knob && !checker_.can_tell() && trial.checked->objection.empty()) {
      trial.checked->objection = "its error is unknown, since the output is one value everywhere";
    }
  });
}

void Trials::check_on_all_cores(Trial& trial, Schedule& schedule,
                                Schedule::Clock::time_point deadline) const {
  std::vector<Trial> parts(checker_.set_count(), trial);
  if (!schedule.run(parts.size(), deadline, [&](size_t set) { check(parts[set], {set}); })) {
    return;
  }
  CheckedOutputs all;
  for (Trial& part : parts) {
    if (!part.failure.empty() || !part.checked) {
      trial.failure = part.failure;
      return;
    }
    all.add(std::move(*part.checked));
  }
  trial.checked = std::move(all);
}

void Trials::measure(Trial& trial) const {
  if (is_wave_size(trial) || !trial.estimated) {
    return;
  }
  const EstimatedChange& estimated = *trial.estimated;
  attempt(trial, [&] {
    const outputs::BuiltPipeline built(trial.variant.request);
    constexpr unsigned most_turns = 51;
    constexpr double run_limit = 10;
    RunJob job{.mode = RunMode::Measure,
               .fewest_turns = 2 * live::fewest_turns,
               .most_turns = most_turns,
               .run_limit = run_limit};
    for (const outputs::BuiltPipeline* side : {&built, &subject_.built}) {
      job.scenes.push_back(rig_.stage(*side, {side->request.workload}).scene);
    }
    // Not even the deadline kills a process while a GPU works for it.
    const CancellationScope to_the_end(nullptr);
    const RunOutcome outcome = clock_.ask(std::move(job), built.request.time_limit);
    const TimeComparison& measured =
        trial.measured.emplace(live::compare_times(outcome.times.at(0), outcome.times.at(1)));
    const std::string& device = clock_.facts().device.name;
    const auto is_device = [&](const std::string& card) {
      std::string plain = lower_case(device);
      std::erase(plain, ' ');
      return plain.find(card) != std::string::npos;
    };
    if (measured.ratio > tolerated_slowing) {
      trial.measured_objection =
          fmt::format("measured {:.0f}% slower on {}", 100 * (measured.ratio - 1), device);
    } else if (measured.verdict != Verdict::Faster && !estimated.surely_faster.empty() &&
               std::ranges::all_of(estimated.surely_faster, is_device)) {
      trial.measured_objection = "measured no faster on " + device;
    }
  });
}

}  // namespace shaderlens::tuning
