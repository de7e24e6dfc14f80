//   DEVICE,SCRATCH_MEM,THREADS_PER_WORKGROUP,WAVEFRONT_SIZE,...
//   gfx1100,0,128,64,...
//
//   Statistics:
//       - resourceUsage.numUsedVgprs                = 24
#include <fmt/format.h>

#include <algorithm>

#include "programs/rga/layouts.hpp"

namespace shaderlens::rga {
namespace {

using Figure = std::optional<uint64_t>;

/// What one workgroup may have, on every target.
constexpr unsigned available_lds_bytes = 65536;

std::string text_of(const Figure& figure) {
  return figure ? std::to_string(*figure) : "N/A";
}

Figure driver_figure(const Shader& shader, std::string_view name) {
  const auto found = std::ranges::find(shader.driver_statistics, name, &Statistic::name);
  if (found == shader.driver_statistics.end()) {
    return std::nullopt;
  }
  return std::visit([](auto value) { return static_cast<uint64_t>(value); }, found->value);
}

/// For each lane, as AMD counts it. The driver's figure is for a wave.
Figure scratch_bytes(const Shader& shader) {
  const Figure bytes = driver_figure(shader, "Scratch size");
  return bytes ? Figure(*bytes / shader.listing.wave_size) : std::nullopt;
}

/// GCN, whose waves share a pool of SGPRs, keeps the last four numbers for the hardware.
unsigned available_sgprs(const Listing& listing) {
  return listing.files[sgpr_file].count - (limit_named(listing, "SGPRs") == nullptr ? 0 : 4);
}

Figure capacity_of(const Listing& listing, std::string_view name) {
  const Limit* limit = limit_named(listing, name);
  return limit == nullptr ? std::nullopt : Figure(limit->capacity);
}

}  // namespace

const Limit* limit_named(const Listing& listing, std::string_view name) {
  const auto found = std::ranges::find(listing.resources.limits, name, &Limit::name);
  return found == listing.resources.limits.end() ? nullptr : &*found;
}

unsigned registers_used(const Listing& listing, Index file) {
  RegisterSet touched;
  for (const Instruction& instruction : listing.instructions) {
    touched |= registers_of(instruction.reads) | registers_of(instruction.writes);
  }
  const std::vector<Index> used = members(touched & registers_of(listing.files[file]));
  return used.empty() ? 0 : used.back() - listing.files[file].first + 1;
}

std::string statistics_header(char separator) {
  std::string header =
      "DEVICE,SCRATCH_MEM,THREADS_PER_WORKGROUP,WAVEFRONT_SIZE,AVAILABLE_LDS_BYTES,USED_LDS_BYTES,"
      "AVAILABLE_SGPRs,USED_SGPRs,SGPR_SPILLS,AVAILABLE_VGPRs,USED_VGPRs,VGPR_SPILLS,"
      "CL_WORKGROUP_X_DIMENSION,CL_WORKGROUP_Y_DIMENSION,CL_WORKGROUP_Z_DIMENSION,ISA_SIZE\n";
  std::ranges::replace(header, ',', separator);
  return header;
}

std::string statistics_row(const Executable& executable, char separator) {
  const Shader& shader = executable.shader;
  const Listing& listing = shader.listing;
  const auto& group = shader.workgroup_size;
  const auto side = [&](size_t axis) { return group ? Figure(group->at(axis)) : std::nullopt; };
  const std::vector<Figure> figures = {
      scratch_bytes(shader),
      group ? Figure(group->at(0) * group->at(1) * group->at(2)) : std::nullopt,
      listing.wave_size,
      available_lds_bytes,
      driver_figure(shader, "LDS size"),
      available_sgprs(listing),
      registers_used(listing, sgpr_file),
      driver_figure(shader, "Spilled SGPRs"),
      listing.files[vgpr_file].count,
      registers_used(listing, vgpr_file),
      driver_figure(shader, "Spilled VGPRs"),
      side(0),
      side(1),
      side(2),
      code_size(listing)};
  std::string row = executable.device.name;
  for (const Figure& figure : figures) {
    row += separator + text_of(figure);
  }
  return row + "\n";
}

std::string statistics_text(const Executable& executable) {
  const Shader& shader = executable.shader;
  const Listing& listing = shader.listing;
  unsigned stage_mask = 0;
  for (const Stage stage : shader.stages) {
    stage_mask |= names_of(stage).dx12_mask;
  }
  std::string text = "Statistics:\n";
  const auto add = [&text](std::string_view name, const Figure& figure) {
    text += fmt::format("    - {:<41} = {}\n", name, text_of(figure));
  };
  add("shaderStageMask", stage_mask);
  add("resourceUsage.numUsedVgprs", registers_used(listing, vgpr_file));
  add("resourceUsage.numUsedSgprs", registers_used(listing, sgpr_file));
  add("resourceUsage.ldsSizePerLocalWorkGroup", available_lds_bytes);
  add("resourceUsage.ldsUsageSizeInBytes", driver_figure(shader, "LDS size"));
  add("resourceUsage.scratchMemUsageInBytes", scratch_bytes(shader));
  add("numPhysicalVgprs", capacity_of(listing, "VGPRs"));
  add("numPhysicalSgprs", capacity_of(listing, "SGPRs"));
  add("numAvailableVgprs", listing.files[vgpr_file].count);
  add("numAvailableSgprs", available_sgprs(listing));
  if (const auto& group = shader.workgroup_size) {
    text += fmt::format(
        "    - computeWorkGroupSizeX = {}\n    - computeWorkGroupSizeY = {}\n"
        "    - computeWorkGroupSizeZ = {}\n",
        group->at(0), group->at(1), group->at(2));
  }
  return text;
}

}  // namespace shaderlens::rga
