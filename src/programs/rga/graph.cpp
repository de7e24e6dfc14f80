// Where the program counter can go, for Graphviz. A node goes by its first instruction's index.
//
//   "0" [label="s_cmp_eq_u32 s2, 0\ls_cbranch_scc1 label_BB2\l"]
//   "0":s -> "7"
#include <fmt/format.h>

#include "programs/rga/layouts.hpp"

namespace shaderlens::rga {
namespace {

std::string node(std::span<const CodeLine> lines, Index first, Index count) {
  std::string label;
  for (const CodeLine& line : lines.subspan(first, count)) {
    label += (line.label.empty() ? "" : line.label + ":\\l") + line.text + "\\l";
  }
  return fmt::format("\"{}\" [label=\"{}\"]\n", first, label);
}

template <typename From, typename To>
std::string arrow(const From& from, const To& to) {
  return fmt::format("\"{}\":s -> \"{}\"\n", from, to);
}

}  // namespace

std::string graph_text(const Listing& listing, bool per_instruction) {
  const std::vector<CodeLine> lines = code_lines(listing);
  std::string nodes = "\"Entry\" [style=rounded]\n\"Exit\" [style=rounded]\n";
  std::string arrows = arrow("Entry", 0);
  for (const Block& block : listing.blocks) {
    const Index last = per_instruction ? block.end() - 1 : block.first;
    for (Index index = block.first; index < last; ++index) {
      nodes += node(lines, index, 1);
      arrows += arrow(index, index + 1);
    }
    nodes += node(lines, last, block.end() - last);
    for (const Edge& edge : block.wave_edges) {
      arrows += arrow(last, listing.blocks[edge.block].first);
    }
    arrows += block.wave_edges.empty() ? arrow(last, "Exit") : "";
  }
  return "digraph {\nnode [shape=box]\n" + nodes + arrows + "}\n";
}

}  // namespace shaderlens::rga
