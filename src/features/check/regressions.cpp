// Holds each shader against its counterpart in the baseline.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "features/check/metrics.hpp"

namespace shaderlens::checks {
namespace {

using Kind = Finding::Kind;

void require_same_compilers(const BatchItem& before, const BatchItem& after) {
  const auto require = [&](const char* what, const std::string& then, const std::string& now) {
    if (then != now) {
      throw Error(
          Status::WrongUsage,
          fmt::format("the baseline was made with another {} ({}, not {}), so its figures for {} "
                      "do not compare; use that one, or record a new baseline with --update",
                      what, then, now, after.name()));
    }
  };
  require("front-end compiler", before.frontend, after.frontend);
  require("driver", before.backend, after.backend);
  require("cost table", before.costs, after.costs);
}

struct Pair {
  const BatchItem& item;
  const ShaderSummary& before;
  const ShaderSummary& after;
};

/// A metric on both sides, in a unit in which they compare.
struct Figures {
  double before = 0;
  double after = 0;
  /// Follows the metric's name.
  const char* unit = "";
};

/// Nothing if the wave sizes alone account for the difference: the side with fewer lanes has every
/// wave slot filled, or lacks less than one wave.
std::optional<Figures> lanes_in_flight(const Pair& pair) {
  const auto lanes = [](const ShaderSummary& shader) -> double {
    return shader.waves * shader.wave_size;
  };
  const ShaderSummary& fewer = lanes(pair.before) < lanes(pair.after) ? pair.before : pair.after;
  if (fewer.waves == fewer.max_waves || std::abs(lanes(pair.after) - lanes(pair.before)) <
                                            std::max(pair.before.wave_size, pair.after.wave_size)) {
    return std::nullopt;
  }
  return Figures{lanes(pair.before), lanes(pair.after), " in lanes"};
}

/// Nothing if the metric does not compare.
std::optional<Figures> figures_of(const Metric& metric, const Pair& pair) {
  const Figures plain{metric.of(pair.before), metric.of(pair.after)};
  if (pair.before.wave_size == pair.after.wave_size || metric.name == "spills") {
    return plain;
  }
  if (metric.name == "cost") {
    return Figures{pair.before.cost_per_64_invocations, pair.after.cost_per_64_invocations,
                   " for 64 invocations"};
  }
  // The wave size changes the steps in which registers are given out, how many a value takes, and
  // how many instructions an operation does. What those come to shows in the occupancy and cost.
  return metric.name == "occupancy" ? lanes_in_flight(pair) : std::nullopt;
}

Finding change_in(const Metric& metric, const Figures& figures, const Pair& pair) {
  const auto& [before, after, unit] = figures;
  const bool is_worse = (after > before) != metric.more_is_better;
  Finding finding = finding_for(is_worse ? Kind::Hurt : Kind::Helped, pair.item, &pair.after);
  finding.metric = metric.name;
  finding.before = before;
  finding.after = after;
  finding.message = fmt::format("{}{} {} -> {}", metric.name, unit, figure(before), figure(after));
  if (before != 0) {
    finding.message += fmt::format(" ({:+.1f}%)", 100 * (after - before) / before);
  }
  if (pair.before.wave_size != pair.after.wave_size) {
    finding.message += fmt::format("; the wave size went from {} to {}", pair.before.wave_size,
                                   pair.after.wave_size);
  }
  const std::string& limiter = (is_worse ? pair.after : pair.before).limiter;
  if (metric.name == "occupancy" && limiter != "registers") {
    finding.message += "; the limiter is " + limiter;
    return finding;
  }
  // Without lines on one side, all of the other's would look changed.
  if (!pair.before.lines.empty() && !pair.after.lines.empty()) {
    finding.line_unit = metric.follows_pressure ? "registers" : "cycles";
    finding.lines = changed_lines(pair.before, pair.after, metric.follows_pressure, is_worse);
  }
  return finding;
}

void compare_pair(const Pair& pair, const CheckOptions& options, std::vector<Finding>& findings) {
  // Costs count trips that are partly assumed, so a loop that went may only look like a gain.
  const bool same_loops = std::ranges::is_permutation(pair.before.loops, pair.after.loops);
  if (!same_loops) {
    const auto describe = [](const ShaderSummary& shader) {
      return shader.loops.empty() ? std::string("no loop")
                                  : fmt::format("({})", fmt::join(shader.loops, "), ("));
    };
    findings.emplace_back(finding_for(Kind::LoopsChanged, pair.item, &pair.after)).message =
        fmt::format("{} -> {}, so its costs ({} -> {}) may not compare", describe(pair.before),
                    describe(pair.after), figure(pair.before.cost), figure(pair.after.cost));
  }
  for (const Metric& metric : metrics()) {
    const std::optional<Figures> figures = figures_of(metric, pair);
    if (!figures) {
      continue;
    }
    Finding finding = change_in(metric, *figures, pair);
    const double change = std::abs(finding.after - finding.before);
    constexpr double rounding = 1e-9;
    if (change <= rounding * finding.before || (finding.kind == Kind::Helped && !same_loops)) {
      continue;
    }
    const auto tolerance = options.tolerances.find(metric.name);
    finding.is_fatal = finding.kind == Kind::Hurt && tolerance != options.tolerances.end() &&
                       change > ((tolerance->second / 100) + rounding) * finding.before;
    findings.push_back(std::move(finding));
  }
}

void report_missing(const BatchItem& recorded, const ShaderSummary* shader, const std::string& fate,
                    std::vector<Finding>& findings) {
  Finding& finding = findings.emplace_back(finding_for(Kind::Missing, recorded, shader));
  finding.is_fatal = true;
  finding.message = "it is in the baseline, but " + fate + "; --update accepts that";
}

void compare_items(const BatchItem& before, const BatchItem& after, const CheckOptions& options,
                   Checked& checked, std::vector<Finding>& findings) {
  require_same_compilers(before, after);
  std::set<const ShaderSummary*> taken;
  for (const ShaderSummary& shader : after.shaders) {
    const auto old = std::ranges::find_if(before.shaders, [&](const ShaderSummary& each) {
      return each.stage == shader.stage && !taken.contains(&each);
    });
    if (old == before.shaders.end()) {
      findings.push_back(finding_for(Kind::New, after, &shader));
    } else {
      taken.insert(&*old);
      checked.insert(&shader);
      compare_pair({after, *old, shader}, options, findings);
    }
  }
  for (const ShaderSummary& shader : before.shaders) {
    if (!taken.contains(&shader)) {
      report_missing(before, &shader, "this stage is gone", findings);
    }
  }
}

}  // namespace

void check_baseline(const std::vector<BatchItem>& items, const BaselinePairs& pairs,
                    const CheckOptions& options, Checked& checked, std::vector<Finding>& findings) {
  // A file that gave no entry point has an item that pairs with none of its records.
  std::map<std::filesystem::path, const BatchItem*> uncompiled;
  for (size_t index = 0; index < items.size(); ++index) {
    const BatchItem& item = items[index];
    const BatchItem* recorded = pairs.records[index];
    const bool had_compiled = recorded != nullptr && recorded->status == ItemStatus::Ok;
    if (item.status == ItemStatus::Ok && had_compiled) {
      compare_items(*recorded, item, options, checked, findings);
    } else if (item.status == ItemStatus::Ok) {
      findings.push_back(finding_for(Kind::New, item));
    } else if (item.status == ItemStatus::Unsupported && had_compiled) {
      Finding& finding = findings.emplace_back(finding_for(Kind::Failing, item));
      finding.is_fatal = true;
      finding.message = "it compiled for this target in the baseline; now " + reason_of(item);
    } else if (item.status == ItemStatus::Skipped && recorded != nullptr) {
      report_missing(*recorded, nullptr, "is skipped now: " + item.message(), findings);
    } else if (item.status != ItemStatus::Unsupported && recorded == nullptr) {
      uncompiled.emplace(real_path(item.files.front()), &item);
    }
  }
  for (const BatchItem* recorded : pairs.gone) {
    const auto file = uncompiled.find(real_path(recorded->files.front()));
    if (file == uncompiled.end()) {
      report_missing(*recorded, nullptr, "is gone", findings);
    } else if (file->second->status == ItemStatus::Skipped) {
      report_missing(*recorded, nullptr, "is skipped now: " + file->second->message(), findings);
    }
  }
}

}  // namespace shaderlens::checks
