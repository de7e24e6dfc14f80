//   BB1  instructions 20-31, loop depth 1, peak 12 vgpr 9 sgpr
//     from      BB0, BB3
//     to        BB2, BB4 (branch)
//     live in   v0-v5 s2 exec
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "output/views.hpp"

namespace shaderlens {

void print_blocks(const Subject& subject, Page& page) {
  const Shader& shader = subject.shader;
  const Listing& listing = shader.listing;
  const auto row = [&](const char* label, const std::string& value) {
    if (!value.empty()) {
      page.add("  ").add(label, Style::Faint).pad_to(12).wrap(value).end_line();
    }
  };
  page.heading(heading_of(subject, "Blocks"));
  for (Index index = 0; index < listing.blocks.size(); ++index) {
    const Block& block = listing.blocks[index];
    const BlockFlow& flow = shader.control_flow.blocks[index];
    const BlockLiveness& live = shader.liveness.blocks[index];
    page.add(block.name, Style::Label);
    page.add(fmt::format("  instructions {}-{}", block.first, block.end() - 1));
    page.add(flow.loop_depth == 0 ? "" : fmt::format(", loop depth {}", flow.loop_depth));
    page.add(block.preamble ? ", preamble" : "").add(block.divergent ? ", divergent" : "");
    page.add(", peak");
    for (const Index file : allocated_files(listing)) {
      page.add(fmt::format(" {} {}", live.peak[file], listing.files[file].name));
    }
    page.end_line();

    std::vector<std::string> from;
    from.reserve(flow.predecessors.size());
    for (const Index predecessor : flow.predecessors) {
      from.push_back(listing.blocks[predecessor].name);
    }
    row("from", fmt::to_string(fmt::join(from, ", ")));
    row("to", successors_of(shader, index));
    row("live in", register_ranges(listing, live.live_in));
    row("used", register_ranges(listing, live.used));
    row("unused", register_ranges(listing, live.unused));
    row("reused", register_ranges(listing, live.reused));
    row("killed", register_ranges(listing, live.killed));
    row("local", register_ranges(listing, live.local));
    row("live out", register_ranges(listing, live.live_out));
  }
}

}  // namespace shaderlens
