// Backward dataflow over the parts of registers, twice over: values that each lane has for itself
// flow along the lanes' edges, and values of the whole wave along the wave's. A lane that skips a
// block has an edge around it, so a write in that block does not end that lane's value.
#include <algorithm>

#include "model/predecessors.hpp"
#include "shaderlens/analysis.hpp"

namespace shaderlens {
namespace {

/// Packs the parts of all registers into a few words. No register straddles two.
struct Packing {
  struct Slot {
    Index word = 0;
    unsigned shift = 0;
    uint64_t all_parts = 0;
  };

  std::vector<Slot> slots;
  size_t words = 0;

  explicit Packing(const Listing& listing) {
    for (const RegisterFile& file : listing.files) {
      for (Index index = 0; index < file.count; ++index) {
        const Index bit = index * file.parts;
        slots.push_back(
            {static_cast<Index>(words + (bit / 64)), bit % 64, ~uint64_t{0} >> (64 - file.parts)});
      }
      words += ((file.count * file.parts) + 63) / 64;
    }
  }
};

/// The parts that are live at one point, in each of the two scopes.
class LiveParts {
 public:
  explicit LiveParts(const Packing& packing) : packing_(&packing), bits_(2 * packing.words) {}

  bool operator==(const LiveParts&) const = default;

  [[nodiscard]] uint64_t parts(Index reg) const {
    const Packing::Slot& slot = packing_->slots[reg];
    return (bits_[slot.word] | bits_[packing_->words + slot.word]) >> slot.shift & slot.all_parts;
  }

  [[nodiscard]] RegisterSet registers() const {
    RegisterSet set;
    for (Index reg = 0; reg < packing_->slots.size(); ++reg) {
      set[reg] = parts(reg) != 0;
    }
    return set;
  }

  /// Adds what is live in one scope at the far end of `edge`.
  void join(LiveParts successor, const Edge& edge, Scope scope) {
    for (const Access& access : edge.undefines) {
      successor.remove(access, scope);
    }
    for (size_t word = start(scope); word < start(scope) + packing_->words; ++word) {
      bits_[word] |= successor.bits_[word];
    }
  }

  void undo_writes(const Instruction& instruction) {
    for (const Access& write : instruction.writes) {
      for (const Scope scope : {Scope::Lane, Scope::Wave}) {
        if (replaces(write, scope)) {
          remove(write, scope);
        }
      }
    }
  }

  void add_reads(const Instruction& instruction) {
    for (const Access& read : instruction.reads) {
      const Packing::Slot& slot = packing_->slots[read.reg];
      bits_[start(scope_of(read)) + slot.word] |= read.parts << slot.shift;
    }
    for (const Access& access : instruction.undefines) {
      remove(access, Scope::Lane);
      remove(access, Scope::Wave);
    }
  }

 private:
  [[nodiscard]] size_t start(Scope scope) const {
    return scope == Scope::Lane ? 0 : packing_->words;
  }

  void remove(const Access& access, Scope scope) {
    const Packing::Slot& slot = packing_->slots[access.reg];
    bits_[start(scope) + slot.word] &= ~(access.parts << slot.shift);
  }

  const Packing* packing_;
  std::vector<uint64_t> bits_;
};

struct Solution {
  std::vector<LiveParts> live_in;
  std::vector<LiveParts> live_out;
};

/// No lane is active in a block that only switches the execution mask, but the lanes that run
/// next still hold their values through it. This is the edge that leads to them, if `index` is
/// such a block.
const Edge* carrying_edge(const Listing& listing, const Predecessors& lane_predecessors,
                          Index index) {
  const Block& block = listing.blocks[index];
  const bool has_lanes =
      index == 0 || !block.lane_edges.empty() || !lane_predecessors[index].empty();
  return has_lanes || block.wave_edges.empty() ? nullptr : &block.wave_edges.front();
}

Solution solve(const Listing& listing, const Packing& packing) {
  const size_t count = listing.blocks.size();
  const Predecessors lane_predecessors = find_predecessors(listing, Scope::Lane);
  Solution solution{std::vector(count, LiveParts(packing)), std::vector(count, LiveParts(packing))};
  for (bool first = true, changed = true; changed; first = false) {
    changed = false;
    for (auto index = static_cast<Index>(count); index-- > 0;) {
      const Block& block = listing.blocks[index];
      LiveParts live(packing);
      for (const Scope scope : {Scope::Lane, Scope::Wave}) {
        for (const Edge& edge : edges_of(block, scope)) {
          live.join(solution.live_in[edge.block], edge, scope);
        }
      }
      if (const Edge* edge = carrying_edge(listing, lane_predecessors, index)) {
        live.join(solution.live_in[edge->block], *edge, Scope::Lane);
      }
      if (!first && live == solution.live_out[index]) {
        continue;
      }
      solution.live_out[index] = live;
      for (Index at = block.end(); at-- > block.first;) {
        live.undo_writes(listing.instructions[at]);
        live.add_reads(listing.instructions[at]);
      }
      solution.live_in[index] = std::move(live);
      changed = true;
    }
  }
  return solution;
}

/// A set of registers that knows how many it has of each file.
class CountedRegisters {
 public:
  CountedRegisters(const Listing& listing, const RegisterSet& registers)
      : listing_(&listing), counts_(listing.files.size()) {
    for (const Index reg : members(registers)) {
      set(reg, true);
    }
  }

  void set(Index reg, bool is_member) {
    if (members_[reg] != is_member) {
      members_.flip(reg);
      unsigned& count = counts_[listing_->registers[reg].file];
      count = is_member ? count + 1 : count - 1;
    }
  }

  [[nodiscard]] const RegisterSet& all() const { return members_; }
  [[nodiscard]] const std::vector<unsigned>& counts() const { return counts_; }

 private:
  const Listing* listing_;
  RegisterSet members_;
  std::vector<unsigned> counts_;
};

/// Takes `live` and `registers` from after the instruction to before it.
void step_back(const Instruction& instruction, LiveParts& live, CountedRegisters& registers,
               InstructionLiveness& result) {
  result.after = registers.all();
  for (const Access& write : instruction.writes) {
    result.freed[write.reg] = !result.after[write.reg];
    registers.set(write.reg, true);
  }
  result.pressure = registers.counts();
  live.undo_writes(instruction);
  for (const Access& read : instruction.reads) {
    result.freed[read.reg] = result.freed[read.reg] || live.parts(read.reg) == 0;
  }
  live.add_reads(instruction);
  for (const auto* accesses : {&instruction.writes, &instruction.reads, &instruction.undefines}) {
    for (const Access& access : *accesses) {
      registers.set(access.reg, live.parts(access.reg) != 0);
    }
  }
  result.before = registers.all();
  for (size_t file = 0; file < result.pressure.size(); ++file) {
    result.pressure[file] = std::max(result.pressure[file], registers.counts()[file]);
  }
}

void summarise(const Listing& listing, const Block& block, const Liveness& liveness,
               const Packing& packing, BlockLiveness& result) {
  LiveParts incoming_reads(packing);
  RegisterSet written;
  result.peak.resize(listing.files.size());
  for (Index at = block.end(); at-- > block.first;) {
    const Instruction& instruction = listing.instructions[at];
    incoming_reads.undo_writes(instruction);
    incoming_reads.add_reads(instruction);
    for (const Access& write : instruction.writes) {
      written.set(write.reg);
    }
    for (size_t file = 0; file < listing.files.size(); ++file) {
      result.peak[file] = std::max(result.peak[file], liveness.instructions[at].pressure[file]);
    }
  }
  result.used = incoming_reads.registers();
  result.unused = result.live_in & ~result.used;
  result.reused = result.live_in & written;
  result.killed = result.live_in & ~result.live_out;
  result.local = written & ~result.live_in & ~result.live_out;
}

}  // namespace

Liveness compute_liveness(const Listing& listing) {
  const Packing packing(listing);
  const Solution solution = solve(listing, packing);
  Liveness liveness{.instructions = std::vector<InstructionLiveness>(listing.instructions.size()),
                    .peaks = std::vector<Peak>(listing.files.size())};
  for (Index index = 0; index < listing.blocks.size(); ++index) {
    const Block& block = listing.blocks[index];
    LiveParts live = solution.live_out[index];
    CountedRegisters registers(listing, live.registers());
    BlockLiveness summary{.live_out = registers.all()};
    for (Index at = block.end(); at-- > block.first;) {
      step_back(listing.instructions[at], live, registers, liveness.instructions[at]);
    }
    summary.live_in = registers.all();
    summarise(listing, block, liveness, packing, summary);
    liveness.blocks.push_back(std::move(summary));
  }

  for (Index at = 0; at < listing.instructions.size(); ++at) {
    for (size_t file = 0; file < listing.files.size(); ++file) {
      if (liveness.instructions[at].pressure[file] > liveness.peaks[file].live) {
        liveness.peaks[file] = {liveness.instructions[at].pressure[file], at};
      }
    }
  }
  return liveness;
}

}  // namespace shaderlens
