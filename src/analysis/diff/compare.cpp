// Pairs the targets and executables of two results, and compares each pair.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/diff/snapshot.hpp"
#include "shaderlens/cost.hpp"

namespace shaderlens {
namespace {

/// A figure that one side lacks is 0 there.
std::vector<Change<double>> pair_figures(const Figures& before, const Figures& after,
                                         std::pair<double, double> scales = {1, 1}) {
  std::vector<Change<double>> changes;
  for (const auto& [name, value] : before) {
    changes.push_back({name, value * scales.first});
  }
  auto next = changes.begin();
  for (const auto& [name, value] : after) {
    auto own = std::ranges::find(changes, name, &Change<double>::name);
    own = own == changes.end() ? changes.insert(next, {name}) : own;
    own->after = value * scales.second;
    next = own + 1;
  }
  return changes;
}

/// Twice the waves of half the size hide no more latency, so those compare by their lanes.
void compare_occupancy(const SavedShader& before, const SavedShader& after, ShaderDiff& diff) {
  const auto add = [&](const char* name, const auto& figure_of) {
    diff.figures.push_back(
        {name, static_cast<double>(figure_of(before)), static_cast<double>(figure_of(after))});
  };
  const auto waves = [](const SavedShader& shader) { return shader.waves; };
  if (before.wave_size == after.wave_size) {
    add("occupancy", waves);
  } else {
    diff.occupancy_unit = "lanes";
    add("occupancy", [](const SavedShader& shader) { return shader.waves * shader.wave_size; });
    add("waves", waves);
  }
  add("wave size", [](const SavedShader& shader) { return shader.wave_size; });
}

ShaderDiff compare_shaders(const SavedShader& before, const SavedShader& after,
                           const Change<std::string>& target) {
  const bool same_size = before.wave_size == after.wave_size;
  const auto scale = [&](const SavedShader& shader) {
    return same_size ? 1
                     : static_cast<double>(comparable_invocations) / std::max(shader.wave_size, 1U);
  };
  const std::pair scales(scale(before), scale(after));
  ShaderDiff diff{.target = target,
                  .title = after.name,
                  .cost_unit = same_size ? "cycles a wave" : "cycles for 64 invocations",
                  .same_code = before.code_hash == after.code_hash,
                  .figures = pair_figures(before.costs, after.costs, scales),
                  .verdicts = {{"bound", before.bound, after.bound},
                               {"limiter", before.limiter, after.limiter}},
                  .statistics = pair_figures(before.statistics, after.statistics),
                  .lines = compare_lines(before, after, scales),
                  .instructions = compare_code(before, after, target.after)};
  std::ranges::copy(pair_figures(before.figures, after.figures), std::back_inserter(diff.figures));
  compare_occupancy(before, after, diff);
  std::erase_if(diff.statistics,
                [](const Change<double>& change) { return change.before == change.after; });
  return diff;
}

void warn(Diff& diff, const std::string& message) {
  const Diagnostic warning{Severity::Warning, message};
  if (std::ranges::count(diff.diagnostics, warning) == 0) {
    diff.diagnostics.push_back(warning);
  }
}

/// The primary executables of a stage are counterparts even if their widths differ.
const SavedShader* counterpart(const SavedShader& shader, const SavedTarget& other) {
  const auto found = std::ranges::find_if(other.shaders, [&](const SavedShader& each) {
    return each.stage == shader.stage && each.is_primary == shader.is_primary &&
           (shader.is_primary || each.name == shader.name);
  });
  return found == other.shaders.end() ? nullptr : &*found;
}

void compare_targets(const SavedTarget& before, const SavedTarget& after, Diff& diff) {
  const auto or_default = [](const std::string& text) {
    return text.empty() ? "the defaults" : text;
  };
  const auto weights = [](const SavedTarget& target) {
    return target.has_counts ? "measured counts" : "assumed ones";
  };
  for (const Change<std::string>& change :
       {Change<std::string>{"targets", before.target, after.target},
        {"front-end compilers", before.frontend, after.frontend},
        {"drivers", before.backend, after.backend},
        {"weights of the blocks", weights(before), weights(after)},
        {"cost tables", or_default(before.costs), or_default(after.costs)}}) {
    if (change.before != change.after) {
      warn(diff, fmt::format("the {} differ ({} against {}), so not every change is the shader's",
                             change.name, change.before, change.after));
    }
  }
  for (const SavedShader& shader : before.shaders) {
    if (counterpart(shader, after) == nullptr) {
      warn(diff, fmt::format("{}: only the old side has a {}", before.target, shader.name));
    }
  }
  for (const SavedShader& shader : after.shaders) {
    if (const SavedShader* old = counterpart(shader, before)) {
      diff.shaders.push_back(
          compare_shaders(*old, shader, {"target", before.target, after.target}));
    } else {
      warn(diff, fmt::format("{}: only the new side has a {}", after.target, shader.name));
    }
  }
}

}  // namespace

Diff compare(const SavedResult& before, const SavedResult& after) {
  const std::vector<SavedTarget> old_targets = read_snapshot(before);
  const std::vector<SavedTarget> new_targets = read_snapshot(after);
  const auto find = [](const std::vector<SavedTarget>& targets, const SavedTarget& wanted) {
    return std::ranges::find(targets, wanted.target, &SavedTarget::target);
  };
  Diff diff;
  if (std::ranges::none_of(new_targets, [&](const SavedTarget& each) {
        return find(old_targets, each) != old_targets.end();
      })) {
    compare_targets(old_targets.front(), new_targets.front(), diff);
  } else {
    for (const SavedTarget& target : new_targets) {
      if (const auto old = find(old_targets, target); old != old_targets.end()) {
        compare_targets(*old, target, diff);
      } else {
        warn(diff, "only the new side has the target " + target.target);
      }
    }
    for (const SavedTarget& target : old_targets) {
      if (find(new_targets, target) == new_targets.end()) {
        warn(diff, "only the old side has the target " + target.target);
      }
    }
  }
  if (diff.shaders.empty()) {
    throw Error(Status::InputFailed,
                fmt::format("{} and {} have no stage in common", before.name, after.name));
  }
  return diff;
}

}  // namespace shaderlens
