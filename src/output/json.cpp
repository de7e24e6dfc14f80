// The report as JSON; docs/json.md has a sample.
#include "model/result_json.hpp"
#include "model/settings.hpp"
#include "output/cost_json.hpp"
#include "output/page_json.hpp"
#include "output/profile_json.hpp"
#include "output/views.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

Json names(const Listing& listing, const RegisterSet& set) {
  return array_of(members(set), [&](Index reg) { return listing.registers[reg].name; });
}

Json by_file(const Listing& listing, const std::vector<unsigned>& counts) {
  Json object = Json::object();
  for (size_t file = 0; file < listing.files.size(); ++file) {
    object[listing.files[file].name] = counts[file];
  }
  return object;
}

Json dependencies_json(const std::vector<Dependency>& dependencies) {
  return array_of(dependencies, [](const Dependency& dependency) {
    return Json{{"instruction", dependency.instruction}, {"kind", name_of(dependency.kind)}};
  });
}

Json instruction_json(const Shader& shader, Index at) {
  const Listing& listing = shader.listing;
  const Instruction& instruction = listing.instructions[at];
  const InstructionLiveness& live = shader.liveness.instructions[at];
  const InstructionCost& cost = shader.cost.instructions[at];
  return {{"offset", instruction.offset},
          {"size", instruction.size},
          {"text", instruction.text},
          {"opcode", instruction.opcode},
          {"unit", largest(cost.issue)},
          {"cycles", cost.cycles},
          {"by_unit", cost.issue},
          {"latency", instruction.latency},
          {"stall", cost.stall},
          {"repeat", instruction.repeat},
          {"locations", shader.correlation.by_instruction[at]},
          {"role", name_of(instruction.role)},
          {"reads", names(listing, registers_of(instruction.reads))},
          {"writes", names(listing, registers_of(instruction.writes))},
          {"born", names(listing, live.after & ~(live.before & ~live.freed))},
          {"freed", names(listing, live.freed)},
          {"live", by_file(listing, live.pressure)},
          {"depends_on", dependencies_json(shader.dependencies.depends_on[at])},
          {"dependents", dependencies_json(shader.dependencies.dependents[at])}};
}

Json block_json(const Shader& shader, Index index) {
  const Listing& listing = shader.listing;
  const Block& block = listing.blocks[index];
  const BlockFlow& flow = shader.control_flow.blocks[index];
  const BlockLiveness& live = shader.liveness.blocks[index];
  const auto successor_json = [](const Successor& successor) {
    return Json{{"block", successor.block},
                {"kind", name_of(successor.kind)},
                {"scope", name_of(successor.scope)},
                {"back", successor.back}};
  };
  return {{"name", block.name},
          {"first", block.first},
          {"count", block.count},
          {"loop_depth", flow.loop_depth},
          {"loop", or_null(flow.loop)},
          {"successors", array_of(flow.successors, successor_json)},
          {"predecessors", flow.predecessors},
          {"divergent", block.divergent},
          {"preamble", block.preamble},
          {"runs", shader.cost.runs.blocks[index]},
          {"runs_basis",
           shader.cost.runs.bases.empty() ? "static" : name_of(shader.cost.runs.bases[index])},
          {"peak_live", by_file(listing, live.peak)},
          {"live_in", names(listing, live.live_in)},
          {"live_out", names(listing, live.live_out)},
          {"used", names(listing, live.used)},
          {"unused", names(listing, live.unused)},
          {"reused", names(listing, live.reused)},
          {"killed", names(listing, live.killed)},
          {"local", names(listing, live.local)}};
}

Json file_json(const Shader& shader, Index index) {
  const RegisterFile& file = shader.listing.files[index];
  const auto value_json = [&](const PeakValue& value) {
    return Json{{"register", shader.listing.registers[value.reg].name},
                {"made_by", value.made_by},
                {"made_at", value.made_at},
                {"last_used_by", value.last_used_by},
                {"last_used_at", value.last_used_at}};
  };
  return {{"name", file.name},
          {"scope", name_of(file.per_lane ? Scope::Lane : Scope::Wave)},
          {"special", file.special},
          {"allocated", file.allocated},
          {"peak_live", shader.liveness.peaks[index].live},
          {"peak_at", shader.liveness.peaks[index].at},
          {"demand_before_scheduling", or_null(file.demand_before_scheduling)},
          {"peak_values", array_of(shader.peak_values[index], value_json)}};
}

Json each_index(const Shader& shader, size_t count, Json (*convert)(const Shader&, Index)) {
  Json array = Json::array();
  for (Index index = 0; index < count; ++index) {
    array.push_back(convert(shader, index));
  }
  return array;
}

Json location_json(const Location& location) {
  return {{"file", location.file},
          {"line", location.line},
          {"column", location.column},
          {"function", location.function},
          {"caller", or_null(location.caller)}};
}

Json line_json(const SourceLine& line) {
  return {{"file", line.file},
          {"line", line.line},
          {"instructions", line.instructions},
          {"inlined", line.inlined}};
}

Json loop_json(const Shader& shader, Index index) {
  const Loop& loop = shader.control_flow.loops[index];
  const LoopTrips& trips = shader.cost.runs.loops[index];
  return {{"header", loop.header},
          {"blocks", loop.blocks},
          {"depth", loop.depth},
          {"parent", or_null(loop.parent)},
          {"trips", trips.measured ? Json(*trips.measured) : Json(trips.trips)},
          {"trips_basis", name_of(trips.basis)},
          {"exits", trips.exits}};
}

Json occupancy_json(const Shader& shader) {
  const Occupancy& occupancy = shader.occupancy;
  const Resources& resources = shader.listing.resources;
  const auto allowance_json = [](const Allowance& each) {
    return Json{
        {"limiter", each.limiter}, {"name", each.name}, {"used", each.used}, {"waves", each.waves}};
  };
  const auto saving_json = [](const Saving& each) {
    return Json{{"name", each.name}, {"amount", each.amount}};
  };
  Json step;
  if (occupancy.next_step) {
    step = {{"waves", occupancy.next_step->waves},
            {"savings", array_of(occupancy.next_step->savings, saving_json)},
            {"message", describe_next_step(shader)}};
  }
  return {{"waves", occupancy.waves},
          {"max_waves", resources.max_waves},
          {"limiter", occupancy.limiter},
          {"unit", resources.unit},
          {"driver_waves", or_null(resources.driver_waves)},
          {"resources", array_of(occupancy.allowances, allowance_json)},
          {"next_step", step}};
}

void add_counts(const Shader& shader, const std::string& name, Json& object) {
  for (const Count& count : shader.counts) {
    object[name + "_statistics"][count.name] = count.main.value;
    object[name + "_preamble_statistics"][count.name] = count.preamble.value;
    object[name + "_statistic_locations"][count.name] = {
        {"main", locations_of(shader.correlation, count.main.instructions)},
        {"preamble", locations_of(shader.correlation, count.preamble.instructions)}};
  }
}

Json shader_json(const Report& report, const Shader& shader, const std::string& counts_name) {
  const Listing& listing = shader.listing;
  Json object = {{"name", shader.name},
                 {"stages", array_of(shader.stages, [](Stage stage) { return name_of(stage); })},
                 {"file", shader.file},
                 {"entry", shader.entry},
                 {"primary", shader.is_primary},
                 {"wave_size", listing.wave_size},
                 {"hardware_stage", listing.resources.hardware_stage},
                 {"code_hash", shader.code_hash},
                 {"driver_statistics", statistics_json(shader.driver_statistics)},
                 {"inputs", names(listing, registers_of(listing.inputs))}};
  object["occupancy"] = occupancy_json(shader);
  add_counts(shader, counts_name, object);
  object["cost"] = cost_json(report, shader);
  object["advice"] = array_of(shader.advice, advice_json);
  object["register_files"] = each_index(shader, listing.files.size(), file_json);
  object["locations"] = array_of(shader.correlation.locations, location_json);
  object["lines"] = array_of(shader.correlation.lines, line_json);
  object["loops"] = each_index(shader, shader.control_flow.loops.size(), loop_json);
  object["blocks"] = each_index(shader, listing.blocks.size(), block_json);
  object["instructions"] = each_index(shader, listing.instructions.size(), instruction_json);
  if (!shader.intermediates.empty()) {
    object["intermediates"] = array_of(shader.intermediates, intermediate_json);
  }
  if (Json live = live_json(report, shader.stages, &shader); !live.is_null()) {
    object["live"] = std::move(live);
  }
  return object;
}

Json result_json(const Report& report, const TargetResult& result) {
  Json object = {{"target", result.target.name},
                 {"compilers", {{"frontend", result.frontend}, {"backend", result.backend}}},
                 {"route", result.route},
                 {"tracing", name_of(result.tracing)}};
  object["shaders"] = array_of(result.shaders, [&](const Shader& shader) {
    return shader_json(report, shader, result.counts_name);
  });
  return object;
}

}  // namespace

Json report_json(const Report& report) {
  const auto assumption_json = [](const Assumption& assumption) {
    return Json{{"topic", assumption.topic}, {"value", assumption.value}};
  };
  Json root = {{"schema", 1},
               {"diagnostics", array_of(report.diagnostics, diagnostic_json)},
               {"assumptions", array_of(report.assumptions, assumption_json)}};
  root["results"] = array_of(
      report.results, [&](const TargetResult& result) { return result_json(report, result); });
  if (report.device_result) {
    root["results"].push_back(device_result_json(report, *report.device_result));
  }
  if (report.profile) {
    root["profile"] = profile_json(*report.profile);
  }
  root["mean_shares"] = array_of(
      report.mean_shares, [&](const MeanShare& share) { return mean_share_json(report, share); });
  root["state"] = state_json(report.state);
  root["inferred"] = report.inferred;
  return root;
}

std::string to_json(const Report& report) {
  return print_json(report_json(report));
}

}  // namespace shaderlens
