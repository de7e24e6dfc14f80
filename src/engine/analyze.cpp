// The whole way from a request to its report.
#include "engine/analyze.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <system_error>

#include "base/cancellation.hpp"
#include "compile/drivers/driver.hpp"
#include "compile/scene/replayed_inputs.hpp"
#include "engine/measured.hpp"
#include "engine/shaders.hpp"
#include "model/formats.hpp"
#include "model/settings.hpp"
#include "model/workload.hpp"
#include "shaderlens/analyze.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

/// Keeps the first of each.
template <typename Item>
void remove_repeats(std::vector<Item>& items) {
  for (auto item = items.begin(); item != items.end(); ++item) {
    items.erase(std::remove(std::next(item), items.end(), *item), items.end());
  }
}

void record_failure(const Error& error, Report& report, const std::string& target = {}) {
  report.status = std::max(report.status, error.status());
  for (const Diagnostic& diagnostic : error.diagnostics()) {
    report.diagnostics.emplace_back(diagnostic).target = target;
  }
}

void check_request(const Request& request, const std::vector<Device>& devices) {
  if (request.inputs.empty()) {
    throw Error(Status::WrongUsage, "no shader file given");
  }
  check_sizes(request.workload);
  for (const Device& device : devices) {
    const std::vector<unsigned>& sizes = device.target.wave_sizes;
    if (request.wave_size && std::ranges::count(sizes, *request.wave_size) == 0) {
      throw Error(Status::WrongUsage,
                  fmt::format("{} has no wave size {}, only {}", device.target.name,
                              *request.wave_size, fmt::join(sizes, ", ")));
    }
  }
}

/// Says where the result is not quite what was asked for, or needs a caveat.
void comment_on(const TargetResult& result, const Device& device, const Build& build,
                Report& report) {
  const auto say = [&](Severity severity, const std::string& message) {
    report.diagnostics.push_back({.severity = severity,
                                  .message = result.target.name + ": " + message,
                                  .target = result.target.name});
  };
  for (const BuiltStage& stage : build.stages) {
    const auto holds_it = [&](const Shader& shader) {
      return std::ranges::count(shader.stages, stage.stage) != 0;
    };
    if (std::ranges::none_of(result.shaders, holds_it)) {
      say(Severity::Warning,
          fmt::format("the driver made no code for the {} shader", name_of(stage.stage)));
    }
  }
  const PipelineState& state = build.job.state;
  for (const Shader& shader : result.shaders) {
    const uint32_t wanted = state.wave_size_of(vulkan_stage(shader.stages.back()));
    if (wanted != 0 && shader.listing.wave_size != wanted) {
      say(Severity::Warning, fmt::format("a {} shader cannot have wave size {} here",
                                         name_of(shader.stages.back()), wanted));
    }
  }
  if (state.fragment_density_map && !device.has_foveation) {
    say(Severity::Note, "there are no fragment density maps here, so --foveation had no effect");
  }
  if (!device.caveat.empty()) {
    report.diagnostics.push_back({Severity::Note, device.caveat});
  }
  if (!device.compiled_as.empty()) {
    say(Severity::Note, fmt::format("the driver lacks this GPU, so the code is that for the {}, "
                                    "the nearest that it has; the rates are this GPU's own",
                                    device.compiled_as));
  }
  if (!device.card.caveat.empty()) {
    report.diagnostics.push_back({.severity = Severity::Note,
                                  .message = device.card.title + ": " + device.card.caveat,
                                  .target = result.target.name});
  }
  if (!device.ray_caveat.empty() && is_ray_tracing(build.stages.front().stage)) {
    say(Severity::Warning, device.ray_caveat);
  }
}

/// Warns of the settings that did nothing.
void check_cost_settings(const Request& request, const std::vector<CostTable>& tables,
                         Report& report) {
  std::vector<TripSetting> unused = request.trips.settings;
  std::set<std::string> loops;
  std::set<std::string> opcodes;
  for (const CostTable& table : tables) {
    for (const auto& [opcode, cycles] : table.opcodes) {
      opcodes.insert(opcode);
    }
  }
  for (const TargetResult& result : report.results) {
    for (const Shader& shader : result.shaders) {
      for (const LoopTrips& loop : shader.cost.runs.loops) {
        for (const Index exit : loop.exits) {
          const Location& location = shader.correlation.locations[exit];
          loops.insert(fmt::format("{}:{}", location.file, location.line));
          std::erase_if(unused,
                        [&](const TripSetting& each) { return names_location(each, location); });
        }
      }
      for (const Instruction& instruction : shader.listing.instructions) {
        opcodes.erase(instruction.opcode);
      }
    }
  }
  for (const TripSetting& setting : unused) {
    report.diagnostics.push_back(
        {Severity::Warning,
         fmt::format("--trips had no effect: no loop in the machine code ends at {}:{}, perhaps "
                     "because it was unrolled{}{}",
                     setting.file, setting.line, loops.empty() ? "" : "; loops end at ",
                     fmt::join(loops, ", "))});
  }
  if (!opcodes.empty()) {
    report.diagnostics.push_back(
        {Severity::Note,
         fmt::format("no instruction here has the opcode {}", fmt::join(opcodes, ", ")),
         request.cost_file});
  }
}

/// What a `[WaveSize]` comes to on this target; 0 if it allows whatever the driver chooses.
unsigned wave_size_for(const std::vector<unsigned>& attribute, const Target& target) {
  const unsigned least = attribute.front();
  const unsigned most = attribute.size() > 1 ? attribute[1] : least;
  std::vector<unsigned> sizes = target.wave_sizes;
  std::erase_if(sizes, [&](unsigned size) { return size < least || size > most; });
  if (sizes.empty()) {
    throw Error(
        Cause::Unsupported,
        fmt::format("{} does not support [WaveSize({})]; its wave sizes are {}", target.name,
                    fmt::join(attribute, ", "), fmt::join(target.wave_sizes, ", ")));
  }
  if (attribute.size() > 2 && std::ranges::count(sizes, attribute[2]) != 0) {
    return attribute[2];
  }
  return sizes.size() == target.wave_sizes.size() ? 0 : sizes.back();
}

/// What a driver made for one target, which all the cards of that target share.
struct TargetCode {
  Outcome outcome;
  std::optional<Outcome> unpinned;
};

/// `compile` gives the code of the build's job with all its values defined.
void check_undefined_values(const Build& build, const Outcome& outcome,
                            const std::function<Outcome()>& compile, const std::string& target,
                            std::vector<Diagnostic>& notes) {
  std::optional<Outcome> defined;
  try {
    defined = compile();
  } catch (const Error&) {
    // The user's own code has compiled, and its result stands, with the bare warnings.
    defined.reset();
  }
  for (const BuiltStage& stage : build.stages) {
    std::ranges::copy(defined ? warn_of_removed_code(stage.undefined, vulkan_stage(stage.stage),
                                                     outcome, *defined, target)
                              : stage.undefined.warnings,
                      std::back_inserter(notes));
  }
}

TargetCode compile_target(const Build& build, const Device& device, const Request& request,
                          std::vector<Diagnostic>& notes) {
  require_driver(device.driver);
  std::chrono::seconds time_limit = request.time_limit;
  const auto compile = [&](const Job& own, bool is_pinned) {
    Job job = build.translated ? proton_job_for(*build.translated, device, is_pinned) : own;
    job.state.fragment_density_map &= device.has_foveation;
    // An application asks only for a size that the device has.
    std::erase_if(job.state.stage_wave_sizes, [&](const auto& each) {
      return std::ranges::count(device.target.wave_sizes, each.second) == 0;
    });
    if (!build.wave_size_attribute.empty()) {
      job.state.wave_size = wave_size_for(build.wave_size_attribute, device.target);
    }
    return run_driver(device, job, time_limit);
  };
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome = compile(build.job, true);
  if (outcome.exceeded_sets != 0) {
    notes.push_back(
        {Severity::Note,
         fmt::format("{} has only {} descriptor sets, so the last spaces or tables share one",
                     device.target.name, outcome.exceeded_sets)});
  }
  if (outcome.other_depth_format != VK_FORMAT_UNDEFINED) {
    notes.push_back(
        {Severity::Note,
         fmt::format("{} has no {}, so the depth buffer is {}, as an application's would be",
                     device.target.name, describe_format(build.job.state.depth_format).name,
                     describe_format(outcome.other_depth_format).name)});
  }
  for (const Executable& executable : outcome.executables) {
    if ((executable.stages & build.stand_ins) != 0 && (executable.stages & ~build.stand_ins) != 0) {
      notes.push_back(
          {Severity::Note,
           fmt::format("{}: `{}` is one program here, so its figures include the stand-in's code",
                       device.target.name, executable.name)});
    }
  }
  TargetCode code{std::move(outcome),
                  build.unpinned ? std::optional(compile(*build.unpinned, false)) : std::nullopt};
  if (build.defined) {
    // It only sharpens a warning, and setting a huge array can take a driver minutes.
    const auto taken = std::chrono::steady_clock::now() - start;
    time_limit = std::min(
        time_limit, std::chrono::ceil<std::chrono::seconds>(4 * taken + std::chrono::seconds(5)));
    check_undefined_values(
        build, code.unpinned ? *code.unpinned : code.outcome,
        [&] { return compile(*build.defined, false); }, device.target.name, notes);
  }
  return code;
}

TargetResult analyze_target(const TargetCode& code, const AnalysisContext& context) {
  const Build& build = context.build;
  const Device& device = context.device;
  std::vector<Shader> shaders = analyze_executables(code.outcome, context);
  if (code.unpinned) {
    set_unpinned(shaders, analyze_executables(*code.unpinned, context));
  }
  return {.target = device.target,
          .frontend = build.compilers,
          .backend = fmt::format("{} {}", code.outcome.driver, device.compiler),
          .route = build.route,
          .tracing = build.tracing,
          .counts_name = device.counts_name,
          .shaders = std::move(shaders),
          .card = device.card};
}

/// `all` means the vendors that can run the shader, as long as one can.
void pass_over_targets_that_lack_it(Report& report) {
  const auto is_mistake = [](const Diagnostic& each) {
    return each.severity == Severity::Error &&
           (each.cause != Cause::Unsupported || each.target.empty());
  };
  if (!report.results.empty() && std::ranges::none_of(report.diagnostics, is_mistake)) {
    report.status = Status::Done;
    for (Diagnostic& each : report.diagnostics) {
      each.severity = std::max(each.severity, Severity::Warning);
    }
  }
}

void state_default_cards(const std::vector<Device>& devices, Report& report) {
  std::vector<std::string> defaults;
  for (const Device& device : devices) {
    if (device.has_default_card) {
      defaults.push_back(fmt::format("{} for {}", device.card.title, device.target.name));
    }
  }
  if (!defaults.empty()) {
    report.assumptions.push_back(
        {"card", fmt::format("{}, unless -t names another", fmt::join(defaults, ", "))});
  }
}

/// Before anything can fail, so that a report always has them.
void record_named_files(const Request& request, const FileAccess& access) {
  for (const Input& input : request.inputs) {
    access.record(access.locate(input.path));
  }
  if (!request.cost_file.empty()) {
    access.record(std::filesystem::absolute(request.cost_file).lexically_normal());
  }
  for (const std::string& path : setting_files(request)) {
    access.record(access.locate(path));
  }
  if (!request.profile_file.empty()) {
    access.record(access.locate(request.profile_file));
  }
}

/// A failure may have come before some of the inputs were opened.
void scan_includes(const Request& request, const FileAccess& access) {
  for (const Input& input : request.inputs) {
    try {
      // A pipe can be read only once.
      if (access.is_file(access.locate(input.path))) {
        read_input(input, request, access);
      }
    } catch (const Error&) {
      continue;
    }
  }
}

void analyze_into(const Request& request, const std::shared_ptr<const FileAccess>& access,
                  const Measurer& measure, const std::shared_ptr<const Replay>& replay,
                  Report& report) {
  if (request.targets.empty() && !measure) {
    throw Error(Status::WrongUsage, "no target given");
  }
  std::vector<std::string> offline = request.targets;
  const bool asks_device = std::erase(offline, device_target) != 0;
  const std::vector<Device> devices = find_devices(
      offline, {request.folder,
                [&](const std::string& path) { return access->read(access->locate(path), path); }});
  check_request(request, devices);
  std::vector<CostTable> tables;
  tables.reserve(devices.size());
  for (const Device& device : devices) {
    tables.push_back(read_cost_table(request.cost_file, device.target.name, device.family));
  }
  const std::vector<Source> sources = load_sources(request, access, report);
  for (const Source& source : sources) {
    report.inputs.push_back({source.path, source.language, source.stage, source.entry,
                             source.profile, source.options.defines, source.options.flags});
    std::erase(report.inputs.back().flags, prefer_dxil_flag);
  }
  const Build build = build_pipeline(sources, request, report);
  report.profile = measure ? measure(build, report) : live::load_profile(build, request, report);
  if (report.profile) {
    report.assumptions.push_back(
        {"counts", fmt::format("as measured on {} in {}", report.profile->device.name,
                               report.profile->workload)});
  }
  try {
    if (asks_device) {
      report.device_result = live::compile_on_device(build, request);
    }
  } catch (const Error& error) {
    record_failure(error, report);
  }
  StageSamples samples(build, request.workload,
                       replay ? replay : live::load_replay(request.workload, *access), report);
  if (measure) {
    // It has refused the names that neither this pipeline nor its baseline reads.
    std::erase_if(report.diagnostics,
                  [](const Diagnostic& each) { return !each.unread_input.empty(); });
  }
  // It is empty for a target that failed.
  std::map<std::string, std::optional<TargetCode>> compiled;
  for (size_t index = 0; index < devices.size(); ++index) {
    const Device& device = devices[index];
    const auto [entry, is_new] = compiled.try_emplace(device.target.name);
    std::optional<TargetCode>& code = entry->second;
    try {
      if (is_new) {
        if (!request.uses_one_core && !report.profile) {
          samples.start_early(device.target.name);
        }
        code = compile_target(build, device, request, report.diagnostics);
      }
      throw_if_cancelled();
      if (code) {
        report.results.push_back(
            analyze_target(*code, {build, device, tables[index], request.trips, report, samples}));
        comment_on(report.results.back(), device, build, report);
      }
    } catch (const Error& error) {
      record_failure(error, report, device.target.name);
    }
  }
  if (offline == std::vector<std::string>{"all"}) {
    pass_over_targets_that_lack_it(report);
  }
  state_default_cards(devices, report);
  if (!report.results.empty()) {
    check_cost_settings(request, tables, report);
  }
  if (report.results.size() > 1) {
    report.mean_shares = compute_mean_shares(report.results);
  }
  if (!request.cost_file.empty()) {
    report.assumptions.push_back({"costs", "as changed by " + request.cost_file});
  }
}

}  // namespace

std::string_view version() {
  return SHADERLENS_VERSION;
}

Report analyze(const Request& request) {
  return analyze_measured(request, {});
}

Report analyze_measured(const Request& request, const Measurer& measure,
                        const std::shared_ptr<const Replay>& replay) {
  Report report{.workload = request.workload};
  report.workload.files.clear();
  report.workload.replay.reset();
  std::shared_ptr<const FileAccess> access;
  try {
    access = std::make_shared<const FileAccess>(request);
    record_named_files(request, *access);
    analyze_into(request, access, measure, replay, report);
  } catch (const Error& error) {
    record_failure(error, report);
  } catch (const std::system_error& error) {
    record_failure(Error(Status::ToolFailed, error.what()), report);
  }
  if (access) {
    if (report.status != Status::Done) {
      scan_includes(request, *access);
    }
    report.files_read = access->files_read();
    report.files_missed = access->files_missed();
  }
  // Messages about the user's files come before general notes, and several stages may say the same.
  std::ranges::stable_partition(report.diagnostics, [](const Diagnostic& diagnostic) {
    return diagnostic.severity != Severity::Note || !diagnostic.file.empty();
  });
  remove_repeats(report.diagnostics);
  remove_repeats(report.assumptions);
  return report;
}

}  // namespace shaderlens
