#include "features/tune/search.hpp"

#include <ranges>

#include "features/tune/precision_search.hpp"

namespace shaderlens::tuning {
namespace {

bool ranks_before(const Trial& one, const Trial& other) {
  return std::pair(!one.objection().empty(), one.score()) <
         std::pair(!other.objection().empty(), other.score());
}

bool is_safe(const Trial& trial) {
  return trial.keeps_output() && trial.objection().empty();
}

bool surely_gains(const Trial& trial) {
  return (trial.estimated && !trial.estimated->surely_faster.empty()) ||
         (trial.measured && trial.measured->verdict == Verdict::Faster);
}

class ChangeSearch {
 public:
  ChangeSearch(const Trials& trials, Schedule& schedule) : trials_(trials), schedule_(schedule) {}

  void try_knobs(const std::vector<ProposedChange>& changes) {
    std::vector<Trial> tried(changes.size());
    schedule_.run(changes.size(), schedule_.after(0.7), [&](size_t index) {
      tried[index] = trials_.make({changes[index]});
      trials_.estimate(tried[index]);
      trials_.check(tried[index]);
    });
    std::ranges::copy_if(tried, std::back_inserter(singles_), [](const Trial& trial) {
      return trial.checked || !trial.failure.empty();
    });
  }

  /// Keeps the best of each slot. The estimates and the checks each take at most `share` of the
  /// time.
  void try_changes(std::vector<ProposedChange> changes, double share) {
    std::erase_if(changes, [&](const ProposedChange& change) { return !can_check(change); });
    std::vector<Trial> tried(changes.size());
    schedule_.run(changes.size(), schedule_.after(share), [&](size_t index) {
      tried[index] = trials_.make({changes[index]});
      trials_.estimate(tried[index]);
    });
    std::erase_if(tried, [](const Trial& trial) { return trial.gain() < least_gain; });
    std::ranges::stable_sort(tried, ranks_before);
    std::vector<std::vector<Trial>> slots;
    std::map<std::string, size_t> indices;
    for (Trial& trial : tried) {
      const size_t index =
          indices.try_emplace(trial.changes.front().slot, slots.size()).first->second;
      slots.resize(indices.size());
      slots[index].push_back(std::move(trial));
    }
    schedule_.run(slots.size(), schedule_.after(share), [&](size_t index) {
      // On a GPU the next best may win on the clock.
      size_t wanted = trials_.has_gpu() ? 3 : 1;
      for (Trial& trial : slots[index] | std::views::take(3)) {
        if (wanted != 0) {
          trials_.check(trial);
          wanted -= trial.keeps_output() ? 1 : 0;
        }
      }
    });
    std::ranges::copy_if(slots | std::views::join, std::back_inserter(singles_),
                         &Trial::keeps_output);
  }

  void try_precision() {
    std::ranges::move(search_precision(trials_, schedule_), std::back_inserter(singles_));
  }

  /// On a GPU, a change that was not timed is not proposed.
  void measure_new(double share) {
    const Schedule::Clock::time_point deadline = schedule_.after(share);
    for (Trial& trial : singles_) {
      if (trial.keeps_output() && trial.gain() >= least_gain && !trial.measured) {
        measure(trial, deadline);
      }
    }
  }

  Findings finish() {
    std::ranges::stable_sort(singles_, ranks_before);
    std::vector<const Trial*> usable;
    for (const Trial& trial : singles_) {
      if (is_proven(trial) && trial.gain() >= least_gain &&
          trial.changes.front().kind != "wave_size") {
        usable.push_back(&trial);
      }
    }
    std::optional<Trial> best = combine(usable);
    const auto single =
        std::ranges::find_if(usable, [](const Trial* trial) { return surely_gains(*trial); });
    if (single != usable.end() && (!best || (*single)->score() < best->score())) {
      best = **single;
    }
    return {std::move(singles_), std::move(best)};
  }

 private:
  [[nodiscard]] bool can_check(const ProposedChange& change) const {
    const std::optional<SeenValues>& values = trials_.checker().values();
    return change.lines.empty() ||
           (values && std::ranges::none_of(change.lines, [&](const FileLine& line) {
              return values->unrun.contains(line);
            }));
  }

  [[nodiscard]] bool is_proven(const Trial& trial) const {
    return is_safe(trial) && (trial.measured || !trials_.has_gpu());
  }

  void measure(Trial& trial, Schedule::Clock::time_point deadline) {
    if (trials_.has_gpu()) {
      schedule_.run(1, deadline, [&](size_t) { trials_.measure(trial); });
    }
  }

  /// Adds one change after another while the estimate improves, and then takes the last ones back
  /// until the output holds. Those without an error go first, so that they stay.
  std::optional<Trial> combine(std::vector<const Trial*> usable) {
    std::set<std::string> slots;
    std::erase_if(usable, [&](const Trial* trial) {
      return !slots.insert(trial->changes.front().slot).second;
    });
    std::ranges::stable_sort(
        usable, {}, [](const Trial* trial) { return trial->checked && trial->checked->error > 0; });
    std::vector<Trial> chain;
    const Schedule::Clock::time_point deadline = schedule_.after(0.5);
    for (const Trial* next : usable) {
      if (chain.empty()) {
        chain.push_back(*next);
        continue;
      }
      std::vector<ProposedChange> changes = chain.back().changes;
      changes.push_back(next->changes.front());
      Trial trial = trials_.make(std::move(changes));
      schedule_.run(1, deadline, [&](size_t) { trials_.estimate(trial); });
      if (trial.estimated && trial.objection().empty() &&
          trial.score() * tolerated_slowing < chain.back().score()) {
        chain.push_back(std::move(trial));
      }
    }
    for (; chain.size() > 1; chain.pop_back()) {
      Trial& trial = chain.back();
      trials_.check_on_all_cores(trial, schedule_, schedule_.after(1));
      if (is_safe(trial)) {
        measure(trial, schedule_.after(1));
      }
      if (is_proven(trial) && surely_gains(trial)) {
        return std::move(trial);
      }
    }
    return std::nullopt;
  }

  const Trials& trials_;
  Schedule& schedule_;
  std::vector<Trial> singles_;
};

}  // namespace

Findings search_changes(const Trials& trials, const Report& report,
                        const std::vector<ProposedChange>& knobs, Schedule& schedule) {
  const TunedShader& subject = trials.subject();
  ChangeSearch search(trials, schedule);
  const auto phase = [&](double start, const std::string& activity,
                         const std::function<void()>& work) {
    schedule.reach(start, activity);
    work();
    search.measure_new(0.3);
  };
  phase(0.1, "your knobs", [&] { search.try_knobs(knobs); });
  phase(0.15, "cheaper forms, workgroups and waves", [&] {
    std::vector<ProposedChange> changes;
    for (const auto& some :
         {gather_fetches(subject), approximate_functions(subject), multiply_powers(subject),
          pad_shared_arrays(subject), resize_workgroups(subject), resize_waves(subject, report)}) {
      std::ranges::copy(some, std::back_inserter(changes));
    }
    search.try_changes(std::move(changes), 0.3);
  });
  phase(0.3, "16-bit types", [&] { search.try_precision(); });
  phase(0.65, "hints on loops and branches",
        [&] { search.try_changes(hint_control_flow(subject), 0.4); });
  schedule.reach(0.9, "the best together");
  return search.finish();
}

}  // namespace shaderlens::tuning
