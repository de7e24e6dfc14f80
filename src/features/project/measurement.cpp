// Profiles a revision, and makes the measurement that is saved with it.
#include <algorithm>
#include <filesystem>

#include "features/project/json.hpp"
#include "features/project/layout.hpp"
#include "model/settings.hpp"
#include "model/workload.hpp"
#include "shaderlens/project.hpp"

namespace shaderlens {

void add_workload(const Project& project, const Revision& revision, Workload& workload) {
  const Settings stored = {.workload = settings_of(revision).workload};
  workload =
      merge_workloads(std::move(workload), resolve_settings(stored, project.folder).workload);
}

std::string to_measurement(const Profile& profile, const std::string& baseline,
                           const std::optional<Workload>& workload) {
  return print_json(json_of(MeasurementView{baseline, profile, workload}));
}

bool outranks_profile(const std::string& measurement, const Workload& workload) {
  const Json root = Json::parse(measurement, nullptr, false);
  return !workload.replay && root.is_object() &&
         root.value(Json::json_pointer("/profile/workload"), Json()) == recorded_workload;
}

std::string profile_revision(Request request, ProfileOptions options, const std::string& baseline) {
  if (outranks_profile(request.saved_profile,
                       merge_workloads(options.workload, request.workload))) {
    throw Error(
        Status::InputFailed,
        "the capture kept no inputs for this, so a profile would run on made-up ones, and the "
        "recorded counts stay. Record with --inputs, or discard the measurement first");
  }
  request.targets.clear();
  options.wants_picture = true;
  for (Setting& file : options.workload.files) {
    // The measurement names them, and may be shared.
    file.value = std::filesystem::absolute(file.value).lexically_proximate(request.folder);
  }
  const Report report = profile(request, options);
  return compact_json(
      json_of(RunView{report, baseline, merge_workloads(options.workload, request.workload)}));
}

}  // namespace shaderlens
