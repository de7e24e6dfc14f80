// A result in the layouts of RGA's files.
#pragma once

#include "programs/rga/devices.hpp"

namespace shaderlens::rga {

/// Positions in an AMD listing's register files.
constexpr Index vgpr_file = 0;
constexpr Index sgpr_file = 1;

/// One executable, as compiled for one device.
struct Executable {
  const Device& device;
  const TargetResult& result;
  const Shader& shader;
};

/// One more than the highest register of the file that the code reads or writes.
unsigned registers_used(const Listing& listing, Index file);

/// Null if the listing has no limit of that name.
const Limit* limit_named(const Listing& listing, std::string_view name);

/// The name of its first instruction in AMD's binaries, such as `_amdgpu_ps_main`.
std::string symbol_of(const Listing& listing);

struct CodeLine {
  /// Empty unless a branch leads here. RGA's readers know a label by its `label_`.
  std::string label;
  std::string text;
};

/// One for each instruction.
std::vector<CodeLine> code_lines(const Listing& listing);

std::string isa_text(const Executable& executable, Mode mode, bool with_source_lines);
std::string isa_csv(const Shader& shader, Mode mode);

/// A line each.
std::string statistics_header(char separator);
std::string statistics_row(const Executable& executable, char separator);

/// DX12 has this in place of the CSV.
std::string statistics_text(const Executable& executable);

std::string live_registers_text(const Shader& shader, Index file);

std::string graph_text(const Listing& listing, bool per_instruction);

/// The code of all the executables, with a symbol for each.
std::string elf_object(const TargetResult& result);

}  // namespace shaderlens::rga
