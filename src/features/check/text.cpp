//   Hurt
//   ! lit.hlsl PS on gfx1100: registers 48 -> 72 (+50.0%)
//         lit.hlsl:31  0 -> 20 registers  float4 taps[5] = gather(uv);
//
//   metric        helped  hurt
//   registers          0     1
//
//   Failed: 1 problem; 40 shaders checked
#include <fmt/format.h>

#include "features/check/wording.hpp"
#include "output/views.hpp"

namespace shaderlens {

std::string to_text(const CheckReport& report) {
  Page page(false);
  const Finding* last = nullptr;
  for (const Finding& finding : report.findings) {
    if (last == nullptr || last->kind != finding.kind) {
      page.heading(checks::heading_for(finding.kind));
    }
    page.add(finding.is_fatal ? "! " : "  ").add(finding.shader);
    page.add(finding.target.empty() ? "" : " on " + finding.target);
    page.add(finding.message.empty() ? "" : ": " + finding.message).end_line();
    // Metrics that move together have the same lines.
    const bool is_repeat = last != nullptr && last->kind == finding.kind &&
                           last->shader == finding.shader && last->target == finding.target &&
                           last->line_unit == finding.line_unit;
    for (const LineBlame& line : is_repeat ? std::vector<LineBlame>() : finding.lines) {
      page.add(
          fmt::format("      {}  {}  ", checks::place_of(line), checks::amounts_of(finding, line)));
      page.add(shortened(line.text, page.room())).end_line();
    }
    last = &finding;
  }
  if (const std::vector<checks::MetricTally> tallies = checks::tally_metrics(report);
      !tallies.empty()) {
    page.heading("metric        helped  hurt");
    for (const auto& [metric, helped, hurt] : tallies) {
      page.add(fmt::format("{:<14}{:>6}{:>6}", metric, helped, hurt)).end_line();
    }
  }
  page.heading(checks::verdict_of(report));
  return page.text();
}

}  // namespace shaderlens
