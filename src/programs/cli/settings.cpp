#include "programs/cli/settings.hpp"

#include <algorithm>

#include "programs/cli/commands.hpp"

namespace shaderlens::cli {

void add_setting(const std::string& text, const std::string& usage,
                 std::vector<Setting>& settings) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
    throw Error(Status::WrongUsage, usage + ", not `" + text + "`");
  }
  const Setting setting{text.substr(0, equals), text.substr(equals + 1)};
  std::erase_if(settings, [&](const Setting& earlier) { return earlier.name == setting.name; });
  settings.push_back(setting);
}

bool has_workload(const AnalyzeOptions& options) {
  const Workload& given = options.settings.workload;
  return given.dispatch || given.resolution || given.vertices || given.elements ||
         !given.values.empty() || !given.textures.empty();
}

Report analyze_as_given(const Request& request, const Workload& given) {
  Report report = analyze(request);
  const auto lacks = [&](const std::vector<Stage>& stages) {
    return !report.results.empty() && std::ranges::none_of(stages, [&](Stage stage) {
      return has_stage(report.results.front(), stage);
    });
  };
  note_inputs(report);
  using enum Stage;
  if (given.dispatch && lacks({Compute, Task, Mesh, RayGeneration, Intersection, AnyHit, ClosestHit,
                               Miss, Callable})) {
    throw Error(Status::WrongUsage, "no shader here is dispatched; give a draw a resolution");
  }
  if (given.vertices && lacks({Vertex, Hull, Domain, Geometry})) {
    throw Error(Status::WrongUsage, lacks({Compute})
                                        ? "a number of vertices needs a vertex shader"
                                        : "a compute shader has no vertices; give it a dispatch");
  }
  return report;
}

bool has_input(const Workload& workload, const std::string& name) {
  return std::ranges::count(workload.values, name, &Setting::name) != 0 ||
         std::ranges::count(workload.textures, name, &Setting::name) != 0;
}

void refuse_unread_inputs(const Report& report, const Workload& given) {
  std::vector<Diagnostic> errors;
  for (const Diagnostic& diagnostic : report.diagnostics) {
    if (has_input(given, diagnostic.unread_input)) {
      errors.emplace_back(diagnostic).severity = Severity::Error;
    }
  }
  if (!errors.empty()) {
    // One may say why a name is unknown.
    std::ranges::copy_if(
        report.diagnostics, std::back_inserter(errors), [](const Diagnostic& each) {
          return each.severity == Severity::Warning && each.unread_input.empty() && each.line == 0;
        });
    throw Error(Status::WrongUsage, std::move(errors));
  }
}

}  // namespace shaderlens::cli
