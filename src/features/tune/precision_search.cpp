// A set that fails is halved, and the dearest sets are tried first. Errors add up, so each is tried
// together with all that have passed.
#include "features/tune/precision_search.hpp"

#include <numeric>
#include <ranges>

#include "features/tune/changes/precision.hpp"

namespace shaderlens::tuning {
namespace {

using Declarations = std::vector<Narrowable>;

constexpr unsigned most_tries = 48;
constexpr size_t most_groups_weighed = 6;
/// A set with less of the time than this is not worth a run.
constexpr double least_weight = 0.01;
/// Above it, 16 bits have steps of a quarter or more.
constexpr float largest_calm_value = 256;

double weight_of(const Declarations& all) {
  return std::transform_reduce(all.begin(), all.end(), 0.0, std::plus(),
                               std::mem_fn(&Narrowable::weight));
}

Declarations joined(Declarations one, const Declarations& other) {
  std::ranges::copy(other, std::back_inserter(one));
  return one;
}

/// Removes those for which `holds` does, and gives them.
Declarations take_those(Declarations& all, const std::function<bool(const Narrowable&)>& holds) {
  Declarations taken;
  std::ranges::copy_if(all, std::back_inserter(taken), holds);
  std::erase_if(all, holds);
  return taken;
}

class PrecisionSearch {
 public:
  PrecisionSearch(const Trials& trials, Schedule& schedule, HalfSpelling spelling,
                  const SeenValues& values)
      : trials_(trials),
        schedule_(schedule),
        spelling_(spelling),
        values_(values),
        sets_(trials.checker().harshest_sets()) {
    NarrowableFloats found = find_narrowable(trials.subject(), spelling);
    all_ = std::move(found.declarations);
    unbounded_ = std::move(found.unbounded);
    const auto is_unrun = [&](const FileLine& line) { return values.unrun.contains(line); };
    std::erase_if(all_, [&](const Narrowable& each) {
      return std::ranges::any_of(each.lines, is_unrun) ||
             std::ranges::any_of(each.calling_lines, is_unrun);
    });
    std::ranges::stable_sort(all_, {}, &Narrowable::group);
  }

  /// Whether narrowing all of them would gain, whatever the error.
  [[nodiscard]] bool is_promising() const {
    if (all_.empty()) {
      return false;
    }
    Trial trial = trial_of(all_);
    trials_.estimate(trial);
    return !trial.failure.empty() || trial.gain() >= 1.5 * least_gain;
  }

  /// It takes about `share` of the time that is left. `known` are the keys that passed in another
  /// spelling, and become those that pass in this one.
  std::optional<Trial> run(double share, std::optional<std::set<std::string>>& known) {
    Declarations rest = all_;
    std::vector<Declarations> open;
    if (known) {
      open = {take_those(rest, [&](const Narrowable& each) { return known->contains(each.key); })};
    } else {
      open = {take_those(rest, [&](const Narrowable& each) { return is_calm(each); }), rest};
    }
    for (unsigned round = 0; round < 3; ++round) {
      Declarations chosen = grow(std::move(open), schedule_.after(0.75 * share));
      known.emplace();
      std::ranges::transform(chosen, std::inserter(*known, known->end()), &Narrowable::key);
      std::optional<Trial> trial = chosen.empty() ? std::nullopt : prune(chosen, share / 3);
      if (!trial || trial->gain() < least_gain) {
        break;
      }
      trials_.check_on_all_cores(*trial, schedule_, schedule_.after(share));
      if (!trial->checked || trial->keeps_output()) {
        return trial->checked ? trial : std::nullopt;
      }
      for (const size_t failed : trial->checked->failed_sets) {
        if (std::ranges::count(sets_, failed) == 0) {
          sets_.push_back(failed);
        } else {
          coverage_ = outputs::Coverage::Whole;
        }
      }
      open = halves_of(chosen);
    }
    return std::nullopt;
  }

  /// With all of them narrow, if that gains but spoils the output. It tells the user what was lost,
  /// and on which inputs.
  [[nodiscard]] std::optional<Trial> refused_whole(double share) const {
    Trial trial;
    const bool is_in_time = schedule_.run(1, schedule_.after(share), [&](size_t) {
      trial = trial_of(all_);
      trials_.estimate(trial);
      trials_.check(trial, sets_, coverage_);
    });
    return is_in_time && trial.checked && !trial.keeps_output() ? std::optional(trial)
                                                                : std::nullopt;
  }

 private:
  [[nodiscard]] Trial trial_of(const Declarations& chosen) const {
    ProposedChange change = narrowed(trials_.subject(), spelling_, {chosen, unbounded_});
    Trial trial = trials_.make({change});
    if (change.narrowing && trials_.subject().is_glsl && spelling_ == HalfSpelling::Native &&
        !compiles(trial.variant.request)) {
      change.narrowing->keeps_overloads = true;
      return trials_.make({change});
    }
    return trial;
  }

  [[nodiscard]] bool is_calm(const Narrowable& each) const {
    return std::ranges::none_of(each.setting_lines, [&](const FileLine& line) {
      return values_.largest.contains(line) && values_.largest.at(line) > largest_calm_value;
    });
  }

  static std::vector<Declarations> halves_of(const Declarations& all) {
    const auto middle = all.begin() + (std::ssize(all) / 2);
    return all.size() < 2 ? std::vector<Declarations>()
                          : std::vector<Declarations>{{all.begin(), middle}, {middle, all.end()}};
  }

  /// Two are tried at a time, whatever the cores, so that the result does not depend on those.
  Declarations grow(std::vector<Declarations> open, Schedule::Clock::time_point deadline) {
    Declarations chosen;
    double error = 0;
    for (unsigned tries = 0; tries < most_tries;) {
      std::erase_if(open, [](const Declarations& each) { return weight_of(each) < least_weight; });
      std::ranges::stable_sort(open, {}, weight_of);
      std::vector<Declarations> next;
      for (; next.size() < 2 && !open.empty(); open.pop_back()) {
        next.push_back(std::move(open.back()));
      }
      std::vector<Trial> tried(next.size());
      const bool is_in_time = schedule_.run(next.size(), deadline, [&](size_t index) {
        tried[index] = trial_of(joined(chosen, next[index]));
        trials_.check(tried[index], sets_, coverage_);
      });
      if (next.empty() || !is_in_time) {
        break;
      }
      tries += static_cast<unsigned>(next.size());
      const double former_error = error;
      for (size_t index = 0; index < next.size(); ++index) {
        const std::optional<CheckedOutputs>& checked = tried[index].checked;
        if (!checked || !checked->failed_sets.empty()) {
          std::ranges::move(halves_of(next[index]), std::back_inserter(open));
        } else if (index == 1 && tried[0].keeps_output() &&
                   error + checked->error - former_error > safe_sum()) {
          open.push_back(next[index]);
        } else {
          chosen = joined(std::move(chosen), next[index]);
          error += checked->error - former_error;
        }
      }
    }
    return chosen;
  }

  /// Two sets that pass apart are taken together untried, if their errors add up to no more.
  [[nodiscard]] double safe_sum() const { return trials_.checker().picture_tolerance() / 2; }

  /// Drops the groups that do not pay for their conversions. Gives the rest, estimated.
  std::optional<Trial> prune(Declarations& chosen, double share) {
    std::map<size_t, double> weights;
    for (const Narrowable& each : chosen) {
      weights[each.group] += each.weight;
    }
    std::vector<size_t> groups;
    std::ranges::copy(weights | std::views::keys, std::back_inserter(groups));
    std::ranges::stable_sort(groups, std::greater(), [&](size_t group) { return weights[group]; });
    groups.resize(groups.size() == 1 ? 0 : std::min(groups.size(), most_groups_weighed));
    const auto without = [&](const std::set<size_t>& dropped) {
      Declarations rest = chosen;
      std::erase_if(rest, [&](const Narrowable& each) { return dropped.contains(each.group); });
      return rest;
    };
    std::vector<Trial> tried(groups.size() + 1);
    schedule_.run(tried.size(), schedule_.after(share), [&](size_t index) {
      tried[index] = trial_of(index == 0 ? chosen : without({groups[index - 1]}));
      trials_.estimate(tried[index]);
    });
    const auto rank = [](const Trial& trial) {
      return std::pair(!trial.estimated || !trial.objection().empty(), trial.score());
    };
    const auto is_as_good = [&](const Trial& trial) {
      constexpr double slack = 1.003;
      return trial.estimated &&
             rank(trial) <= std::pair(rank(tried[0]).first, tried[0].score() * slack);
    };
    std::set<size_t> idle;
    for (size_t index = 0; index < groups.size(); ++index) {
      if (is_as_good(tried[index + 1])) {
        idle.insert(groups[index]);
      }
    }
    if (Declarations rest = without(idle); !idle.empty() && !rest.empty()) {
      Trial lean = trial_of(rest);
      schedule_.run(1, schedule_.after(share), [&](size_t) { trials_.estimate(lean); });
      if (is_as_good(lean)) {
        chosen = std::move(rest);
        return lean;
      }
    }
    return tried[0].estimated ? std::optional(tried[0]) : std::nullopt;
  }

  const Trials& trials_;
  Schedule& schedule_;
  HalfSpelling spelling_;
  const SeenValues& values_;
  Declarations all_;
  std::set<std::string> unbounded_;
  /// The sets of inputs that guide it.
  std::vector<size_t> sets_;
  outputs::Coverage coverage_ = outputs::Coverage::Bands;
};

}  // namespace

std::vector<Trial> search_precision(const Trials& trials, Schedule& schedule) {
  const std::optional<SeenValues>& values = trials.checker().values();
  if (!values || !trials.checker().allows_error()) {
    return {};
  }
  const std::vector<HalfSpelling> spellings = spellings_for(trials.subject());
  std::vector<std::optional<PrecisionSearch>> searches(spellings.size());
  schedule.run(spellings.size(), schedule.after(0.3), [&](size_t index) {
    if (PrecisionSearch search(trials, schedule, spellings[index], *values);
        search.is_promising()) {
      searches[index].emplace(std::move(search));
    }
  });
  std::vector<Trial> found;
  std::optional<std::set<std::string>> known;
  // The 16-bit types narrow more of the arithmetic, so what passes with them passes with a hint
  // too.
  for (std::optional<PrecisionSearch>& search : searches | std::views::reverse) {
    if (std::optional<Trial> trial =
            search ? search->run(known ? 0.5 : 0.7, known) : std::nullopt) {
      found.push_back(std::move(*trial));
    }
  }
  for (const std::optional<PrecisionSearch>& search : searches | std::views::reverse) {
    if (std::optional<Trial> trial =
            search && found.empty() ? search->refused_whole(0.2) : std::nullopt) {
      found.push_back(std::move(*trial));
    }
  }
  return found;
}

}  // namespace shaderlens::tuning
