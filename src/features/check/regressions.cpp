// Holds each shader against its counterpart in the baseline.
#include <fmt/format.h>

#include <algorithm>

#include "features/check/metrics.hpp"

namespace shaderlens::checks {
namespace {

using Kind = Finding::Kind;

bool has_estimates(const BatchItem& item) {
  return std::ranges::all_of(
      item.shaders, [](const ShaderSummary& shader) { return shader.estimate.has_value(); });
}

void require_same_conditions(const BatchItem& before, const BatchItem& after) {
  const auto require = [&](const char* what, const std::string& then, const std::string& now) {
    if (then != now) {
      throw Error(
          Status::WrongUsage,
          fmt::format("the baseline was made with another {} ({}, not {}), so its figures for {} "
                      "do not compare; use that one, or record a new baseline with --update",
                      what, then, now, after.name()));
    }
  };
  if (!before.route.empty() && !after.route.empty()) {
    require("route", before.route, after.route);
  }
  require("front-end compiler", before.frontend, after.frontend);
  require("driver", before.backend, after.backend);
  // The tables of a version that had no times are not to be had, and a note says so.
  if (has_estimates(before) != has_estimates(after)) {
    return;
  }
  require("cost table", before.costs, after.costs);
  const auto time = [](const ShaderSummary& shader) {
    return shader.estimate ? shader.estimate->microseconds : 0;
  };
  // An option may be for other stages, or say what is the default.
  if (!std::ranges::equal(before.shaders, after.shaders, {}, time, time)) {
    const auto or_default = [](const std::string& text) {
      return text.empty() ? "the default" : text;
    };
    require("workload", or_default(before.workload), or_default(after.workload));
    require("version of shaderlens or of the card's figures", before.model, after.model);
  }
}

void note_missing_times(const BatchItem& before, const BatchItem& after,
                        std::vector<std::string>& notes) {
  const auto note = [&](const std::string& text) {
    if (std::ranges::count(notes, text) == 0) {
      notes.push_back(text);
    }
  };
  if (!has_estimates(before)) {
    note(
        "The baseline has no times for some shaders, so they were judged by cost. Run this check "
        "with --update to record their times.");
  }
  if (!has_estimates(after)) {
    note(
        "The saved results have no times, so they were judged by cost. Run `batch` again to get "
        "them.");
  }
  if (before.costs != after.costs) {
    note(
        "The two sides have different cost tables, so the cost of a shader that changed may be "
        "off.");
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
  require_same_conditions(before, after);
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
      std::ranges::move(judge_pair({before, after, *old, shader}, options),
                        std::back_inserter(findings));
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
                    const CheckOptions& options, Checked& checked, CheckReport& report) {
  std::vector<Finding>& findings = report.findings;
  // A file that gave no entry point has an item that pairs with none of its records.
  std::map<std::filesystem::path, const BatchItem*> uncompiled;
  for (size_t index = 0; index < items.size(); ++index) {
    const BatchItem& item = items[index];
    const BatchItem* recorded = pairs.records[index];
    const bool had_compiled = recorded != nullptr && recorded->status == ItemStatus::Ok;
    if (item.status == ItemStatus::Ok && had_compiled) {
      compare_items(*recorded, item, options, checked, findings);
      note_missing_times(*recorded, item, report.notes);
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
