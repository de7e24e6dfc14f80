//   ### Hurt
//
//   - **fails** `lit.hlsl PS` on `gfx1100`: `registers 48 -> 72 (+50.0%)`
//     - `lit.hlsl:31`, 0 -> 20 registers: `float4 taps[5] = gather(uv);`
#include <fmt/format.h>

#include <algorithm>

#include "features/check/wording.hpp"

namespace shaderlens {
namespace {

/// A code span on one line, within which nothing is markup, a link or a mention.
std::string code_span(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  std::string fence = "`";
  while (text.find(fence) != std::string::npos) {
    fence += '`';
  }
  const char* gap = fence.size() > 1 || text.empty() ? " " : "";
  return fmt::format("{0}{1}{2}{1}{0}", fence, gap, text);
}

}  // namespace

std::string to_markdown(const CheckReport& report) {
  std::string text = fmt::format("## Shader check\n\n**{}**\n", checks::verdict_of(report));
  if (const std::vector<checks::MetricTally> tallies = checks::tally_metrics(report);
      !tallies.empty()) {
    text += "\n| Metric | Helped | Hurt |\n|---|--:|--:|\n";
    for (const auto& [metric, helped, hurt] : tallies) {
      text += fmt::format("| {} | {} | {} |\n", metric, helped, hurt);
    }
  }
  std::optional<Finding::Kind> kind;
  for (const Finding& finding : report.findings) {
    if (std::exchange(kind, finding.kind) != finding.kind) {
      text += fmt::format("\n### {}\n\n", checks::heading_for(finding.kind));
    }
    text +=
        fmt::format("- {}{}{}{}\n", finding.is_fatal ? "**fails** " : "", code_span(finding.shader),
                    finding.target.empty() ? "" : " on " + code_span(finding.target),
                    finding.message.empty() ? "" : ": " + code_span(finding.message));
    for (const LineBlame& line : finding.lines) {
      text += fmt::format("  - {}, {}: {}\n", code_span(checks::place_of(line)),
                          checks::amounts_of(finding, line), code_span(line.text));
    }
  }
  return text;
}

}  // namespace shaderlens
