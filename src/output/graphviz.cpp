// One cluster for each shader, one box for each block. Edges that only lanes take are dashed,
// those that only the wave takes are grey, and those that close a loop are bold.
#include <fmt/format.h>

#include "output/views.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

/// As one left-aligned line of a quoted label.
std::string label_line(const std::string& text) {
  std::string line;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') {
      line += '\\';
    }
    line += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    line += letter == '&' ? "amp;" : "";
  }
  return line + "\\l";
}

std::string block_label(const Subject& subject, Index index) {
  const Shader& shader = subject.shader;
  const Block& block = shader.listing.blocks[index];
  std::string label = label_line(
      fmt::format("{}{}{}, peak {} {}", block.name, block.preamble ? ", preamble" : "",
                  block.divergent ? ", divergent" : "", shader.liveness.blocks[index].peak.front(),
                  shader.listing.files.front().name));
  for (Index at = block.first; at < block.end(); ++at) {
    const std::string places = places_of(subject, shader.correlation.by_instruction[at]);
    label += label_line(fmt::format("  {:<48} {}", shader.listing.instructions[at].text, places));
  }
  return label;
}

std::string cluster(const Subject& subject, size_t number) {
  const Shader& shader = subject.shader;
  std::string text = fmt::format("  subgraph cluster_{} {{\n    label=\"{}\";\n", number,
                                 label_line(heading_of(subject, "Control flow")));
  for (Index block = 0; block < shader.listing.blocks.size(); ++block) {
    const BlockFlow& flow = shader.control_flow.blocks[block];
    text +=
        fmt::format("    s{}b{} [label=\"{}\"{}];\n", number, block, block_label(subject, block),
                    flow.loop ? ", style=filled, fillcolor=lightyellow" : "");
    for (const Successor& successor : flow.successors) {
      text += fmt::format("    s{0}b{1} -> s{0}b{2} [label=\" {3}\"{4}{5}{6}];\n", number, block,
                          successor.block, name_of(successor.kind),
                          successor.scope == Scope::Lane ? ", style=dashed" : "",
                          successor.scope == Scope::Wave ? ", color=gray55" : "",
                          successor.back ? ", penwidth=2.5" : "");
    }
  }
  return text + "  }\n";
}

}  // namespace

std::string to_graphviz(const Report& report) {
  std::string text =
      "digraph shaderlens {\n"
      "  graph [fontname=monospace];\n"
      "  node [shape=box, fontname=monospace, fontsize=10];\n"
      "  edge [fontname=monospace, fontsize=9];\n";
  size_t number = 0;
  for (const TargetResult& result : report.results) {
    for (const Shader& shader : result.shaders) {
      text += cluster({report, result, shader}, number++);
    }
  }
  return text + "}\n";
}

}  // namespace shaderlens
