// The one order of settings: the command line, then an entry, then its manifest or project.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "model/settings.hpp"
#include "model/targets.hpp"
#include "model/workload.hpp"

namespace shaderlens {
namespace {

template <typename Value>
void fall_back(std::optional<Value>& value, const std::optional<Value>& fallback) {
  value = value ? value : fallback;
}

template <typename Value, Value Default>
void fall_back(Defaulted<Value, Default>& value, const Defaulted<Value, Default>& fallback) {
  value = value.is_set() ? value : fallback;
}

void fall_back(std::vector<Setting>& settings, const std::vector<Setting>& fallback) {
  std::vector<Setting> rest = fallback;
  for (const Setting& own : settings) {
    // `steps` stands for `Params.steps` too.
    std::erase_if(
        rest, [&](const Setting& other) { return ("." + other.name).ends_with("." + own.name); });
  }
  settings.insert(settings.end(), rest.begin(), rest.end());
}

template <typename Owner, typename... Values>
void fall_back_in(Owner& owner, const Owner& fallback, Values Owner::*... fields) {
  (fall_back(owner.*fields, fallback.*fields), ...);
}

PipelineOptions merge_states(PipelineOptions first, const PipelineOptions& fallback) {
  using State = PipelineOptions;
  // These two exclude each other.
  if (!first.root_signature && !first.descriptors) {
    fall_back_in(first, fallback, &State::root_signature, &State::descriptors);
  }
  fall_back_in(first, fallback, &State::views, &State::foveation, &State::subpass_inputs,
               &State::push_constant_bytes, &State::attributes, &State::vertex_buffers,
               &State::render_targets, &State::depth_format, &State::samples,
               &State::alpha_to_coverage, &State::topology, &State::patch_points,
               &State::robust_access, &State::depth_test, &State::depth_write, &State::wave_sizes,
               &State::complete);
  return first;
}

bool is_for_unknown_loops(const std::string& trips) {
  return trips.find('=') == std::string::npos;
}

std::vector<std::string> joined(std::vector<std::string> front,
                                const std::vector<std::string>& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

}  // namespace

std::vector<std::string> without_overridden(std::vector<std::string> defines,
                                            const std::vector<std::string>& overriding) {
  std::erase_if(defines, [&](const std::string& define) {
    return std::ranges::count(overriding, name_of_define(define), name_of_define) != 0;
  });
  return defines;
}

Settings merge_settings(Settings first, const Settings& fallback) {
  fall_back_in(first, fallback, &Settings::compiler, &Settings::wave_size, &Settings::constants,
               &Settings::pins, &Settings::channels, &Settings::relaxed_as_half, &Settings::route);
  first.targets = first.targets.empty() ? fallback.targets : first.targets;
  first.state = merge_states(std::move(first.state), fallback.state);
  first.workload = merge_workloads(std::move(first.workload), fallback.workload);
  // Of folders the first counts, and of the rest the last.
  first.include_folders = joined(first.include_folders, fallback.include_folders);
  first.defines = joined(without_overridden(fallback.defines, first.defines), first.defines);
  first.flags = joined(fallback.flags, first.flags);
  std::vector<std::string> trips = fallback.trips;
  if (std::ranges::any_of(first.trips, is_for_unknown_loops)) {
    std::erase_if(trips, is_for_unknown_loops);
  }
  first.trips = joined(trips, first.trips);
  return first;
}

Workload merge_workloads(Workload first, const Workload& fallback) {
  fall_back_in(first, fallback, &Workload::dispatch, &Workload::resolution, &Workload::vertices,
               &Workload::elements, &Workload::seed, &Workload::values, &Workload::files,
               &Workload::textures, &Workload::replay);
  return first;
}

Settings settings_of(const Request& request) {
  const CompileOptions& options = request.options;
  Settings settings{request.targets,         options.compiler,
                    options.include_folders, options.defines,
                    options.flags,           request.wave_size,
                    request.constants,       request.pins,
                    request.channels,        {},
                    options.relaxed_as_half, request.pipeline,
                    request.workload,        options.route};
  if (request.trips.assumed.is_set()) {
    settings.trips.push_back(std::to_string(request.trips.assumed.value()));
  }
  for (const auto& [file, line, trips] : request.trips.settings) {
    settings.trips.push_back(fmt::format("{}:{}={}", file, line, trips));
  }
  return settings;
}

void set_settings(Settings settings, Request& request) {
  request.targets = std::move(settings.targets);
  request.options = {
      settings.compiler,         std::move(settings.defines), std::move(settings.include_folders),
      std::move(settings.flags), settings.relaxed_as_half,    settings.route};
  request.wave_size = settings.wave_size;
  request.constants = std::move(settings.constants);
  request.pins = std::move(settings.pins);
  request.channels = std::move(settings.channels);
  request.pipeline = std::move(settings.state);
  request.workload = std::move(settings.workload);
  request.trips = {};
  for (const std::string& trips : settings.trips) {
    add_trips(trips, request.trips);
  }
}

std::vector<std::string> setting_files(const Request& request) {
  std::vector<std::string> paths;
  std::ranges::copy_if(request.targets, std::back_inserter(paths),
                       [&](const std::string& name) { return is_card_file(name, request.folder); });
  std::ranges::transform(request.workload.files, std::back_inserter(paths), &Setting::value);
  if (request.workload.replay) {
    paths.push_back(*request.workload.replay);
  }
  return paths;
}

void move_files(Settings& settings, const std::string& folder,
                const std::function<std::string(const std::string&)>& move) {
  for (std::string& name : settings.targets) {
    name = is_card_file(name, folder) ? card_file_name(move(with_forward_slashes(name))) : name;
  }
  for (Setting& file : settings.workload.files) {
    file.value = move(with_forward_slashes(file.value));
  }
  if (std::optional<std::string>& replay = settings.workload.replay) {
    replay = move(with_forward_slashes(*replay));
  }
}

Settings resolve_settings(Settings settings, const std::string& folder) {
  check_sizes(settings.workload);
  move_files(settings, folder, [&](const std::string& path) {
    return (std::filesystem::path(folder) / path).lexically_normal();
  });
  Request parsed{.options = {.defines = settings.defines,
                             .include_folders = settings.include_folders,
                             .route = settings.route}};
  apply_compiler_command(settings.flags, parsed);
  if (!parsed.inputs.empty()) {
    throw Error(Status::InputFailed,
                "`" + parsed.inputs.front().path + "` is among the flags, but is no flag");
  }
  settings.defines = parsed.options.defines;
  settings.flags = parsed.options.flags;
  settings.route = parsed.options.route;
  settings.include_folders = parsed.options.include_folders;
  for (std::string& include : settings.include_folders) {
    include = (std::filesystem::path(folder) / with_forward_slashes(include)).lexically_normal();
  }
  for (std::string& trips : settings.trips) {
    trips = with_forward_slashes(trips);
    add_trips(trips, parsed.trips);
  }
  return settings;
}

void apply_settings(const Settings& settings, const std::string& folder, Request& request) {
  Settings own = settings_of(request);
  // A request has a default target, so its own cannot be told from none.
  if (!settings.targets.empty()) {
    own.targets.clear();
  }
  set_settings(merge_settings(std::move(own), resolve_settings(settings, folder)), request);
}

}  // namespace shaderlens
