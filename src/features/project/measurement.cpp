// Profiles a revision, and makes the measurement that is saved with it.
#include <algorithm>
#include <filesystem>

#include "model/settings.hpp"
#include "model/workload.hpp"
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
  Workload stored = revision.workload;
  for (Setting& file : stored.files) {
    file.value = (std::filesystem::path(project.folder) / with_forward_slashes(file.value))
                     .lexically_normal();
  }
  workload = merge_workloads(std::move(workload), stored);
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
