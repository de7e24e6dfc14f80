// `record` and `import`.
#include <unistd.h>

#include <iostream>

#include "programs/cli/definition.hpp"

namespace shaderlens::cli {
namespace {

struct ImportOptions {
  enum class Form : uint8_t { Text, Json, Perfetto };

  std::string capture;
  std::optional<Index> event;
  std::optional<Index> pipeline;
  /// Where the pipeline goes as a project.
  std::string folder;
  std::vector<std::string> columns;
  Form form = Form::Text;
  Colour colour = Colour::Auto;
  std::string output;
};

void tell(Severity severity, const std::vector<std::string>& messages, const std::string& file) {
  for (const std::string& message : messages) {
    std::cerr << to_text(Diagnostic{severity, message, file},
                         wants_colour(Colour::Auto, STDERR_FILENO));
  }
}

std::string imported_text(const ImportOptions& options, const Capture& capture) {
  const bool colour = wants_colour(options.colour, options.output.empty() ? STDOUT_FILENO : -1);
  if (options.form == ImportOptions::Form::Perfetto) {
    return to_trace(capture);
  }
  if (options.form == ImportOptions::Form::Json) {
    const std::optional<Index> pipeline =
        options.event ? pipeline_of_event(capture, *options.event) : options.pipeline;
    return pipeline ? pipeline_to_json(capture, *pipeline) : to_json(capture);
  }
  if (options.event) {
    return event_to_text(capture, *options.event, colour);
  }
  return options.pipeline ? pipeline_to_text(capture, *options.pipeline, colour)
                          : to_text(capture, options.columns, colour);
}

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

CLI::App* define_import(CLI::App& app, ImportOptions& options) {
  using Form = ImportOptions::Form;
  CLI::App* command = app.add_subcommand(
      "import", "List a capture's events and pipelines, or export one as a project");
  command->footer("`explore` and `batch` take a capture too.");
  command
      ->add_option("CAPTURE", options.capture,
                   "A recording, a Fossilize archive or a RenderDoc capture")
      ->required();
  CLI::Option* event =
      command->add_option("--event", options.event, "Show this event, or export its pipeline")
          ->option_text("N");
  command->add_option("--pipeline", options.pipeline, "Show or export this pipeline")
      ->option_text("N")
      ->excludes(event);
  command->add_option("--export", options.folder, "Make it a project in this new folder")
      ->option_text("FOLDER");
  command->add_option("--column", options.columns, "A counter to list for each event")
      ->allow_extra_args(false)
      ->option_text("NAME");
  add_choice<Form>(*command, "--format", options.form,
                   {{"text", Form::Text}, {"json", Form::Json}, {"perfetto", Form::Perfetto}},
                   "text, json, or perfetto (the timeline)");
  define_output(*command, options.output, options.colour);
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
  const auto counted = [](size_t count, const std::string& noun) {
    return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
  };
  std::cerr << "recorded " << counted(capture.events.size(), "event") << " and "
            << counted(capture.pipelines.size(), "pipeline") << " in " << options.output
            << "; `shaderlens import` lists them, and `explore` opens them\n";
  return termination.empty() ? Status::Done : Status::InputFailed;
}

Status run_import(const ImportOptions& options) {
  if (!options.folder.empty() && !options.event && !options.pipeline) {
    throw Error(Status::WrongUsage, "--export needs --event or --pipeline");
  }
  const Capture capture = open_capture(options.capture);
  tell(Severity::Warning, capture.warnings, options.capture);
  if (options.folder.empty()) {
    write_output(options.output, imported_text(options, capture));
    return Status::Done;
  }
  ExportedPipeline exported =
      export_pipeline(capture, options.event ? pipeline_of_event(capture, *options.event)
                                             : options.pipeline.value_or(0));
  save_project_as(exported.project, options.folder);
  tell(Severity::Note, exported.notes, options.folder);
  std::cerr << "made " << options.folder
            << "; `shaderlens explore` opens it, and `analyze` takes it\n";
  return Status::Done;
}

}  // namespace

Subcommand add_record(CLI::App& app) {
  const auto options = std::make_shared<RecordOptions>();
  return {define_record(app, *options), Subcommand::Rest::Program, [options](const auto& rest) {
            options->command = rest;
            return run_record(*options);
          }};
}

Subcommand add_import(CLI::App& app) {
  const auto options = std::make_shared<ImportOptions>();
  return {define_import(app, *options), Subcommand::Rest::Nothing,
          [options](const auto&) { return run_import(*options); }};
}

}  // namespace shaderlens::cli
