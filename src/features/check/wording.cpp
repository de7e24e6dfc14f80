#include "features/check/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace shaderlens::checks {

std::string verdict_of(const CheckReport& report) {
  const auto fatal =
      static_cast<size_t>(std::ranges::count_if(report.findings, &Finding::is_fatal));
  if (report.checked == 0) {
    return "Failed: nothing was checked, since no shader that compiled has a budget or is in the "
           "baseline";
  }
  return fmt::format("{} {} checked{}",
                     fatal == 0 ? "Passed:" : fmt::format("Failed: {};", counted(fatal, "problem")),
                     counted(report.checked, "shader"),
                     report.has_baseline ? "" : "; no baseline was compared");
}

std::string_view heading_for(Finding::Kind kind) {
  constexpr std::array headings = {
      "Failing", "Over budget", "Hurt",        "Loops changed shape", "Helped",
      "New",     "Missing",     "Unsupported", "Unused budgets",      "Unused trips"};
  return headings.at(static_cast<size_t>(kind));
}

std::string place_of(const LineBlame& line) {
  return line.line == 0 ? line.file + ", a line that is gone"
                        : fmt::format("{}:{}", line.file, line.line);
}

std::string amounts_of(const Finding& finding, const LineBlame& line) {
  return fmt::format("{}{} {}",
                     finding.kind == Finding::Kind::OverBudget ? "" : figure(line.before) + " -> ",
                     figure(line.after), finding.line_unit);
}

std::vector<MetricTally> tally_metrics(const CheckReport& report) {
  std::vector<MetricTally> tallies;
  for (const std::string& metric : check_metrics()) {
    MetricTally tally{metric};
    for (const Finding& finding : report.findings) {
      tally.helped +=
          static_cast<size_t>(finding.metric == metric && finding.kind == Finding::Kind::Helped);
      tally.hurt +=
          static_cast<size_t>(finding.metric == metric && finding.kind == Finding::Kind::Hurt);
    }
    if (tally.helped + tally.hurt > 0) {
      tallies.push_back(tally);
    }
  }
  return tallies;
}

}  // namespace shaderlens::checks
