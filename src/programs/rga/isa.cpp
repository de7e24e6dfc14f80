//   _amdgpu_ps_main:
//       s_cbranch_execz label_BB2                  // 000000000058: BFA5000B
//   label_BB2:
//
//   0x000058,s_cbranch_execz,"label_BB2",Branch,1,BFA5000B,
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "programs/rga/layouts.hpp"

namespace shaderlens::rga {
namespace {

std::string encoding_of(const Listing& listing, const Instruction& instruction) {
  const std::span words =
      std::span(listing.code)
          .subspan(instruction.offset / sizeof(uint32_t), instruction.size / sizeof(uint32_t));
  return fmt::format("{:08X}", fmt::join(words, " "));
}

/// Null for an instruction that no source line made.
const Location* location_of(const Shader& shader, Index instruction) {
  const std::vector<Index>& all = shader.correlation.by_instruction[instruction];
  return all.empty() ? nullptr : &shader.correlation.locations[all.front()];
}

/// As one comment, whatever the file is called.
std::string source_comment(const Location& location) {
  std::string file = location.file;
  std::ranges::replace_if(file, [](unsigned char letter) { return std::iscntrl(letter); }, '?');
  return fmt::format("; {}:{}\n", file, location.line);
}

/// As AMD's compilers call it: a stage that is merged with the next one goes by that one's name.
std::string hardware_stage_of(const Listing& listing) {
  const std::string& name = listing.resources.hardware_stage;
  return name == "NGG" ? "GS" : name.substr(name.size() - 2);
}

std::string direct3d_heading(const Listing& listing) {
  return fmt::format(
      "shader main\n  type({})\n  sgpr_count({})\n  vgpr_count({})\n  wave_size({})\n\n",
      hardware_stage_of(listing), registers_used(listing, sgpr_file),
      registers_used(listing, vgpr_file), listing.wave_size);
}

std::string functional_unit(const std::string& opcode) {
  // The first that fits.
  static const std::vector<std::pair<std::string, std::vector<std::string>>> prefixes = {
      {"Branch", {"s_branch", "s_cbranch", "s_setpc", "s_swappc"}},
      {"Scalar Memory",
       {"s_load", "s_buffer", "s_store", "s_dcache", "s_gl1", "s_mem", "s_prefetch"}},
      {"Flow Control",
       {"s_wait", "s_nop", "s_endpgm", "s_barrier", "s_sendmsg", "s_delay", "s_clause", "s_setprio",
        "s_sleep", "s_inst_prefetch", "s_set_inst_prefetch", "s_round_mode", "s_denorm_mode"}},
      {"Scalar ALU", {"s_"}},
      {"Vector ALU", {"v_"}},
      {"Vector Memory", {"buffer_", "tbuffer_", "image_", "global_", "flat_", "scratch_"}},
      {"LDS", {"ds_", "lds_"}},
      {"GDS/Export", {"exp"}}};
  for (const auto& [unit, starts] : prefixes) {
    if (std::ranges::any_of(starts, [&](const auto& start) { return opcode.starts_with(start); })) {
      return unit;
    }
  }
  return "Unknown";
}

/// Only arithmetic has a count; the time of all else depends on what it waits for.
std::string cycles_of(const Instruction& instruction, const std::string& unit) {
  if (!unit.ends_with("ALU") || instruction.issue.empty()) {
    return "Varies";
  }
  return std::to_string(std::ranges::max(instruction.issue, {}, &UnitCycles::cycles).cycles);
}

}  // namespace

std::string symbol_of(const Listing& listing) {
  return "_amdgpu_" + CLI::detail::to_lower(hardware_stage_of(listing)) + "_main";
}

std::vector<CodeLine> code_lines(const Listing& listing) {
  std::map<std::string, Index> starts;
  for (const Block& block : listing.blocks) {
    starts[block.name] = block.first;
  }
  std::vector<CodeLine> lines(listing.instructions.size());
  for (size_t index = 0; index < lines.size(); ++index) {
    std::string& text = lines[index].text = listing.instructions[index].text;
    const size_t last_word = text.rfind(' ') + 1;
    if (const auto target = starts.find(text.substr(last_word)); target != starts.end()) {
      text.insert(last_word, "label_");
      lines[target->second].label = text.substr(last_word);
    }
  }
  return lines;
}

std::string isa_text(const Executable& executable, Mode mode, bool with_source_lines) {
  const Listing& listing = executable.shader.listing;
  std::string text = fmt::format("; Compiled for {} by {}\n", executable.device.target.name,
                                 executable.result.backend);
  text += is_direct3d(mode) ? direct3d_heading(listing) : symbol_of(listing) + ":\n";
  const std::vector<CodeLine> lines = code_lines(listing);
  std::string last_comment;
  for (Index index = 0; index < lines.size(); ++index) {
    text += lines[index].label.empty() ? "" : lines[index].label + ":\n";
    const Location* location = with_source_lines ? location_of(executable.shader, index) : nullptr;
    if (location != nullptr && source_comment(*location) != last_comment) {
      last_comment = source_comment(*location);
      text += last_comment;
    }
    const Instruction& instruction = listing.instructions[index];
    text += fmt::format("{}{:<58} // {:012X}: {}\n", is_direct3d(mode) ? "  " : "\t",
                        lines[index].text, instruction.offset, encoding_of(listing, instruction));
  }
  return text + (is_direct3d(mode) ? "end\n" : "");
}

std::string isa_csv(const Shader& shader, Mode mode) {
  std::string text;
  if (!is_direct3d(mode)) {
    text =
        "Address, Source Line Number, Opcode, Operands, Functional Unit, Cycles, Binary Encoding\n";
  }
  const std::vector<CodeLine> lines = code_lines(shader.listing);
  for (Index index = 0; index < lines.size(); ++index) {
    const Instruction& instruction = shader.listing.instructions[index];
    const auto& [label, code] = lines[index];
    text += label.empty() ? "" : label + ":\n";
    text += fmt::format("0x{:06X},", instruction.offset);
    if (!is_direct3d(mode)) {
      const Location* location = location_of(shader, index);
      text += fmt::format("{},", location == nullptr ? 0 : location->line);
    }
    const size_t space = code.find(' ');
    const std::string unit = functional_unit(instruction.opcode);
    text += fmt::format("{},\"{}\",{},{},{},\n", code.substr(0, space),
                        space == std::string::npos ? "" : code.substr(space + 1), unit,
                        cycles_of(instruction, unit), encoding_of(shader.listing, instruction));
  }
  return text;
}

}  // namespace shaderlens::rga
