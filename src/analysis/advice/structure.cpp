// Rules on the shape of the shader: its branches, barriers, size and workgroup.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/advice/rules.hpp"
#include "base/text.hpp"
#include "model/predecessors.hpp"

namespace shaderlens::advice {
namespace {

/// Both in plain operations.
constexpr double short_branch = 6;
constexpr double little_work = 64;

/// Follows one side of a branch to where other lanes join it, collecting its instructions.
Index walk_side(const Listing& listing, const Predecessors& by_lane, Index block,
                Instructions& body) {
  while (by_lane[block].size() == 1 && listing.blocks[block].lane_edges.size() == 1) {
    for (Index at = listing.blocks[block].first; at < listing.blocks[block].end(); ++at) {
      body.push_back(at);
    }
    block = listing.blocks[block].lane_edges.front().block;
  }
  return block;
}

/// Whether running it for lanes that did not ask for it would be harmless and cheap.
bool can_speculate(const Case& subject, Index at) {
  const Instruction& instruction = subject[at];
  const bool keeps_books = instruction.role == Role::Wait || instruction.role == Role::Control;
  return keeps_books || (!instruction.writes.empty() && instruction.stores.empty() &&
                         !subject.is_fetch(at) && !subject.has(at, "shared_bytes"));
}

void check_short_branches(Case& subject) {
  const Shader& shader = subject.shader;
  const Predecessors by_lane = find_predecessors(shader.listing, Scope::Lane);
  for (const Block& block : shader.listing.blocks) {
    if (!block.divergent || block.guard || block.lane_edges.size() != 2) {
      continue;
    }
    Instructions body;
    const Index join = walk_side(shader.listing, by_lane, block.lane_edges[0].block, body);
    if (join != walk_side(shader.listing, by_lane, block.lane_edges[1].block, body) ||
        !std::ranges::all_of(body, [&](Index at) { return can_speculate(subject, at); })) {
      continue;
    }
    std::erase_if(body, [&](Index at) { return subject[at].role != Role::Source; });
    Instructions branch;
    for (Index at = block.first; at < block.end(); ++at) {
      if (subject.runs(at) > 0 && subject[at].role == Role::Control) {
        branch.push_back(at);
      }
    }
    const std::optional<Index> location =
        branch.empty() ? std::nullopt : subject.hottest({branch.back()});
    const std::optional<Index> anywhere = location ? location : subject.hottest(branch);
    if (anywhere && !body.empty() &&
        subject.cycles(body) <= short_branch * subject.plain_cycles() * subject.runs(block.first)) {
      subject.report(
          {.id = "short-branch",
           .message = "a divergent branch guards very little work",
           .evidence = "its sides hold " + counted(body.size(), "instruction") +
                       " of arithmetic, and a wave often runs both",
           .remedy = "flatten it: drop [branch], add [flatten], or compute both values and select",
           .location = anywhere,
           .gain = subject.share(branch),
           .instructions = body});
    }
  }
}

void check_barriers(Case& subject) {
  // The driver has barriers of its own in other stages.
  const Instructions barriers =
      subject.facts.workgroup_threads == 0 ? Instructions() : subject.tagged("group_barrier");
  const double count = subject.count(barriers);
  const double total = subject.shader.cost.total;
  if (count >= 4 && total / count < little_work * subject.plain_cycles()) {
    subject.report({.id = "frequent-barriers",
                    .message = "barriers come often, with little work between them",
                    .evidence = fmt::format("a wave meets {} barriers, one in every {} cycles",
                                            figure(count), figure(total / count)),
                    .remedy = "do more between two barriers, or use wave (subgroup) operations for "
                              "the steps within a wave",
                    .gain = (1 - (total / count / (little_work * subject.plain_cycles()))) / 2,
                    .instructions = barriers});
  }
}

void check_size(Case& subject) {
  const unsigned cache = subject.traits.instruction_cache_bytes;
  unsigned bytes = 0;
  for (const Index at : subject.all()) {
    bytes += subject[at].size;
  }
  if (cache == 0 || bytes <= cache) {
    return;
  }
  const std::vector<SourceLine>& lines = subject.shader.correlation.lines;
  const auto bulkiest = std::ranges::max_element(
      lines, {}, [](const SourceLine& line) { return line.instructions.size(); });
  subject.report(
      {.id = "code-size",
       .message = "the code is larger than the instruction cache",
       .evidence =
           fmt::format("{} bytes against {}; this line makes the most instructions", bytes, cache),
       .remedy = "unroll less, call large functions from fewer places, or move rare paths to "
                 "another shader",
       .location = bulkiest == lines.end() ? std::nullopt : subject.hottest(bulkiest->instructions),
       .gain = (1 - (static_cast<double>(cache) / bytes)) / 4});
}

void check_workgroup(Case& subject) {
  const unsigned threads = subject.facts.workgroup_threads;
  const unsigned wave = subject.shader.listing.wave_size;
  const unsigned lanes = (threads + wave - 1) / wave * wave;
  if (threads != 0 && (lanes - threads) * 10 >= lanes) {
    const std::optional<Location>& declaration = subject.facts.workgroup_declaration;
    subject.report(
        {.id = "workgroup-size",
         .message = "the workgroup size leaves lanes idle",
         .evidence =
             fmt::format("{} in waves of {} use {} lanes", counted(threads, "thread"), wave, lanes),
         .remedy = fmt::format("make it a multiple of {}; 64 suits every vendor", wave),
         .location = declaration ? std::optional(subject.add_location(*declaration)) : std::nullopt,
         .gain = 1 - (static_cast<double>(threads) / lanes)});
  }
}

}  // namespace

void check_structure(Case& subject) {
  check_short_branches(subject);
  check_barriers(subject);
  check_size(subject);
  check_workgroup(subject);
}

}  // namespace shaderlens::advice
