// The parts of the JSON that are about cost and advice.
#include "output/cost_json.hpp"

#include "model/result_json.hpp"
#include "output/views.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

Json amounts_json(const Amounts& amounts, double divisor = 1) {
  Json object = Json::object();
  for (const auto& [name, amount] : ranked(amounts)) {
    object[name] = amount / divisor;
  }
  return object;
}

Json function_json(const FunctionCost& function) {
  return {{"name", function.name}, {"self", function.self}, {"inclusive", function.inclusive}};
}

Json call_json(const CallCost& call) {
  Json object = function_json(call.function);
  object["depth"] = call.depth;
  object["site"] = or_null(call.site);
  return object;
}

Json unpinned_json(const Unpinned& unpinned) {
  return {{"total", unpinned.cost},
          {"instructions", unpinned.instructions},
          {"peak_live", unpinned.peak_live},
          {"waves", unpinned.waves}};
}

}  // namespace

Json cost_json(const Report& report, const Shader& shader) {
  const Cost& cost = shader.cost;
  const std::vector<Tag>& figures = shader.listing.figures;
  const auto estimate = std::ranges::find(figures, "estimate", &Tag::name);
  const auto line_json = [&](const LineCost& line) {
    return Json{{"file", line.file},
                {"line", line.line},
                {"self", line.self},
                {"inclusive", line.inclusive},
                {"stall", line.stall},
                {"by_unit", amounts_json(line.by_unit)},
                {"status", name_of(line.fate)},
                {"text", text_of(report, line.file, line.line, longest_quoted_line)}};
  };
  return {{"unit", "issue cycles per wave"},
          {"total", cost.total},
          {"total_per_64_invocations", cost.total * comparable_scale(shader)},
          {"unattributed", cost.unattributed},
          {"shortest_path", cost.shortest_path},
          {"longest_path", cost.longest_path},
          {"stall", cost.stall},
          {"preamble", cost.preamble},
          {"compiler_estimate", estimate == figures.end() ? Json() : Json(estimate->value)},
          {"bound", cost.bound},
          {"by_unit", amounts_json(cost.by_unit)},
          {"share_of_bound", amounts_json(cost.by_unit, bound_cycles(cost))},
          {"unattributed_by_role", amounts_json(cost.by_role)},
          {"share_16_bit", or_null(cost.share_16_bit)},
          {"unpinned", shader.unpinned ? unpinned_json(*shader.unpinned) : Json()},
          {"lines", array_of(cost.lines, line_json)},
          {"functions", array_of(cost.functions, function_json)},
          {"calls", array_of(cost.calls, call_json)}};
}

Json advice_json(const Advice& advice) {
  return {{"id", advice.id},
          {"message", advice.message},
          {"location", or_null(advice.location)},
          {"evidence", advice.evidence},
          {"remedy", advice.remedy},
          {"gain", advice.gain},
          {"instructions", advice.instructions}};
}

Json mean_share_json(const Report& report, const MeanShare& share) {
  Json by_target;
  for (size_t index = 0; index < share.by_target.size(); ++index) {
    by_target[report.results[index].target.name] = share.by_target[index];
  }
  return {{"stage", name_of(share.stage)},
          {"file", share.file},
          {"line", share.line},
          {"self", share.self},
          {"inclusive", share.inclusive},
          {"by_target", by_target}};
}

}  // namespace shaderlens
