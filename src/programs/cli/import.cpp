// `import`, and `diff` of two captures.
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
  /// Where the event or pipeline goes as a project.
  std::string folder;
  std::vector<std::string> columns;
  std::vector<std::string> targets;
  unsigned rows = 10;
  std::string image;
  /// By the names of the event's pictures.
  std::vector<Setting> saves;
  bool verifies = false;
  std::string device;
  Form form = Form::Text;
  Colour colour = Colour::Auto;
  std::string output;

  [[nodiscard]] bool has_colour() const {
    return wants_colour(colour, output.empty() ? STDOUT_FILENO : -1);
  }
};

constexpr const char* import_footer = R"(`explore`, `batch` and `diff` take captures too.

EXAMPLES:
  shaderlens import game.slcap -t steamdeck,quest3
  shaderlens import game.slcap --event 42 --export lighting
  shaderlens import game.slcap --event 42 --image lighting.png)";

CLI::App* define_import(CLI::App& app, ImportOptions& options) {
  using Form = ImportOptions::Form;
  CLI::App* command = app.add_subcommand(
      "import", "List a capture's events, estimate its frame on other cards, or export a draw");
  command->footer(import_footer);
  command
      ->add_option("CAPTURE", options.capture,
                   "A recording, a Fossilize archive or a RenderDoc capture")
      ->required();
  CLI::Option* event =
      command->add_option("--event", options.event, "Show, estimate or export this event")
          ->option_text("N");
  CLI::Option* pipeline =
      command->add_option("--pipeline", options.pipeline, "Show or export this pipeline")
          ->option_text("N")
          ->excludes(event);
  CLI::Option* folder =
      command->add_option("--export", options.folder, "Make it a project in this new folder")
          ->option_text("FOLDER");
  CLI::Option* targets =
      command
          ->add_option("-t,--target", options.targets,
                       "Estimate the last frame on these cards, by pass, pipeline and line")
          ->delimiter(',')
          ->allow_extra_args(false)
          ->option_text("TARGET,...")
          ->excludes(pipeline, folder);
  suggest(*targets, target_names);
  command->add_option("--top", options.rows, "List this many of each; the default is 10")
      ->option_text("N")
      ->check(CLI::Range(1, 1000000))
      ->needs(targets);
  command
      ->add_option("--image", options.image,
                   "Save the event's first picture as .png, .jpg, .hdr, .exr, .dds or .ktx2")
      ->option_text("FILE")
      ->needs(event);
  add_settings(*command, "--save", "NAME=FILE", options.saves,
               "The same for another of its pictures or textures");
  command->get_option("--save")->needs(event);
  CLI::Option* verify =
      command
          ->add_flag("--verify", options.verifies,
                     "Replay each pass and dispatch, and compare with what the application's left")
          ->excludes(pipeline, folder, targets);
  command
      ->add_option("--device", options.device,
                   "Where to replay them; the default is the best GPU, or lavapipe")
      ->option_text("NAME")
      ->needs(verify);
  command->add_option("--column", options.columns, "A counter to list for each event")
      ->allow_extra_args(false)
      ->option_text("NAME");
  add_choice<Form>(*command, "--format", options.form,
                   {{"text", Form::Text}, {"json", Form::Json}, {"perfetto", Form::Perfetto}},
                   "text, json, or perfetto (the timeline)");
  define_output(*command, options.output, options.colour);
  return command;
}

std::string imported_text(const ImportOptions& options, const Capture& capture) {
  const bool colour = options.has_colour();
  if (options.form == ImportOptions::Form::Perfetto) {
    return to_trace(capture);
  }
  const bool is_json = options.form == ImportOptions::Form::Json;
  if (!options.targets.empty()) {
    const FrameEstimate frame = estimate_frame(capture, {options.targets, options.event});
    return is_json ? to_json(frame) : to_text(frame, options.rows, colour);
  }
  if (is_json) {
    const std::optional<Index> pipeline =
        options.event ? pipeline_of_event(capture, *options.event) : options.pipeline;
    return pipeline ? pipeline_to_json(capture, *pipeline) : to_json(capture);
  }
  if (options.event) {
    const std::string text = event_to_text(capture, *options.event, colour);
    return text + inputs_to_text(capture, *options.event, colour);
  }
  return options.pipeline ? pipeline_to_text(capture, *options.pipeline, colour)
                          : to_text(capture, options.columns, colour);
}

void export_project(const ImportOptions& options, const Capture& capture) {
  ExportedPipeline exported = options.event
                                  ? export_event(capture, *options.event)
                                  : export_pipeline(capture, options.pipeline.value_or(0));
  save_project_as(exported.project, options.folder);
  tell(Severity::Note, exported.notes, options.folder);
  std::cerr << "made " << options.folder
            << (exported.inputs ? " with the event's inputs; `shaderlens explore`, `analyze`, "
                                  "`profile` and `tune` take it\n"
                                : "; `shaderlens explore` opens it, and `analyze` takes it\n");
}

Status verify(const ImportOptions& options, const Capture& capture) {
  const std::vector<ReplayCheck> checks = verify_replays(capture, options.event, options.device);
  write_output(options.output, options.form == ImportOptions::Form::Json
                                   ? to_json(checks)
                                   : to_text(checks, options.has_colour()));
  const bool holds = std::ranges::none_of(checks, &ReplayCheck::differing_bytes) &&
                     std::ranges::any_of(checks, &ReplayCheck::compared_bytes);
  return holds ? Status::Done : Status::InputFailed;
}

Status run_import(ImportOptions options) {
  if (!options.folder.empty() && !options.event && !options.pipeline) {
    throw Error(Status::WrongUsage, "--export needs --event or --pipeline");
  }
  if (options.form == ImportOptions::Form::Perfetto &&
      (options.verifies || !options.targets.empty())) {
    throw Error(Status::WrongUsage,
                "--format perfetto is for the timeline, not for -t or --verify");
  }
  const Capture capture = open_capture(options.capture);
  note_read(options.capture);
  protect_inputs(options.output);
  tell(Severity::Warning, capture.warnings, options.capture);
  if (!options.image.empty()) {
    options.saves.push_back({"", options.image});
  }
  for (const auto& [name, path] : options.saves) {
    protect_inputs(path, name.empty() ? "--image" : "--save");
    write_output(path, picture_file(capture, options.event.value_or(0), name, path));
    note_read(path);
  }
  if (options.verifies) {
    return verify(options, capture);
  }
  if (!options.folder.empty()) {
    export_project(options, capture);
  } else if (options.saves.empty() || !options.targets.empty() || !options.output.empty()) {
    write_output(options.output, imported_text(options, capture));
  }
  return Status::Done;
}

}  // namespace

void tell(Severity severity, const std::vector<std::string>& messages, const std::string& file) {
  for (const std::string& message : messages) {
    std::cerr << to_text(Diagnostic{severity, message, file},
                         wants_colour(Colour::Auto, STDERR_FILENO));
  }
}

Status run_frame_diff(const std::vector<std::string>& files, const DiffOptions& options) {
  std::vector<std::string> words = options.shared;
  std::erase_if(words,
                [&](const std::string& word) { return std::ranges::count(files, word) != 0; });
  std::vector<std::string> targets;
  CLI::App parser;
  parser.allow_extras()
      ->add_option("-t,--target", targets)
      ->delimiter(',')
      ->allow_extra_args(false);
  parse(parser, words);
  if (files.size() != 2 || !std::ranges::all_of(files, is_capture) || !parser.remaining().empty() ||
      options.compares_outputs ||
      !(options.old_words + options.new_words + options.old_revision + options.new_revision +
        options.commit)
           .empty()) {
    throw Error(Status::WrongUsage,
                "a capture is compared with one other capture, and with no options but -t, "
                "--format and -o");
  }
  std::vector<Capture> captures;
  for (const std::string& file : files) {
    tell(Severity::Warning, captures.emplace_back(open_capture(file)).warnings, file);
    note_read(file);
  }
  protect_inputs(options.output);
  const FrameDiff diff = compare_frames(captures.front(), captures.back(), targets);
  write_output(options.output,
               options.format == Format::Json
                   ? to_json(diff)
                   : to_text(diff, wants_colour(options.colour,
                                                options.output.empty() ? STDOUT_FILENO : -1)));
  return Status::Done;
}

Subcommand add_import(CLI::App& app) {
  const auto options = std::make_shared<ImportOptions>();
  return {define_import(app, *options), Subcommand::Rest::Nothing,
          [options](const auto&) { return run_import(*options); }};
}

}  // namespace shaderlens::cli
