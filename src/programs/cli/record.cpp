// `record`.
#include <iostream>

#include "programs/cli/definition.hpp"

namespace shaderlens::cli {
namespace {

CLI::App* define_record(CLI::App& app, RecordOptions& options) {
  CLI::App* command = app.add_subcommand(
      "record", "Run a Vulkan application, and save frames with their pipelines and times");
  command->usage("Usage: shaderlens record [OPTIONS] -- PROGRAM [ARGUMENTS]");
  command->footer("Counters and instrumentation take further frames, after the last chosen one.");
  options.output = "capture.slcap";
  command->add_option("-o,--output", options.output, "The recording; the default is capture.slcap")
      ->option_text("CAPTURE");
  command
      ->add_option_function<std::string>(
          "--frames", [&](const std::string& text) { options.frames = read_ranges(text); },
          "Such as 7, 7-9 or 3,7-9; the default is 10")
      ->option_text("LIST");
  command
      ->add_option_function<std::string>(
          "--submissions",
          [&](const std::string& text) {
            const std::vector<NumberRange> ranges = read_ranges(text);
            if (ranges.size() != 1) {
              throw Error(Status::WrongUsage,
                          "--submissions takes one range, which makes one frame");
            }
            options.submissions = ranges.front();
          },
          "Take these as one frame; the default without a swapchain is 1-1000")
      ->option_text("FIRST-LAST");
  CLI::Option* inputs =
      command->add_flag("--inputs", options.inputs,
                        "Keep what the draws and dispatches read, so that they can be replayed");
  command
      ->add_option_function<std::string>(
          "--events", [&](const std::string& text) { options.events = read_ranges(text, 0); },
          "Keep inputs only for these events, by the numbers that `import` shows")
      ->option_text("LIST")
      ->needs(inputs);
  command
      ->add_option("--inputs-limit", options.inputs_limit,
                   "The most inputs to keep, before compression; the default is 4096")
      ->option_text("MIB")
      ->needs(inputs);
  command->add_option("--counter", options.counters, "Read a hardware counter, or all")
      ->allow_extra_args(false)
      ->option_text("NAME");
  command->add_flag("--instrument", options.instruments,
                    "Count the runs of each line, and the waves in flight");
  command->add_flag_callback(
      "--untimed", [&] { options.times = false; },
      "Start counters or counts in the chosen frame itself, in place of times");
  command->add_flag_callback(
      "--no-statistics", [&] { options.statistics = false; },
      "Leave out pipeline statistics, whose queries disturb the times");
  return command;
}

Status run_record(const RecordOptions& options) {
  protect_inputs(options.output);
  const std::string termination = record(options);
  if (!termination.empty()) {
    tell(Severity::Error, {"the program " + termination}, options.command.front());
  }
  const Capture capture = open_capture(options.output);
  tell(Severity::Warning, capture.warnings, options.output);
  if (!options.events.empty() && options.events.back().second >= capture.events.size()) {
    tell(Severity::Warning,
         {"--events names " + std::to_string(options.events.back().second) +
          ", but the last event is " + std::to_string(capture.events.size() - 1)},
         options.output);
  }
  const auto counted = [](size_t count, const std::string& noun) {
    return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
  };
  std::cerr << "recorded " << counted(capture.events.size(), "event") << " and "
            << counted(capture.pipelines.size(), "pipeline")
            << (options.inputs
                    ? ", with the inputs of " +
                          counted(std::ranges::count_if(capture.events, &Event::has_inputs),
                                  "event") +
                          ","
                    : "")
            << " in " << options.output
            << "; `shaderlens import` lists them, and `explore` opens them\n";
  return termination.empty() ? Status::Done : Status::InputFailed;
}

}  // namespace

Subcommand add_record(CLI::App& app) {
  const auto options = std::make_shared<RecordOptions>();
  return {define_record(app, *options), Subcommand::Rest::Program, [options](const auto& rest) {
            options->command = rest;
            return run_record(*options);
          }};
}

}  // namespace shaderlens::cli
