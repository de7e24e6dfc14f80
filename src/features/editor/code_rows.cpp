#include "features/editor/code_rows.hpp"

#include <fmt/format.h>

#include "features/editor/entries.hpp"
#include "features/editor/stamps.hpp"
#include "output/views.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace editor {
namespace {

size_t column_width(const RegisterFile& file) {
  return std::max<size_t>(file.name.size(), 4);
}

/// `paths` remembers the true path of each name.
std::vector<Location> places_of_instruction(const Shader& shader, Index at,
                                            std::map<std::string, std::string>& paths) {
  const Correlation& correlation = shader.correlation;
  std::vector<Index> indices = correlation.by_instruction[at];
  std::vector<Location> places;
  for (size_t next = 0; next < indices.size(); ++next) {
    const Location& location = correlation.locations[indices[next]];
    if (!paths.contains(location.file)) {
      paths[location.file] = true_path(location.file);
    }
    places.push_back({paths[location.file], location.line});
    if (location.caller && std::ranges::count(indices, *location.caller) == 0) {
      indices.push_back(*location.caller);
    }
  }
  return places;
}

std::string block_row(const Shader& shader, Index block) {
  const unsigned depth = shader.control_flow.blocks[block].loop_depth;
  return fmt::format("{}:  ; to {}{}{}", shader.listing.blocks[block].name,
                     successors_of(shader, block),
                     shader.listing.blocks[block].preamble ? "; preamble" : "",
                     depth == 0 ? "" : fmt::format("; loop depth {}", depth));
}

}  // namespace

std::string code_heading(const Shader& shader) {
  std::string text = "cycles";
  for (const Index index : allocated_files(shader.listing)) {
    const RegisterFile& file = shader.listing.files[index];
    text += fmt::format(" {:>{}}", file.name, column_width(file));
  }
  return text;
}

std::string code_row(const Shader& shader, Index at) {
  const double cycles = shader.cost.instructions[at].cycles;
  std::string text = fmt::format("{:>6}", cycles == 0 ? "" : figure(cycles));
  for (const Index file : allocated_files(shader.listing)) {
    text += fmt::format(" {:>{}}", shader.liveness.instructions[at].pressure[file],
                        column_width(shader.listing.files[file]));
  }
  const Instruction& instruction = shader.listing.instructions[at];
  return fmt::format("{}  {}{}{}", text, instruction.text,
                     instruction.role == Role::Source ? "" : "  ; ",
                     instruction.role == Role::Source ? "" : name_of(instruction.role));
}

}  // namespace editor

std::vector<CodeRow> machine_code_of(const EntryView& entry) {
  using namespace editor;
  std::vector<CodeRow> rows = {{"; " + describe_estimate(entry.shader->estimate)}};
  std::map<std::string, std::string> paths;
  for (const Shader* part : parts_of_entry(entry)) {
    rows.push_back({fmt::format("; {}; {}", title_of(*part), describe_occupancy(*part))});
    rows.push_back({code_heading(*part)});
    for (Index block = 0; block < part->listing.blocks.size(); ++block) {
      rows.push_back({block_row(*part, block)});
      const Block& own = part->listing.blocks[block];
      for (Index at = own.first; at < own.end(); ++at) {
        rows.push_back({code_row(*part, at), places_of_instruction(*part, at, paths)});
      }
    }
  }
  return rows;
}

}  // namespace shaderlens
