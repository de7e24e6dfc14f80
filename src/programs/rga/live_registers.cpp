//    Line | Rn  | Reg State | Instruction
//      14 |   3 | x:v       | v_mul_f32_e32 v0, v0, v2
//
//   Maximum # VGPR used   7, VGPRs allocated by HW:  12 (8 requested)
#include <fmt/format.h>

#include <algorithm>

#include "programs/rga/layouts.hpp"

namespace shaderlens::rga {
namespace {

constexpr std::string_view legend = R"(Legend:
  ':' holds a value that is needed later
  '^' is written
  'v' is read
  'x' is read and written
  'Rn' counts the registers that the instruction needs

)";

/// A character for each of the `count` registers from `first` on.
std::string register_marks(const Instruction& instruction, const InstructionLiveness& live,
                           Index first, Index count) {
  const RegisterSet reads = registers_of(instruction.reads);
  const RegisterSet writes = registers_of(instruction.writes);
  std::string marks;
  for (Index reg = first; reg < first + count; ++reg) {
    if (writes[reg]) {
      marks += reads[reg] ? 'x' : '^';
    } else if (reads[reg]) {
      marks += 'v';
    } else {
      marks += live.before[reg] || live.after[reg] ? ':' : ' ';
    }
  }
  return marks;
}

std::string closing_lines(const Shader& shader, Index file, unsigned used) {
  const RegisterFile& registers = shader.listing.files[file];
  const unsigned peak = shader.liveness.peaks[file].live;
  if (used == 0) {
    return file == sgpr_file ? "No SGPRs used\n" : "No VGPRs used\n";
  }
  if (file == sgpr_file) {
    return fmt::format("Maximum # SGPR used {:>3}, SGPRs allocated : {:>3}\n", peak,
                       registers.allocated);
  }
  const Limit* limit = limit_named(shader.listing, "VGPRs");
  const unsigned granule = limit == nullptr ? 1 : limit->granule;
  return fmt::format(
      "Maximum # VGPR used {:>3}, VGPRs allocated by HW: {:>3} ({} requested)\n\n"
      "Architecture info:\n  VGPRs total: {}\n  VGPR allocation granularity: {}\n",
      peak, (registers.allocated + granule - 1) / granule * granule, used, registers.count,
      granule);
}

}  // namespace

std::string live_registers_text(const Shader& shader, Index file) {
  constexpr std::string_view title = "Reg State";
  const Listing& listing = shader.listing;
  const unsigned used = registers_used(listing, file);
  const size_t width = std::max<size_t>(used, title.size());
  const std::string heading = fmt::format(" Line | Rn  | {:<{}} | Instruction", title, width);
  std::string text = fmt::format("{}{}\n{:-<{}}\n", legend, heading, "", heading.size());
  const std::vector<CodeLine> lines = code_lines(listing);
  for (size_t index = 0; index < lines.size(); ++index) {
    const InstructionLiveness& live = shader.liveness.instructions[index];
    const auto& [label, code] = lines[index];
    text += fmt::format(
        "{:>5} | {:>3} | {:<{}} | {}{}\n", index + 1, live.pressure[file],
        register_marks(listing.instructions[index], live, listing.files[file].first, used), width,
        label.empty() ? "" : label + ": ", code);
  }
  return text + "\n" + closing_lines(shader, file, used);
}

}  // namespace shaderlens::rga
