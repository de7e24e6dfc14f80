#include "engine/specialisation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compile/spirv/specialise.hpp"

namespace shaderlens {
namespace {

void check_and_show(const std::vector<Setting>& settings, const spirv::Matches& matches,
                    const std::string& what, const std::string& topic, Report& report) {
  std::vector<std::string> shown;
  for (const Setting& setting : settings) {
    if (!matches.taken.contains(setting.name)) {
      throw Error(Status::WrongUsage,
                  fmt::format("there is no {} `{}`; {}{}", what, setting.name,
                              matches.offered.empty() ? "the shader has none" : "there are ",
                              fmt::join(matches.offered, ", ")));
    }
    shown.push_back(setting.name + " = " + setting.value);
  }
  if (!shown.empty()) {
    report.assumptions.push_back({topic, fmt::to_string(fmt::join(shown, "; "))});
  }
}

}  // namespace

void set_constants(std::vector<PipelineStage>& stages, const Request& request, Report& report) {
  spirv::Matches matches;
  for (PipelineStage& stage : stages) {
    spirv::set_constants(stage.module, request.constants, matches);
  }
  check_and_show(request.constants, matches, "specialisation constant", "constants", report);
  if (matches.offered.size() > matches.taken.size()) {
    report.assumptions.push_back(
        {"constants", fmt::format("defaults, unless --constant sets them: {}",
                                  fmt::join(matches.offered, ", "))});
  }
}

void pin_uniforms(Job& job, const Request& request, Report& report) {
  spirv::Matches matches;
  for (StageCode& stage : job.stages) {
    spirv::Module module = spirv::from_words(stage.spirv);
    spirv::pin_uniforms(module, request.pins, matches);
    stage.spirv = to_words(module);
  }
  check_and_show(request.pins, matches, "scalar or vector uniform", "pinned", report);
}

}  // namespace shaderlens
