#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <iostream>

#include "programs/cli/definition.hpp"

namespace shaderlens::cli {
namespace {

constexpr const char* tune_footer =
    R"(It takes the files and options of `analyze` too. It tries 16-bit types, other workgroups and wave
sizes, hints on loops and branches, cheaper forms and your own knobs, and runs each to see what it does
to the output. No file changes without --apply. Ctrl+C ends the search with the best so far.

EXAMPLES:
  shaderlens tune sky.hlsl -t quest3,steamdeck
  shaderlens tune blur.comp -t steamdeck --input source=frame.exr --vary TAPS=4,8,16 --patch blur.diff
  shaderlens tune water.frag -t quest3 --max-error 0.02 --apply)";

struct TuneCommand {
  TuneOptions options;
  Workload inputs;
  std::string patch;
  bool applies = false;
};

/// While it lives, the first Ctrl+C is only noted.
class GentleInterrupt {
 public:
  GentleInterrupt() {
    state().usual = std::signal(SIGINT, [](int) {
      state().has_come = true;
      std::ignore = std::signal(SIGINT, state().usual);
    });
  }
  GentleInterrupt(const GentleInterrupt&) = delete;
  GentleInterrupt& operator=(const GentleInterrupt&) = delete;
  ~GentleInterrupt() { std::ignore = std::signal(SIGINT, state().usual); }

  static bool has_come() { return state().has_come; }

 private:
  struct State {
    std::atomic<bool> has_come;
    std::atomic<void (*)(int)> usual;
  };

  static State& state() {
    static constinit State only{false, nullptr};
    return only;
  }
};

void draw_progress(double share, const std::string& activity) {
  constexpr size_t cells = 24;
  constexpr size_t longest_activity = 44;
  std::cerr << fmt::format("\r\033[K[{:{}}] {:3.0f}%  {:.{}}",
                           std::string(static_cast<size_t>(share * cells), '#'), cells, 100 * share,
                           activity, longest_activity)
            << std::flush;
}

Tuning search_with_progress(const Request& request, TuneOptions options) {
  const GentleInterrupt interrupt;
  options.should_stop = GentleInterrupt::has_come;
  if (isatty(STDERR_FILENO) == 0) {
    return tune(request, options);
  }
  options.progress = draw_progress;
  const auto clear = [](std::ostream* stream) { *stream << "\r\033[K"; };
  const std::unique_ptr<std::ostream, decltype(clear)> until_done(&std::cerr, clear);
  return tune(request, options);
}

/// What to do with the patch, as the last lines of the text.
std::string next_step(const Tuning& tuning, const TuneCommand& command) {
  if (!tuning.best || tuning.best->patch.empty()) {
    return "";
  }
  if (command.applies) {
    std::string text = "\n";
    for (const EditedFile& file : tuning.best->files) {
      text += to_text({Severity::Note, "the changes were written", file.name}, false);
    }
    return text;
  }
  if (command.patch.empty()) {
    return "\nNo file was changed. --patch PATH saves the diff, `--patch -` prints it, and --apply "
           "makes the edits.\n";
  }
  const bool is_here = std::filesystem::equivalent(tuning.folder, ".");
  return fmt::format("\nThe diff is in {}, for `git apply`{}.\n", command.patch,
                     is_here ? "" : " in " + tuning.folder);
}

Status run_tune(const TuneCommand& command, const std::vector<std::string>& words) {
  AnalyzeOptions options = parse_analyze(words, "tune");
  if (options.format != Format::Text && options.format != Format::Json) {
    throw Error(Status::WrongUsage, "tune writes text or json");
  }
  resolve_inputs(options);
  add_inputs(command.inputs, options.request);
  note_inputs(options.request);
  protect_inputs(options.output);
  protect_inputs(command.patch, "--patch");
  if (!command.patch.empty() && !options.output.empty() &&
      is_within(command.patch, options.output)) {
    throw Error(Status::WrongUsage, "-o and --patch name the same file", command.patch);
  }
  const Tuning tuning = search_with_progress(options.request, command.options);
  std::ranges::for_each(tuning.files_read, note_read);
  for (const Diagnostic& diagnostic : tuning.diagnostics) {
    std::cerr << to_text(diagnostic, wants_colour(options.colour, STDERR_FILENO));
  }
  // An empty one replaces that of an earlier search, which would otherwise pass for this one's.
  if (!command.patch.empty()) {
    protect_inputs(command.patch, "--patch");
    write_output(command.patch, tuning.best ? tuning.best->patch : "");
  }
  if (command.applies && tuning.best) {
    apply_candidate(*tuning.best);
  }
  const bool is_displaced = command.patch == "-" && options.output.empty();
  const int stream = is_displaced ? STDERR_FILENO : STDOUT_FILENO;
  const bool colour = wants_colour(options.colour, options.output.empty() ? stream : -1);
  const std::string text =
      options.format == Format::Json
          ? to_json(tuning)
          : to_text(tuning, colour) + (command.patch == "-" ? "" : next_step(tuning, command));
  if (is_displaced) {
    std::cerr << text;
  } else {
    write_output(options.output, text);
  }
  return Status::Done;
}

}  // namespace

Subcommand add_tune(CLI::App& app) {
  const auto own = std::make_shared<TuneCommand>();
  TuneOptions& options = own->options;
  CLI::App* command = app.add_subcommand(
      "tune", "Search for edits that make a shader faster and keep its picture, as a patch");
  command->usage("Usage: shaderlens tune FILE... -t CARDS [OPTIONS] [-- COMPILER FLAGS]");
  command->footer(tune_footer);
  command
      ->add_option("--max-error", options.max_error,
                   "A picture's mean FLIP, or a buffer's relative error. The default is 0.01 for "
                   "pictures, and only rounding for buffers")
      ->option_text("E");
  add_repeated(
      *command, "--vary", "NAME=A,B",
      [&options](const std::string& text) { options.knobs.push_back(read_knob(text)); },
      "Try these values of a macro, a constant or a specialisation constant");
  command
      ->add_option_function<double>(
          "--budget",
          [&options](double seconds) { options.budget = std::chrono::duration<double>(seconds); },
          "For the whole search; the default is 100")
      ->option_text("SECONDS");
  command->add_flag("--headers", options.edits_headers,
                    "Also edit included files, whose other users are not checked");
  command->add_option("--patch", own->patch, "Save the best set of changes as a unified diff")
      ->option_text("PATH");
  command->add_flag("--apply", own->applies, "Make those changes in the files");
  define_inputs(*command, own->inputs);
  return {command, Subcommand::Rest::ArgumentsOfAnalyze,
          [own](const auto& rest) { return run_tune(*own, rest); }};
}

}  // namespace shaderlens::cli
