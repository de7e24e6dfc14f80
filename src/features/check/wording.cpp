#include "features/check/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/text.hpp"
#include "features/check/metrics.hpp"

namespace shaderlens::checks {

std::string verdict_of(const CheckReport& report, const std::vector<FindingGroup>& groups) {
  const auto fatal = static_cast<size_t>(std::ranges::count_if(groups, &FindingGroup::is_fatal));
  if (report.checked == 0) {
    return "Failed: nothing was checked, since no shader that compiled has a budget or is in the "
           "baseline";
  }
  return fmt::format("{} {} checked{}",
                     fatal == 0 ? "Passed:" : fmt::format("Failed: {};", counted(fatal, "problem")),
                     counted(report.checked, "shader"),
                     report.has_baseline ? "" : "; no baseline was compared");
}

std::string_view heading_for(Finding::Kind kind, bool is_harmless) {
  constexpr std::array headings = {
      "Failing",        "Over budget",  "Hurt",    "Loops changed shape",
      "Helped",         "New",          "Missing", "Unsupported",
      "Unused budgets", "Unused trips", "Unclear", "Output changed"};
  return is_harmless ? "No real change in time" : headings.at(static_cast<size_t>(kind));
}

const std::string& gpu_of(const Finding& finding) {
  return finding.gpu.empty() ? finding.target : finding.gpu;
}

bool needs_no_title(const CheckReport& report, const FindingGroup& group) {
  const std::string& own = report.findings[group.shaders.front().front()].file;
  return group.shaders.size() == 1 &&
         std::ranges::all_of(group.changed_files, [&](const std::string& file) {
           return real_path(file) == real_path(own);
         });
}

bool has_one_message(const FindingGroup& group) {
  using enum Finding::Kind;
  return group.kind == Failing || group.kind == New || group.kind == Missing ||
         group.kind == Unsupported;
}

std::vector<std::string> details_of(const CheckReport& report, const std::vector<size_t>& shader) {
  std::vector<std::string> details;
  for (const size_t index : std::span(shader).subspan(1)) {
    const Finding& finding = report.findings[index];
    if (finding.is_fatal || (finding.metric != "peak_live" && finding.metric != "instructions")) {
      details.push_back(finding.message);
    }
  }
  return details;
}

std::string place_of(const LineBlame& line) {
  return line.line == 0 ? line.file + ", a line that is gone"
                        : fmt::format("{}:{}", line.file, line.line);
}

std::string amounts_of(const LineBlame& line, const std::string& unit, Finding::Kind kind) {
  const bool is_time = unit == "milliseconds";
  const auto word = [&](double value) {
    return is_time && value != 0 ? describe_time(value * microseconds_in_millisecond)
                                 : figure(value);
  };
  return fmt::format("{}{}{}", kind == Finding::Kind::OverBudget ? "" : word(line.before) + " -> ",
                     word(line.after), is_time ? "" : " " + unit);
}

std::vector<MetricTally> tally_metrics(const CheckReport& report) {
  std::vector<MetricTally> tallies;
  for (const std::string& metric : check_metrics()) {
    MetricTally tally{metric};
    for (const Finding& finding : report.findings) {
      tally.helped +=
          static_cast<size_t>(finding.metric == metric && finding.kind == Finding::Kind::Helped);
      tally.hurt += static_cast<size_t>(
          finding.metric == metric && finding.kind == Finding::Kind::Hurt && !finding.is_harmless);
    }
    if (tally.helped + tally.hurt > 0) {
      tallies.push_back(tally);
    }
  }
  return tallies;
}

}  // namespace shaderlens::checks
