//   Outputs on llvmpipe, in a draw of 3 vertices at 1280x720
//     colour          FLIP 0.0042, which cannot be seen; largest error 0.0039, mean 0.00021,
//                     PSNR 61.2 dB
//
//   Values on each line
//          least   greatest
//              0      0.998  sky.hlsl:30  colour = lerp(horizonColour, zenithColour, height);
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "output/views.hpp"

namespace shaderlens {
namespace {

constexpr size_t widest_ranges_shown = 4;

std::string file_name_of(const std::string& path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

Style style_for(const OutputDiff& output) {
  if (output.new_non_finite != 0 || !output.problem.empty()) {
    return Style::Bad;
  }
  return output.is_within(invisible_error) ? Style::Good : Style::Warning;
}

}  // namespace

std::string describe_difference(const OutputDiff& output) {
  if (!output.problem.empty()) {
    return "not compared: " + output.problem;
  }
  if (output.identical && output.new_non_finite == 0) {
    return "identical";
  }
  std::string text;
  if (output.new_non_finite != 0) {
    text = fmt::format("{} new {}; ", grouped(output.new_non_finite),
                       output.new_non_finite == 1 ? "NaN or infinity" : "NaNs or infinities");
  }
  if (output.flip) {
    text += fmt::format("FLIP {:.2g}", *output.flip);
    if (output.is_within(invisible_error)) {
      text += ", which cannot be seen";
    } else if (*output.flip > invisible_error) {
      text += ", which may be seen";
    } else if (output.error > invisible_error) {
      text += fmt::format(", but a channel is off by {:.3g}%", 100 * output.error);
    } else if (output.new_non_finite == 0) {
      text += fmt::format(", but {:.2g} in its worst part", output.worst_error);
    }
    text += "; ";
  }
  return text + fmt::format("largest error {:.3g}, mean {:.2g}{}", output.max_error,
                            output.mean_error,
                            output.psnr ? fmt::format(", PSNR {:.1f} dB", *output.psnr) : "");
}

void print_outputs(const std::vector<OutputDiff>& outputs, Page& page) {
  for (const OutputDiff& output : outputs) {
    page.row(output.name).wrap(describe_difference(output), style_for(output)).end_line();
    if (output.line != 0) {
      page.row("").add(
          fmt::format("first made at {}:{}  ", file_name_of(output.file), output.line));
      page.add(shortened(output.text, page.room()), Style::Source).end_line();
    }
  }
}

void print_ranges(std::vector<LineRange> ranges, bool all, Page& page) {
  if (ranges.empty()) {
    return;
  }
  const auto size = [](const LineRange& range) { return std::max(-range.low, range.high); };
  if (all || ranges.size() <= widest_ranges_shown) {
    page.heading("Values on each line");
  } else {
    page.heading(fmt::format("The largest values; --show ranges has all {} lines", ranges.size()));
    std::ranges::stable_sort(ranges, std::greater(), size);
    ranges.resize(widest_ranges_shown);
  }
  page.add(fmt::format("  {:>10} {:>10}", "least", "greatest"), Style::Faint).end_line();
  for (const LineRange& range : ranges) {
    constexpr double largest_in_16_bits = 65504;
    page.add(fmt::format("  {:>10.4g} {:>10.4g}", range.low, range.high),
             size(range) > largest_in_16_bits ? Style::Warning : Style::Plain);
    page.add(fmt::format("  {}:{}  ", file_name_of(range.file), range.line));
    page.add(shortened(range.text, page.room()), Style::Source).end_line();
  }
}

}  // namespace shaderlens
