// The parts of a shader's JSON that are about its machine code.
#include <algorithm>

#include "output/report_json.hpp"

namespace shaderlens {
namespace {

struct InstructionView {
  const Shader& shader;
  Index at = 0;
  const Listing& listing = shader.listing;
  const Instruction& instruction = listing.instructions[at];
  const InstructionLiveness& live = shader.liveness.instructions[at];
  const InstructionCost& cost = shader.cost.instructions[at];
};

struct BlockView {
  const Shader& shader;
  Index index = 0;
  const Listing& listing = shader.listing;
  const Block& block = listing.blocks[index];
  const BlockFlow& flow = shader.control_flow.blocks[index];
  const BlockLiveness& live = shader.liveness.blocks[index];
};

struct LoopView {
  const Shader& shader;
  Index index = 0;
  const Loop& loop = shader.control_flow.loops[index];
  const LoopTrips& trips = shader.cost.runs.loops[index];
};

struct RegisterFileView {
  const Shader& shader;
  bool is_for_page = false;
  Index index = 0;
  const RegisterFile& file = shader.listing.files[index];
};

struct PeakValueView {
  const Listing& listing;
  const PeakValue& value;
};

struct RegisterLifetime {
  std::string_view name;
  /// The first and last of each run of instructions before which it is live.
  std::vector<std::pair<Index, Index>> ranges;
};

struct StaticRuns {
  static constexpr std::string_view constant = "static";
};

JsonTable<unsigned> by_file(const Listing& listing, const std::vector<unsigned>& counts) {
  JsonTable<unsigned> table;
  for (size_t file = 0; file < listing.files.size(); ++file) {
    table.emplace_back(listing.files[file].name, counts[file]);
  }
  return table;
}

/// For each register that is ever read or written.
std::vector<RegisterLifetime> lifetimes_of(const Shader& shader, const RegisterFile& file) {
  const Listing& listing = shader.listing;
  const RegisterSet in_file = registers_of(file);
  std::vector<std::vector<std::pair<Index, Index>>> runs(listing.registers.size());
  RegisterSet touched;
  RegisterSet live;
  for (Index at = 0; at <= listing.instructions.size(); ++at) {
    const bool is_past = at == listing.instructions.size();
    const RegisterSet now =
        is_past ? RegisterSet() : shader.liveness.instructions[at].before & in_file;
    for (const Index reg : members(now ^ live)) {
      if (now[reg]) {
        runs[reg].emplace_back(at, at);
      } else {
        runs[reg].back().second = at - 1;
      }
    }
    live = now;
    touched |= is_past ? now : now | registers_of(listing.instructions[at].writes);
  }
  std::vector<RegisterLifetime> lifetimes;
  for (const Index reg : members(touched & in_file)) {
    lifetimes.push_back({listing.registers[reg].name, std::move(runs[reg])});
  }
  return lifetimes;
}

}  // namespace

std::vector<std::string_view> register_names(const Listing& listing, const RegisterSet& set) {
  std::vector<std::string_view> names;
  for (const Index reg : members(set)) {
    names.emplace_back(listing.registers[reg].name);
  }
  return names;
}

template <>
void describe_json(JsonObject<Dependency>& object) {
  object.name("Dependency");
  object.field("instruction", &Dependency::instruction);
  object.field("kind", &Dependency::kind);
}

template <>
void describe_json(JsonObject<DependencySet>& object) {
  object.name("DependencySet");
  object.field("kind", &DependencySet::kind);
  object.field("instructions", &DependencySet::instructions);
  object.field("sets", &DependencySet::sets);
}

template <>
void describe_json(JsonObject<InstructionView>& object) {
  object.name("Instruction");
  object.field("offset", [](auto& it) { return it.instruction.offset; });
  object.field("size", [](auto& it) { return it.instruction.size; });
  object.field("text", [](auto& it) { return it.instruction.text; });
  object.field("opcode", [](auto& it) { return it.instruction.opcode; });
  object.field("unit", [](auto& it) { return largest(it.cost.issue); });
  object.field("cycles", [](auto& it) { return it.cost.cycles; }, from_zero);
  object.field("by_unit", [](auto& it) { return it.cost.issue; }, from_zero);
  object.field("latency", [](auto& it) { return it.instruction.latency; });
  object.field("stall", [](auto& it) { return it.cost.stall; }, from_zero);
  object.field("repeat", [](auto& it) { return it.instruction.repeat; }, from_one);
  object.field("locations", [](auto& it) { return it.shader.correlation.by_instruction[it.at]; });
  object.field("role", [](auto& it) { return it.instruction.role; });
  object.field("reads", [](auto& it) {
    return register_names(it.listing, registers_of(it.instruction.reads));
  });
  object.field("writes", [](auto& it) {
    return register_names(it.listing, registers_of(it.instruction.writes));
  });
  object.field("born", [](auto& it) {
    return register_names(it.listing, it.live.after & ~(it.live.before & ~it.live.freed));
  });
  object.field("freed", [](auto& it) { return register_names(it.listing, it.live.freed); });
  object.field("live", [](auto& it) { return by_file(it.listing, it.live.pressure); });
  object.field("depends_on", [](auto& it) { return it.shader.dependencies.depends_on[it.at]; });
  object.field("dependents", [](auto& it) { return it.shader.dependencies.dependents[it.at]; });
  object.optional_field("depends_on_sets",
                        [](auto& it) { return it.shader.dependencies.depends_on_sets[it.at]; });
}

template <>
void describe_json(JsonObject<Successor>& object) {
  object.name("Successor");
  object.field("block", &Successor::block);
  object.field("kind", &Successor::kind);
  object.field("scope", &Successor::scope);
  object.field("back", &Successor::back);
}

template <>
void describe_json(JsonObject<BlockView>& object) {
  const auto registers = [&](std::string_view name, RegisterSet BlockLiveness::* set) {
    object.field(name, [&](auto& it) { return register_names(it.listing, it.live.*set); });
  };
  object.name("Block");
  object.field("name", [](auto& it) { return it.block.name; });
  object.field("first", [](auto& it) { return it.block.first; });
  object.field("count", [](auto& it) { return it.block.count; }, from_one);
  object.field("loop_depth", [](auto& it) { return it.flow.loop_depth; });
  object.field("loop", [](auto& it) { return it.flow.loop; });
  object.field("successors", [](auto& it) { return it.flow.successors; });
  object.field("predecessors", [](auto& it) { return it.flow.predecessors; });
  object.field("divergent", [](auto& it) { return it.block.divergent; });
  object.field("preamble", [](auto& it) { return it.block.preamble; });
  object.field("runs", [](auto& it) { return it.shader.cost.runs.blocks[it.index]; }, from_zero);
  object.field("runs_basis", [](auto& it) {
    using Basis = std::variant<StaticRuns, RunBasis>;
    const std::vector<RunBasis>& bases = it.shader.cost.runs.bases;
    return bases.empty() ? Basis() : Basis(bases[it.index]);
  });
  object.field("peak_live", [](auto& it) { return by_file(it.listing, it.live.peak); });
  registers("live_in", &BlockLiveness::live_in);
  registers("live_out", &BlockLiveness::live_out);
  registers("used", &BlockLiveness::used);
  registers("unused", &BlockLiveness::unused);
  registers("reused", &BlockLiveness::reused);
  registers("killed", &BlockLiveness::killed);
  registers("local", &BlockLiveness::local);
}

template <>
void describe_json(JsonObject<LoopView>& object) {
  const auto trips = [](auto& it) {
    using Trips = std::variant<unsigned, double>;
    return it.trips.measured ? Trips(*it.trips.measured) : Trips(it.trips.trips);
  };
  object.name("Loop");
  object.field("header", [](auto& it) { return it.loop.header; });
  object.field("blocks", [](auto& it) { return it.loop.blocks; });
  object.field("depth", [](auto& it) { return it.loop.depth; }, from_one);
  object.field("parent", [](auto& it) { return it.loop.parent; });
  object.field("trips", trips, from_zero);
  object.field("trips_basis", [](auto& it) { return it.trips.basis; });
  object.field("exits", [](auto& it) { return it.trips.exits; });
}

template <>
void describe_json(JsonObject<PeakValueView>& object) {
  object.name("PeakValue");
  object.field("register", [](auto& it) { return it.listing.registers[it.value.reg].name; });
  object.field("made_by", [](auto& it) { return it.value.made_by; });
  object.field("made_at", [](auto& it) { return it.value.made_at; });
  object.field("last_used_by", [](auto& it) { return it.value.last_used_by; });
  object.field("last_used_at", [](auto& it) { return it.value.last_used_at; });
}

template <>
void describe_json(JsonObject<RegisterLifetime>& object) {
  object.name("Lifetime");
  object.field("register", &RegisterLifetime::name);
  object.field("ranges", &RegisterLifetime::ranges);
}

template <>
void describe_json(JsonObject<RegisterFileView>& object) {
  object.name("RegisterFile");
  object.field("name", [](auto& it) { return it.file.name; });
  object.field("scope", [](auto& it) { return it.file.per_lane ? Scope::Lane : Scope::Wave; });
  object.field("special", [](auto& it) { return it.file.special; });
  object.field("allocated", [](auto& it) { return it.file.allocated; });
  object.field("peak_live", [](auto& it) { return it.shader.liveness.peaks[it.index].live; });
  object.field("peak_at", [](auto& it) { return it.shader.liveness.peaks[it.index].at; });
  object.field("demand_before_scheduling",
               [](auto& it) { return it.file.demand_before_scheduling; });
  object.field("peak_values", [](auto& it) {
    return views_of<PeakValueView>(it.shader.peak_values[it.index], it.shader.listing);
  });
  object.optional_field("lifetimes", [](auto& it) {
    return it.is_for_page ? std::optional(lifetimes_of(it.shader, it.file)) : std::nullopt;
  });
}

template <>
void describe_json(JsonObject<Location>& object) {
  object.name("Location");
  object.field("file", &Location::file);
  object.field("line", &Location::line, from_one);
  object.field("column", &Location::column, from_one);
  object.field("function", &Location::function);
  object.field("caller", &Location::caller);
}

template <>
void describe_json(JsonObject<SourceLine>& object) {
  object.name("SourceLine");
  object.field("file", &SourceLine::file);
  object.field("line", &SourceLine::line, from_one);
  object.field("instructions", &SourceLine::instructions);
  object.field("inlined", &SourceLine::inlined);
}

template <>
void describe_json(JsonObject<CodeView>& object) {
  object.field("register_files", [](auto& it) {
    return indexed_views<RegisterFileView>(it.shader.listing.files.size(), it.shader,
                                           it.is_for_page);
  });
  object.field("locations", [](auto& it) { return it.shader.correlation.locations; });
  object.field("lines", [](auto& it) { return it.shader.correlation.lines; });
  object.field("loops", [](auto& it) {
    return indexed_views<LoopView>(it.shader.control_flow.loops.size(), it.shader);
  });
  object.field("blocks", [](auto& it) {
    return indexed_views<BlockView>(it.shader.listing.blocks.size(), it.shader);
  });
  object.field("instructions", [](auto& it) {
    return indexed_views<InstructionView>(it.shader.listing.instructions.size(), it.shader);
  });
  object.optional_field("dependency_sets", [](auto& it) { return it.shader.dependencies.sets; });
}

}  // namespace shaderlens
