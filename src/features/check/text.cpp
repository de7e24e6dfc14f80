//   Failed: 1 problem; 52 shaders checked
//
//   Hurt
//   ! lights.hlsli changed: 40 shaders are slower, by 12% to 85%
//         lights.hlsli:31  0.10 ms -> 0.36 ms  shadow += map.SampleCmp(compare, uv + disc[i], z);
//       ! lit.hlsl PS on rx7900xtx: time 0.31 ms -> 0.57 ms (+85.0%), still bound by texture rate
//       and 39 more: ...
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "features/check/wording.hpp"
#include "output/views.hpp"

namespace shaderlens {
namespace {

/// Of a group's shaders: how many get a row, and how many more are named.
constexpr size_t shaders_with_rows = 3;
constexpr size_t shaders_named = 40;

std::string name_on_gpu(const Finding& finding) {
  return finding.shader + (checks::gpu_of(finding).empty() ? "" : " on " + checks::gpu_of(finding));
}

void print_finding_row(const Finding& finding, Page& page) {
  page.add(finding.is_fatal ? "! " : "  ").add(name_on_gpu(finding));
  page.add(finding.message.empty() ? "" : ": " + finding.message).end_line();
}

void print_blamed_lines(const FindingGroup& group, Page& page) {
  for (const LineBlame& line : group.lines) {
    page.add(fmt::format("      {}  {}  ", checks::place_of(line),
                         checks::amounts_of(line, group.line_unit, group.kind)));
    page.add(shortened(line.text, page.room())).end_line();
  }
}

void print_group_members(const CheckReport& report, const FindingGroup& group, Page& page) {
  const std::span<const std::vector<size_t>> shaders = group.shaders;
  const size_t rows =
      checks::has_one_message(group) ? 0 : std::min(shaders.size(), shaders_with_rows);
  for (const std::vector<size_t>& shader : shaders.first(rows)) {
    print_finding_row(report.findings[shader.front()], page.add("  "));
  }
  const auto gpu = [&](const std::vector<size_t>& shader) {
    return checks::gpu_of(report.findings[shader.front()]);
  };
  const bool has_one_gpu =
      std::ranges::count(shaders, gpu(shaders.front()), gpu) == std::ssize(shaders);
  const std::span<const std::vector<size_t>> rest = shaders.subspan(rows);
  std::vector<std::string> names;
  for (const std::vector<size_t>& shader : rest.first(std::min(rest.size(), shaders_named))) {
    const Finding& lead = report.findings[shader.front()];
    names.push_back(has_one_gpu ? lead.shader : name_on_gpu(lead));
  }
  if (rest.size() > names.size()) {
    names.push_back(
        fmt::format("and {} more, which --format json lists", rest.size() - names.size()));
  }
  if (!names.empty()) {
    const std::string place =
        has_one_gpu && !gpu(shaders.front()).empty() ? "on " + gpu(shaders.front()) + ": " : "";
    page.add("    ").wrap(fmt::format("{}{}", rows > 0 ? "also " : place, fmt::join(names, ", ")));
    page.end_line();
  }
}

void print_group(const CheckReport& report, const FindingGroup& group, Page& page) {
  const bool is_alone = checks::needs_no_title(report, group);
  if (is_alone) {
    print_finding_row(report.findings[group.shaders.front().front()], page);
  } else {
    page.add(group.is_fatal ? "! " : "  ").add(group.message).end_line();
  }
  print_blamed_lines(group, page);
  if (!is_alone) {
    print_group_members(report, group, page);
  }
  if (const std::vector<std::string> details = checks::details_of(report, group.shaders.front());
      group.shaders.size() == 1 && !details.empty()) {
    page.add("    also ").wrap(fmt::to_string(fmt::join(details, ", "))).end_line();
  }
}

}  // namespace

std::string to_text(const CheckReport& report) {
  Page page(false);
  const std::vector<FindingGroup> groups = group_by_cause(report);
  page.heading(checks::verdict_of(report, groups));
  for (const std::string& note : report.notes) {
    page.wrap(note).end_line();
  }
  std::string_view heading;
  for (const FindingGroup& group : groups) {
    if (const std::string_view own = checks::heading_for(group.kind, group.is_harmless);
        own != heading) {
      heading = own;
      page.heading(heading);
    }
    print_group(report, group, page);
  }
  return page.text();
}

}  // namespace shaderlens
