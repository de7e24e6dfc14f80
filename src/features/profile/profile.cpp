// The way from a request to its measurements.
#include "shaderlens/profile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/cancellation.hpp"
#include "base/text.hpp"
#include "compile/drivers/connection.hpp"
#include "compile/scene/scene.hpp"
#include "compile/sources/file_access.hpp"
#include "engine/analyze.hpp"
#include "engine/stage_samples.hpp"
#include "features/outputs/comparison.hpp"
#include "features/profile/device_limits.hpp"
#include "features/profile/pictures.hpp"
#include "features/profile/recordings.hpp"
#include "features/profile/timing.hpp"
#include "model/targets.hpp"
#include "model/workload.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace live {
namespace {

constexpr unsigned fewest_timed_runs = 5;
constexpr unsigned most_timed_runs = 51;

void check_options(const Request& request, const ProfileOptions& options) {
  const auto refuse_if = [](bool is_wrong, const std::string& message) {
    if (is_wrong) {
      throw Error(Status::WrongUsage, message);
    }
  };
  refuse_if(!request.trace_source,
            "profile needs the source to be traced, to tell its counts apart");
  refuse_if(!request.profile_file.empty(), "profile measures anew; give saved counts to analyze");
  for (const Setting& image : options.kept_images) {
    refuse_if(std::filesystem::path(image.value).has_extension() && !names_picture(image.value),
              fmt::format("a picture cannot be saved as `{}`; the extensions are .png, .jpg, .hdr, "
                          ".exr, .dds and .ktx2",
                          image.value));
  }
  refuse_if(options.repeats == 0U, "the repeats start at 1");
  refuse_if(!(options.run_limit.count() > 0) || options.run_limit > std::chrono::hours(1),
            "the limit for a run is above 0 and at most 3600 seconds");
  refuse_if(options.baseline && options.repeats.value_or(fewest_turns) < fewest_turns,
            fmt::format("a comparison needs at least {} repeats", fewest_turns));
}

/// Counters that the device lacks get no value.
std::vector<uint32_t> choose_counters(const std::vector<std::string>& names,
                                      const DeviceFacts& facts, Report& report, Profile& profile) {
  std::set<uint32_t> chosen;
  std::vector<Counter> missing;
  for (const std::string& name : names) {
    bool is_known = false;
    for (uint32_t index = 0; index < facts.counters.size(); ++index) {
      if (name == "all" || lower_case(name) == lower_case(facts.counters[index].name)) {
        chosen.insert(index);
        is_known = true;
      }
    }
    if (!is_known && name != "all") {
      missing.push_back({name});
    }
    if (!is_known) {
      report.diagnostics.push_back(
          {Severity::Warning,
           facts.counters.empty()
               ? facts.device.name + " offers no hardware counters through VK_KHR_performance_query"
               : fmt::format("{} has no counter `{}`; --list-counters shows those that it has",
                             facts.device.name, name)});
    }
  }
  std::ranges::transform(chosen, std::back_inserter(profile.counters),
                         [&](uint32_t index) { return facts.counters[index]; });
  std::ranges::copy(missing, std::back_inserter(profile.counters));
  return {chosen.begin(), chosen.end()};
}

std::vector<uint32_t> choose_buffers(const std::vector<std::string>& names, const Scene& scene) {
  std::map<std::string, uint32_t> offered;
  for (uint32_t index = 0; index < scene.inputs.size(); ++index) {
    if (scene.inputs[index].buffer.size != 0) {
      offered.emplace(scene.inputs[index].name, index);
    }
  }
  std::vector<uint32_t> chosen;
  for (const std::string& name : names) {
    auto found = offered.find(name);
    if (found == offered.end()) {
      found = std::ranges::find_if(
          offered, [&](const auto& each) { return each.first.ends_with("." + name); });
    }
    if (found == offered.end()) {
      throw Error(Status::WrongUsage,
                  fmt::format("there is no buffer `{}` to save; {}{}. An image needs a file that "
                              "ends in .png, .jpg, .hdr, .exr, .dds or .ktx2",
                              name, offered.empty() ? "the shader has none" : "there are ",
                              fmt::join(offered | std::views::keys, ", ")));
    }
    chosen.push_back(found->second);
  }
  return chosen;
}

Scene baseline_scene(const Request& request, const Scene& own, WorkloadInputs& workload_inputs) {
  // Its notes and warnings are not those of the shader that is profiled.
  Report unseen;
  const Build build = build_pipeline(load_sources(request, unseen), request, unseen);
  Scene scene = make_scene(build.job, scene_stages(build), workload_inputs);
  if (scene.is_dispatch() != own.is_dispatch()) {
    throw Error(Status::WrongUsage, "a dispatch and a draw cannot be compared");
  }
  return scene;
}

void comment_on_profile(const Profile& profile, bool fell_back, Report& report) {
  const auto say = [&](Severity severity, const std::string& message) {
    report.diagnostics.push_back({severity, message});
  };
  if (profile.device.is_cpu) {
    say(Severity::Note, fmt::format("{}: the counts hold, but the times are a CPU's",
                                    fell_back ? "there is no GPU here, so this ran on lavapipe"
                                              : "this ran on " + profile.device.name));
  }
  if (const std::optional<CountedSample>& sample = profile.sample) {
    say(Severity::Note,
        fmt::format("the counts are scaled up from a sample of {} of the {} {}; --whole counts "
                    "them all",
                    sample->taken, sample->whole, sample->unit));
  }
  for (const StageCounts& counts : profile.stages) {
    if (counts.counters.front().invocations == 0) {
      say(Severity::Warning,
          fmt::format(
              "the {} shader never ran, so its cost keeps its assumptions{}", name_of(counts.stage),
              std::ranges::any_of(profile.inputs, &InputValue::is_synthetic)
                  ? "; the vertex shader may need real inputs to put anything in the picture"
                  : ""));
    }
  }
  if (profile.output == OutputCheck::Changed) {
    say(Severity::Warning,
        "the run that counted wrote other bytes than the plain runs: the shader may depend on the "
        "order of its invocations, or the driver rounded differently");
  } else if (profile.output == OutputCheck::Unsteady) {
    say(Severity::Note, "the shader's output differs from run to run, and so may its counts");
  }
}

void read_measurements(RunOutcome& outcome, Profile& profile) {
  const bool is_brief = profile.sample && profile.device.is_cpu;
  if (is_brief) {
    profile.unavailable.push_back(
        fmt::format("{}: on a CPU, so much work is only sampled; --whole runs it all.",
                    outcome.times.empty() ? "Time, pipeline statistics and occupancy over time"
                                          : "Occupancy over time"));
  }
  if (outcome.times.empty() && !is_brief) {
    profile.unavailable.emplace_back("Time: the device has no timestamps.");
  } else if (!outcome.times.empty()) {
    profile.timing = summarise(outcome.times.front());
  }
  if (outcome.times.size() > 1) {
    profile.comparison = compare_times(outcome.times.front(), outcome.times.back());
  }
  if (outcome.statistics.empty() && !is_brief) {
    profile.unavailable.emplace_back("Pipeline statistics: the device has none.");
  }
  profile.statistics = std::move(outcome.statistics);
  for (size_t index = 0; index < outcome.counter_values.size(); ++index) {
    profile.counters.at(index).value = outcome.counter_values[index];
  }
  profile.counter_passes = outcome.counter_passes;
  profile.kept_buffers = std::move(outcome.kept_buffers);
}

void add_output_comparison(const Request& request, const Request& baseline,
                           const ProfileOptions& options, TimeComparison& comparison,
                           Report& report) {
  Request before = baseline;
  before.workload = request.workload;
  // Its paths start where the other's do.
  const FileAccess access(request);
  for (Setting& file : before.workload.files) {
    file.value = access.locate(file.value);
  }
  if (std::optional<std::string>& replay = before.workload.replay) {
    replay = access.locate(*replay);
  }
  try {
    const outputs::Rig rig(request.device, options.run_limit);
    OutputComparison found = outputs::compare_runs(rig, before, request).comparison;
    comparison.outputs = std::move(found.outputs);
    comparison.ranges = std::move(found.ranges);
    std::ranges::move(found.diagnostics, std::back_inserter(report.diagnostics));
  } catch (const Error& error) {
    throw_if_cancelled();
    report.diagnostics.push_back(
        {Severity::Warning, std::string("the outputs were not compared: ") + error.what()});
  }
}

/// Most targets have 32 or 64 lanes, so a saved profile serves them too.
std::set<unsigned> wave_sizes_for(const Request& request) {
  std::set<unsigned> sizes = {32, 64};
  for (const std::string& name : request.targets) {
    if (const std::optional<Device> device = listed_device(name)) {
      sizes.insert(device->target.wave_sizes.begin(), device->target.wave_sizes.end());
    }
  }
  return sizes;
}

/// An edit of the vertex shader can change how many fragments a replayed draw has.
void take_counted_fragments(const Profile& profile, Scene& scene) {
  const auto counted =
      std::ranges::find(profile.statistics, "fragment invocations", &Counter::name);
  if (scene.replay && scene.job.state.views <= 1 && counted != profile.statistics.end()) {
    Replay replay = *scene.replay;
    replay.invocations[VK_SHADER_STAGE_FRAGMENT_BIT] = counted->value.value_or(0);
    scene.replay = std::make_shared<const Replay>(std::move(replay));
  }
}

Profile measure(const Build& build, const Request& request, const ProfileOptions& options,
                Report& report) {
  check_options(request, options);
  const FileAccess access(request);
  WorkloadInputs workload_inputs = outputs::inputs_of(options.workload, access);
  Scene scene = make_scene(build.job, scene_stages(build), workload_inputs);
  RunJob job{.mode = RunMode::Measure,
             .checks_bounds = options.checks_bounds,
             .scenes = {scene},
             .fewest_turns =
                 options.repeats.value_or(options.baseline ? 2 * fewest_turns : fewest_timed_runs),
             .most_turns = options.repeats.value_or(most_timed_runs),
             .run_limit = options.run_limit.count(),
             .wants_images = options.wants_picture || !options.kept_images.empty()};
  job.kept_buffers = choose_buffers(options.kept_buffers, scene);
  uint64_t invocations = std::max<uint64_t>(workload_inputs.invocations(), scene.vertices) *
                         scene.job.state.samples * std::max(scene.job.state.views, 1U);
  for (const auto& [stage, count] :
       scene.replay ? scene.replay->invocations : Replay().invocations) {
    invocations = std::max(invocations, static_cast<uint64_t>(std::clamp(count, 0.0, 1e15)));
  }
  if (options.baseline) {
    job.scenes.push_back(baseline_scene(*options.baseline, scene, workload_inputs));
  }
  workload_inputs.check_all_taken();

  const Connection connection(request.device);
  for (Scene& each : job.scenes) {
    each = within_limits(std::move(each), connection.facts(), options, report);
  }
  Profile profile{.device = connection.facts().device,
                  .workload = describe_workload(job.scenes.front()) +
                              (options.checks_bounds ? ", with bounds checked" : ""),
                  .inputs = workload_inputs.notes()};
  job.counters = choose_counters(options.counters, connection.facts(), report, profile);
  const Recordings recordings(build, job.scenes.front(), connection.facts(), invocations,
                              !options.counts_whole, profile);
  job.counting = recordings.counting();
  job.clocking = recordings.clocking();
  job.sampling = recordings.sampling();
  // The runner watches each run itself. This is for a driver that hangs, and leaves room for them
  // all.
  const size_t runs = (job.scenes.size() * job.fewest_turns) + job.counters.size() + 30;
  const auto limit =
      request.time_limit + std::chrono::ceil<std::chrono::seconds>(options.run_limit * runs);
  RunOutcome outcome = connection.ask(std::move(job), limit);
  recordings.read(outcome, profile);
  read_measurements(outcome, profile);
  comment_on_profile(profile, connection.fell_back(), report);
  recordings.warn_of_unrun_code(profile, report);
  keep_pictures(outcome.written, scene, options, profile);
  warn_of_decoded_textures(scene, connection.facts(), report);
  if (options.baseline && profile.comparison) {
    add_output_comparison(request, *options.baseline, options, *profile.comparison, report);
  }
  add_sampled_texels(scene);
  take_counted_fragments(profile, scene);
  profile.stage_samples =
      sample_thoroughly(build, scene, options.workload, wave_sizes_for(request));
  return profile;
}

}  // namespace
}  // namespace live

Report profile(const Request& request, const ProfileOptions& options) {
  Request whole = request;
  ProfileOptions own = options;
  whole.workload = own.workload = merge_workloads(options.workload, request.workload);
  return analyze_measured(whole, [&](const Build& build, Report& report) {
    return live::measure(build, whole, own, report);
  });
}

DeviceOffer describe_device(const std::string& name) {
  const live::Connection connection(name);
  return {connection.facts().device, connection.device_names(), connection.facts().counters};
}

}  // namespace shaderlens
