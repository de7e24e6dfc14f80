#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "programs/cli/definition.hpp"
#include "programs/cli/settings.hpp"

namespace shaderlens::cli {
namespace {

AnalyzeOptions completed(const std::vector<std::string>& words) {
  AnalyzeOptions options = parse_analyze(words, "profile");
  complete_request(options);
  return options;
}

std::vector<Input> inputs_among(const std::vector<std::string>& words) {
  Request named;
  apply_compiler_command(parse_analyze(words, "profile").command, named);
  return named.inputs;
}

void drop_revision(std::vector<std::string>& words) {
  if (const auto flag = std::ranges::find(words, "--revision"); flag != words.end()) {
    words.erase(flag, std::min(flag + 2, words.end()));
  }
  std::erase_if(words, [](const std::string& word) { return word.starts_with("--revision="); });
}

/// Beside a project, a word that is no option and no file is the name of a revision.
bool names_revision(const std::string& text, const std::optional<Project>& project) {
  std::error_code ignored;
  return project && (std::ranges::count(project->revisions, text, &Revision::name) != 0 ||
                     (!text.starts_with('-') && text.find(' ') == std::string::npos &&
                      !std::filesystem::exists(text, ignored)));
}

/// The baseline has the same arguments and then its own. Files or a revision of its own take the
/// others' place.
AnalyzeOptions baseline_of(const ProfileCommand& command, const AnalyzeOptions& own) {
  const std::vector<std::string> extra = names_revision(command.baseline_words, own.project)
                                             ? std::vector{"--revision=" + command.baseline_words}
                                             : split_command(command.baseline_words);
  if (has_workload(parse_analyze(extra, "profile"))) {
    throw Error(Status::WrongUsage, "both sides run one workload; give it outside --against");
  }
  std::vector<std::string> words = command.shared;
  const bool has_files = !inputs_among(extra).empty();
  for (const Input& input : has_files ? inputs_among(words) : std::vector<Input>()) {
    std::erase(words, input.path);
  }
  if (has_files || !parse_analyze(extra, "profile").revision.empty()) {
    drop_revision(words);
  }
  words.insert(std::ranges::find(words, "--"), extra.begin(), extra.end());
  return completed(words);
}

void keep_with_revision(const AnalyzeOptions& own, const Project& opened,
                        const std::string& baseline, Report& report) {
  const std::string name = find_revision(opened, own.revision).name;
  const auto say = [&](Severity severity, const std::string& message) {
    report.diagnostics.push_back({severity, message});
  };
  if (!report.profile) {
    return;
  }
  try {
    // It may have been edited during the run.
    Project project = open_project(opened.folder);
    if (outranks_profile(find_revision(project, name).measurement, own.request.workload)) {
      say(Severity::Warning,
          "the capture kept no inputs for this, so it ran on made-up ones, and revision `" + name +
              "` keeps its recorded counts; record with --inputs to profile on the application's "
              "data");
      return;
    }
    if (!own.request.workload.replay &&
        std::ranges::count(project.revisions, "captured", &Revision::name) != 0) {
      say(Severity::Warning,
          "this project has no inputs of its capture, so it ran on made-up ones; record with "
          "--inputs and export an --event to profile on the application's data");
    }
    if (!is_as_stored(own.request, project, find_revision(project, name))) {
      say(Severity::Note, "the measurement is not saved, since what ran is not revision `" + name +
                              "` as it is stored");
      return;
    }
    std::ranges::find(project.revisions, name, &Revision::name)->measurement =
        to_measurement(*report.profile, baseline, report.workload);
    save_project(project);
    say(Severity::Note, "the measurement is saved with revision `" + name + "`");
  } catch (const Error& error) {
    say(Severity::Warning, std::string("the measurement is not saved: ") + error.what());
  }
}

void save_outputs(const ProfileCommand& command, Report& report) {
  if (!report.profile) {
    return;
  }
  const auto save = [](const char* option, const std::string& path, const std::string& bytes) {
    protect_inputs(path, option);
    write_output(path, bytes);
    // No other output of this run may replace it.
    note_read(path);
  };
  note_inputs(report);
  const ProfileOptions& options = command.options;
  for (size_t index = 0; index < options.kept_images.size(); ++index) {
    const auto& [name, path] = options.kept_images[index];
    if (const std::string& file = report.profile->kept_images.at(index); !file.empty()) {
      save(name.empty() ? "--image" : "--save", path, file);
    } else {
      report.diagnostics.push_back(
          {Severity::Warning,
           "there is no picture: the pipeline writes no colour target or image"});
    }
  }
  for (size_t index = 0; index < command.saves.size(); ++index) {
    save("--save", command.saves[index].value, report.profile->kept_buffers.at(index));
  }
}

constexpr const char* profile_footer =
    R"(It takes the files and options of `analyze` too. With `-t none` it only measures, and needs no
driver of ours.

EXAMPLES:
  shaderlens profile raymarch.frag --resolution 1920x1080 --image picture.png
  shaderlens profile blur.hlsl --dispatch 120,68,1 --input source=photo.jpg --show hot,profile
  shaderlens profile new.frag --against old.frag
  shaderlens profile pbr.frag -t none --format json -o counts.json)";

CLI::App* define_profile(CLI::App& app, ProfileCommand& profile) {
  ProfileOptions& options = profile.options;
  CLI::App* command = app.add_subcommand(
      "profile", "Run a pipeline on a Vulkan device, and measure its time and hot spots");
  command->usage("Usage: shaderlens profile FILE... [OPTIONS] [-- COMPILER FLAGS]");
  command->footer(profile_footer);
  define_workload(*command, options.workload);
  define_inputs(*command, options.workload);
  command
      ->add_option(
          "--against", profile.baseline_words,
          "A revision, or the files or options of a baseline, to time and compare with this")
      ->option_text("\"WORDS\"");
  command
      ->add_option("--repeats", options.repeats,
                   "Timed runs; the default is 5 to 51, as time allows")
      ->option_text("N");
  command
      ->add_option_function<double>(
          "--run-limit",
          [&](double seconds) { options.run_limit = std::chrono::duration<double>(seconds); },
          "For one dispatch or draw; the default is 10")
      ->option_text("SECONDS");
  command->add_flag_callback(
      "--unchecked", [&] { options.checks_bounds = false; },
      "Leave out the bounds checks on buffers and images");
  command->add_flag("--whole", options.counts_whole,
                    "Count every invocation, where a slow workload would be sampled");
  add_repeated(
      *command, "--counter", "NAME",
      [&](const std::string& name) { options.counters.push_back(name); },
      "Read a hardware counter, or all");
  command->add_flag("--list-counters", profile.lists_counters,
                    "List the devices, and the counters of the chosen one");
  command
      ->add_option(
          "--image", profile.image,
          "Save the first render target or storage image as .png, .jpg, .hdr, .exr, .dds or .ktx2")
      ->option_text("FILE");
  add_settings(*command, "--save", "NAME=FILE", profile.saves,
               "Save a buffer as one run leaves it, or an image to such a file");
  return command;
}

}  // namespace

Status run_profile(ProfileCommand command) {
  AnalyzeOptions options = parse_analyze(command.shared, "profile");
  if (command.lists_counters) {
    const DeviceOffer offer = describe_device(options.request.device);
    const bool colour = wants_colour(options.colour, options.output.empty() ? STDOUT_FILENO : -1);
    write_output(options.output,
                 options.format == Format::Json ? to_json(offer) : to_text(offer, colour));
    return Status::Done;
  }
  for (const Setting& file : command.options.workload.files) {
    note_read(file.value);
  }
  command.options.wants_picture = options.format == Format::Html;
  if (!command.image.empty()) {
    command.options.kept_images.push_back({"", command.image});
  }
  const auto is_image = [](const Setting& save) { return names_picture(save.value); };
  std::ranges::copy_if(command.saves, std::back_inserter(command.options.kept_images), is_image);
  std::erase_if(command.saves, is_image);
  std::ranges::transform(command.saves, std::back_inserter(command.options.kept_buffers),
                         &Setting::name);
  if (options.views.empty() && !command.options.counters.empty()) {
    options.views = {View::Answer, View::Profile};
  }
  return run_report(std::move(options), [&](Request request) {
    std::erase(request.targets, "none");
    const AnalyzeOptions own = completed(command.shared);
    if (own.project) {
      command.options.wants_picture = true;
    }
    const AnalyzeOptions baseline =
        command.baseline_words.empty() ? AnalyzeOptions() : baseline_of(command, own);
    if (!command.baseline_words.empty()) {
      command.options.baseline = baseline.request;
      note_inputs(baseline.request);
    }
    Report report = profile(request, command.options);
    save_outputs(command, report);
    if (own.project) {
      keep_with_revision(own, *own.project,
                         baseline.revision.empty() ? command.baseline_words : baseline.revision,
                         report);
    }
    return report;
  });
}

Subcommand add_profile(CLI::App& app) {
  const auto command = std::make_shared<ProfileCommand>();
  return {define_profile(app, *command), Subcommand::Rest::ArgumentsOfAnalyze,
          [command](const auto& rest) {
            command->shared = rest;
            return run_profile(*command);
          }};
}

}  // namespace shaderlens::cli
