// Holds each shader against its counterpart in the baseline.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "features/check/metrics.hpp"

namespace shaderlens::checks {
namespace {

using Kind = Finding::Kind;

std::string identity_of(const BatchItem& item) {
  std::vector<std::string> files;
  for (const std::string& file : item.files) {
    std::error_code ignored;
    files.push_back(std::filesystem::weakly_canonical(std::filesystem::absolute(file), ignored));
  }
  return fmt::format("{} {:?} {:?} {:?} {}", files, item.label, item.entry, item.permutation,
                     item.target);
}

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

Finding change_in(const Metric& metric, const Pair& pair) {
  const bool same_waves = pair.before.wave_size == pair.after.wave_size;
  const bool is_scaled = !same_waves && metric.name == "cost";
  const double before = is_scaled ? pair.before.cost_per_64_invocations : metric.of(pair.before);
  const double after = is_scaled ? pair.after.cost_per_64_invocations : metric.of(pair.after);
  const bool is_worse = (after > before) != metric.more_is_better;
  Finding finding = finding_for(is_worse ? Kind::Hurt : Kind::Helped, pair.item, &pair.after);
  finding.metric = metric.name;
  finding.before = before;
  finding.after = after;
  finding.message =
      fmt::format("{}{} {} -> {}", metric.name, is_scaled ? " for 64 invocations" : "",
                  figure(before), figure(after));
  if (before != 0) {
    finding.message += fmt::format(" ({:+.1f}%)", 100 * (after - before) / before);
  }
  if (!same_waves) {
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
    Finding finding = change_in(metric, pair);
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
      findings.push_back(finding_for(Kind::Missing, before, &shader));
    }
  }
}

}  // namespace

void check_baseline(const std::vector<BatchItem>& items, const std::vector<BatchItem>& baseline,
                    const CheckOptions& options, Checked& checked, std::vector<Finding>& findings) {
  // Entries of a manifest may differ only in their settings; those pair up in order.
  std::multimap<std::string, const BatchItem*> unmatched;
  for (const BatchItem& item : baseline) {
    if (item.status == ItemStatus::Ok) {
      unmatched.emplace(identity_of(item), &item);
    }
  }
  for (const BatchItem& item : items) {
    const std::string identity = identity_of(item);
    const auto found = unmatched.lower_bound(identity);
    if (found == unmatched.end() || found->first != identity ||
        item.status == ItemStatus::Skipped) {
      if (item.status == ItemStatus::Ok) {
        findings.push_back(finding_for(Kind::New, item));
      }
      continue;
    }
    if (item.status == ItemStatus::Ok) {
      compare_items(*found->second, item, options, checked, findings);
    } else if (item.status == ItemStatus::Unsupported) {
      Finding& finding = findings.emplace_back(finding_for(Kind::Failing, item));
      finding.is_fatal = true;
      finding.message = "it compiled for this target in the baseline; now " + item.message();
    }
    unmatched.erase(found);
  }
  for (const auto& [identity, item] : unmatched) {
    findings.push_back(finding_for(Kind::Missing, *item));
  }
}

}  // namespace shaderlens::checks
