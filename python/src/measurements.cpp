// Profiles: what to run, and what it showed.
#include "binding.hpp"

namespace shaderlens::python {
namespace {

nb::bytes bytes_of(const std::string& bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

template <std::vector<std::string> Profile::* Member>
std::vector<nb::bytes> kept_bytes_of(const Profile& profile) {
  std::vector<nb::bytes> all;
  std::ranges::transform(profile.*Member, std::back_inserter(all), bytes_of);
  return all;
}

}  // namespace

void bind_measurements(nb::module_& module) {
  bind_enum<Verdict>(module, "Verdict", {"WITHIN_NOISE", "FASTER", "SLOWER"});
  bind_enum<OutputCheck>(module, "OutputCheck", {"SAME", "UNSTEADY", "CHANGED"});
  bind_value<ProfileOptions>(
      module, "ProfileOptions", FIELD(ProfileOptions, workload), FIELD(ProfileOptions, repeats),
      FIELD(ProfileOptions, run_limit), FIELD(ProfileOptions, checks_bounds),
      FIELD(ProfileOptions, counters), FIELD(ProfileOptions, wants_picture),
      FIELD(ProfileOptions, kept_buffers), FIELD(ProfileOptions, baseline),
      FIELD(ProfileOptions, counts_whole), FIELD(ProfileOptions, kept_images));
  bind_result<Executions>(module, "Executions", FIELD(Executions, invocations),
                          FIELD(Executions, waves));
  bind_result<PlaceRuns>(module, "PlaceRuns", FIELD(PlaceRuns, file), FIELD(PlaceRuns, line),
                         FIELD(PlaceRuns, function), FIELD(PlaceRuns, runs));
  bind_result<LoopRuns>(module, "LoopRuns", FIELD(LoopRuns, file), FIELD(LoopRuns, line),
                        FIELD(LoopRuns, entries), FIELD(LoopRuns, trips));
  bind_result<StageCounts>(
      module, "StageCounts", FIELD(StageCounts, stage), FIELD(StageCounts, spirv_hash),
      FIELD(StageCounts, has_waves), FIELD(StageCounts, wave_size), FIELD(StageCounts, counters),
      FIELD(StageCounts, blocks), FIELD(StageCounts, lines), FIELD(StageCounts, loops));
  bind_result<Timing>(module, "Timing", FIELD(Timing, median), FIELD(Timing, lower_quartile),
                      FIELD(Timing, upper_quartile), FIELD(Timing, samples));
  bind_result<TimeComparison>(module, "TimeComparison", FIELD(TimeComparison, baseline),
                              FIELD(TimeComparison, ratio), FIELD(TimeComparison, lowest),
                              FIELD(TimeComparison, highest), FIELD(TimeComparison, verdict),
                              FIELD(TimeComparison, outputs), FIELD(TimeComparison, ranges));
  bind_result<TimelineLane>(module, "TimelineLane", FIELD(TimelineLane, stage),
                            FIELD(TimelineLane, waves), FIELD(TimelineLane, in_flight),
                            FIELD(TimelineLane, peak), FIELD(TimelineLane, mean_life),
                            FIELD(TimelineLane, cores), FIELD(TimelineLane, peak_per_core));
  bind_result<Timeline>(module, "Timeline", FIELD(Timeline, ticks), FIELD(Timeline, lanes),
                        FIELD(Timeline, time));
  bind_result<Counter>(module, "Counter", FIELD(Counter, name), FIELD(Counter, category),
                       FIELD(Counter, description), FIELD(Counter, unit), FIELD(Counter, value));
  bind_result<LiveDevice>(module, "LiveDevice", FIELD(LiveDevice, name), FIELD(LiveDevice, driver),
                          FIELD(LiveDevice, is_cpu), FIELD(LiveDevice, cores),
                          FIELD(LiveDevice, waves_per_core));
  bind_result<InputValue>(module, "InputValue", FIELD(InputValue, name), FIELD(InputValue, value),
                          FIELD(InputValue, is_synthetic));
  bind_result<DeviceOffer>(module, "DeviceOffer", FIELD(DeviceOffer, device),
                           FIELD(DeviceOffer, names), FIELD(DeviceOffer, counters));
  bind_result<CountedSample>(module, "CountedSample", FIELD(CountedSample, unit),
                             FIELD(CountedSample, taken), FIELD(CountedSample, whole));
  bind_result<Profile>(
      module, "Profile", FIELD(Profile, device), FIELD(Profile, workload), FIELD(Profile, inputs),
      FIELD(Profile, timing), FIELD(Profile, comparison), FIELD(Profile, stages),
      FIELD(Profile, counting_time), FIELD(Profile, output), FIELD(Profile, timeline),
      FIELD(Profile, statistics), FIELD(Profile, counters), FIELD(Profile, counter_passes),
      FIELD(Profile, unavailable), FIELD(Profile, sample), FIELD(Profile, stage_samples))
      .def_prop_ro("picture", [](const Profile& self) { return bytes_of(self.picture); })
      .def_prop_ro("kept_buffers", kept_bytes_of<&Profile::kept_buffers>)
      .def_prop_ro("kept_images", kept_bytes_of<&Profile::kept_images>);
  module.def("active_share", active_share, nb::arg("stage"), nb::arg("runs"),
             "The share of the lanes that were active, if that is known.");
  module.def("describe_device", describe_device, nb::arg("name") = "", WithoutGil());
}

}  // namespace shaderlens::python
