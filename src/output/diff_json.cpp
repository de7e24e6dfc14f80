// A diff as JSON; docs/json.md describes it.
#include <array>

#include "model/result_json.hpp"
#include "shaderlens/diff.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

template <typename Value>
Json changes_json(const std::vector<Change<Value>>& changes) {
  Json object = Json::object();
  for (const Change<Value>& change : changes) {
    object[change.name.substr(std::min(change.name.find_first_not_of(' '), change.name.size()))] = {
        {"old", change.before}, {"new", change.after}};
  }
  return object;
}

Json line_change_json(const LineChange& line) {
  return {{"file", line.file},
          {"old_line", or_null(line.old_line)},
          {"new_line", or_null(line.new_line)},
          {"old", line.before},
          {"new", line.after},
          {"text", line.text}};
}

Json instruction_change_json(const InstructionChange& change) {
  constexpr std::array edits = {"same", "removed", "added", "moved"};
  return {{"edit", edits.at(static_cast<size_t>(change.edit))},
          {"index", change.index},
          {"text", change.text},
          {"old_text", change.old_text},
          {"place", change.place}};
}

Json shader_diff_json(const ShaderDiff& shader) {
  return {{"name", shader.title},
          {"target", {{"old", shader.target.before}, {"new", shader.target.after}}},
          {"same_code", shader.same_code},
          {"cost_unit", shader.cost_unit},
          {"figures", changes_json(shader.figures)},
          {"verdicts", changes_json(shader.verdicts)},
          {"statistics", changes_json(shader.statistics)},
          {"lines", array_of(shader.lines, line_change_json)},
          {"instructions", array_of(shader.instructions, instruction_change_json)}};
}

}  // namespace

std::string to_json(const Diff& diff) {
  return print_json({{"schema", 1},
                     {"diagnostics", array_of(diff.diagnostics, diagnostic_json)},
                     {"shaders", array_of(diff.shaders, shader_diff_json)}});
}

}  // namespace shaderlens
