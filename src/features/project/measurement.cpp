// Profiles a revision, and makes the measurement that is saved with it.
#include <algorithm>
#include <filesystem>

#include "model/settings.hpp"
#include "output/profile_json.hpp"
#include "shaderlens/project.hpp"

namespace shaderlens {
namespace {

Json measurement_json(const Profile& profile, const std::string& baseline) {
  Json object = {{"schema", 1}, {"profile", profile_json(profile)}};
  if (profile.comparison && !baseline.empty()) {
    object["baseline"] = baseline;
  }
  object["picture"] = picture_json(profile);
  return object;
}

}  // namespace

void add_workload(const Project& project, const Revision& revision, Workload& workload) {
  const Workload& own = revision.workload;
  const auto fill = [&](auto field) {
    workload.*field = workload.*field ? workload.*field : own.*field;
  };
  fill(&Workload::dispatch);
  fill(&Workload::resolution);
  fill(&Workload::vertices);
  fill(&Workload::elements);
  workload.seed = workload.seed == Workload().seed ? own.seed : workload.seed;
  std::ranges::copy(own.values, std::back_inserter(workload.values));
  for (const auto& [name, path] : own.files) {
    const auto whole = std::filesystem::path(project.folder) / with_forward_slashes(path);
    workload.files.push_back({name, whole.lexically_normal()});
  }
}

std::string to_measurement(const Profile& profile, const std::string& baseline) {
  return print_json(measurement_json(profile, baseline));
}

std::string profile_revision(Request request, ProfileOptions options, const std::string& baseline) {
  request.targets.clear();
  options.wants_picture = true;
  for (Setting& file : options.workload.files) {
    // The measurement names them, and may be shared.
    file.value = std::filesystem::absolute(file.value).lexically_proximate(request.folder);
  }
  const Report report = profile(request, options);
  Json answer = {{"diagnostics", array_of(report.diagnostics, diagnostic_json)}};
  if (report.profile) {
    answer["measurement"] = measurement_json(*report.profile, baseline);
  }
  return compact_json(answer);
}

}  // namespace shaderlens
