#include "model/listing_json.hpp"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/assertion.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

using nlohmann::json;

constexpr unsigned conditional_flag = 1;
constexpr unsigned whole_wave_flag = 2;

[[noreturn]] void refuse(const std::string& reason) {
  throw Error(Status::ToolFailed, "the driver's listing is malformed: " + reason);
}

/// Exporters leave out empty lists.
const json& list(const json& object, const char* name) {
  static const json empty = json::array();
  const auto found = object.find(name);
  return found == object.end() ? empty : *found;
}

Index intern(std::vector<std::string>& names, const json& name) {
  const auto& text = name.get_ref<const std::string&>();
  const auto index = static_cast<Index>(std::ranges::find(names, text) - names.begin());
  if (index == names.size()) {
    names.push_back(text);
  }
  return index;
}

std::vector<Index> intern_all(std::vector<std::string>& names, const json& items) {
  std::vector<Index> indices;
  for (const json& item : items) {
    indices.push_back(intern(names, item));
  }
  return indices;
}

void add_file(const json& item, Listing& listing) {
  RegisterFile file{.name = item.at("name"),
                    .per_lane = item.at("per_lane"),
                    .special = item.at("special"),
                    .parts = item.at("parts"),
                    .first = static_cast<Index>(listing.registers.size()),
                    .count = static_cast<Index>(item.at("registers").size()),
                    .allocated = item.value("allocated", 0U)};
  if (item.contains("demand_before_scheduling")) {
    file.demand_before_scheduling = item.at("demand_before_scheduling").get<unsigned>();
  }
  if (!std::has_single_bit(file.parts) || file.parts > 64 ||
      file.first + file.count > max_registers) {
    refuse("register file " + file.name + " is too large");
  }
  for (const json& name : item.at("registers")) {
    listing.registers.push_back({name, static_cast<Index>(listing.files.size())});
  }
  listing.files.push_back(std::move(file));
}

std::vector<Access> read_accesses(const json& items, const Listing& listing) {
  std::vector<Access> accesses;
  for (const json& item : items) {
    const Index file_index = item.at(0);
    const Index index = item.at(1);
    const uint64_t parts = item.at(2);
    const unsigned flags = item.at(3);
    if (file_index >= listing.files.size()) {
      refuse("no register file for " + item.dump());
    }
    const RegisterFile& file = listing.files[file_index];
    if (index >= file.count || std::cmp_greater(std::bit_width(parts), file.parts)) {
      refuse("no register " + item.dump());
    }
    accesses.push_back({.reg = file.first + index,
                        .parts = parts,
                        .conditional = (flags & conditional_flag) != 0,
                        .whole_wave = (flags & whole_wave_flag) != 0 || !file.per_lane});
  }
  return accesses;
}

std::vector<Tag> read_tags(const json& items) {
  std::vector<Tag> tags;
  for (const json& pair : items) {
    tags.push_back({pair.at(0), pair.at(1)});
  }
  return tags;
}

Instruction read_instruction(const json& item, Listing& listing) {
  const std::optional<Role> role = role_named(item.at("role").get<std::string>());
  if (!role) {
    fail_assertion("an instruction has a known role");
  }
  Instruction instruction{.offset = item.at("offset"),
                          .size = item.at("size"),
                          .text = item.at("text"),
                          .opcode = item.at("opcode"),
                          .role = *role,
                          .origins = list(item, "origins"),
                          .reads = read_accesses(list(item, "reads"), listing),
                          .writes = read_accesses(list(item, "writes"), listing),
                          .undefines = read_accesses(list(item, "undefines"), listing),
                          .latency = item.at("latency"),
                          .repeat = item.at("repeat"),
                          .signals = intern_all(listing.counters, list(item, "signals")),
                          .loads = intern_all(listing.memory_spaces, list(item, "loads")),
                          .stores = intern_all(listing.memory_spaces, list(item, "stores")),
                          .tags = read_tags(list(item, "tags"))};
  if (item.contains("stays")) {
    instruction.bound = LoopBound{item.at("stays"), item.at("trips"), item.at("exact")};
  }
  for (const json& pair : list(item, "issue")) {
    instruction.issue.push_back({pair.at(0), pair.at(1)});
  }
  for (const json& pair : list(item, "waits")) {
    instruction.waits.push_back({intern(listing.counters, pair.at(0)), pair.at(1)});
  }
  return instruction;
}

std::vector<Edge> read_edges(const json& items, size_t block_count, const Listing& listing) {
  std::vector<Edge> edges;
  for (const json& item : items) {
    const std::optional<EdgeKind> kind = edge_kind_named(item.at("kind").get<std::string>());
    if (!kind || item.at("block") >= block_count) {
      refuse("no edge " + item.dump());
    }
    edges.push_back({item.at("block"), *kind, read_accesses(list(item, "undefines"), listing)});
  }
  return edges;
}

void add_blocks(const json& items, Listing& listing) {
  Index next = 0;
  for (const json& item : items) {
    Block block{.name = item.at("name"),
                .first = item.at("first"),
                .count = item.at("count"),
                .divergent = item.at("divergent"),
                .preamble = item.at("preamble"),
                .guard = item.at("guard"),
                .leaves_loop = item.value("leaves_loop", false),
                .wave_edges = read_edges(list(item, "wave_edges"), items.size(), listing),
                .lane_edges = read_edges(list(item, "lane_edges"), items.size(), listing)};
    if (block.first != next || block.count == 0) {
      refuse("block " + block.name + " is empty or out of order");
    }
    next = block.end();
    listing.blocks.push_back(std::move(block));
  }
  if (next == 0 || next != listing.instructions.size()) {
    refuse("the blocks do not cover the instructions");
  }
}

Limit read_limit(const json& item) {
  Limit limit{item.at("limiter"), item.at("name"),  item.at("used"),       item.at("capacity"),
              item.at("granule"), item.at("sizes"), item.at("waves_each"), item.at("shared_by")};
  if (limit.used == 0 || limit.granule == 0 || limit.shared_by == 0) {
    refuse("no limit " + item.dump());
  }
  return limit;
}

void apply_resources(const json& item, Listing& listing) {
  for (RegisterFile& file : listing.files) {
    file.allocated = item.at("allocated").value(file.name, file.allocated);
  }
  Resources& resources = listing.resources;
  resources = {.hardware_stage = item.at("hardware_stage"),
               .unit = item.at("unit"),
               .max_waves = item.at("max_waves"),
               .workgroup_waves = item.at("workgroup_waves"),
               .units_per_core = item.at("units_per_core")};
  if (const unsigned waves = item.at("driver_waves"); waves != 0) {
    resources.driver_waves = waves;
  }
  std::ranges::transform(item.at("limits"), std::back_inserter(resources.limits), read_limit);
}

}  // namespace

Listing read_listing(std::string_view listing, std::string_view resources) {
  try {
    const json root = json::parse(listing);
    Listing result{.wave_size = root.at("wave_size"),
                   .figures = read_tags(list(root, "figures")),
                   .code = list(root, "code")};
    for (const json& item : root.at("files")) {
      add_file(item, result);
    }
    result.inputs = read_accesses(list(root, "inputs"), result);
    for (const json& item : root.at("instructions")) {
      result.instructions.push_back(read_instruction(item, result));
    }
    add_blocks(root.at("blocks"), result);
    apply_resources(json::parse(resources), result);
    return result;
  } catch (const json::exception& error) {
    refuse(error.what());
  }
}

}  // namespace shaderlens
