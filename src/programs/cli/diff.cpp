#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "programs/cli/definition.hpp"

namespace shaderlens::cli {
namespace {

struct Side {
  AnalyzeOptions options;
  std::optional<SavedResult> saved;
  /// Of one that is saved, it has only the workload.
  Report report;
};

/// The shared command without `other`, which is the other side's file.
Side read_side(const DiffOptions& diff, const std::string& other, const std::string& own_words,
               const std::string& revision, const std::string& commit = {}) {
  std::vector<std::string> words = diff.shared;
  if (const auto found = std::ranges::find(words, other); found != words.end()) {
    words.erase(found);
  }
  const std::vector<std::string> own = split_command(own_words);
  if (std::ranges::count(own, "--input") + std::ranges::count(own, "--seed") != 0) {
    throw Error(Status::WrongUsage,
                "both sides get the same --input and --seed, so those go outside --old and --new");
  }
  words.insert(std::ranges::find(words, "--"), own.begin(), own.end());
  Side side{parse_analyze(words, "diff")};
  side.options.revision = revision.empty() ? side.options.revision : revision;
  side.options.commit = commit;
  resolve_inputs(side.options);
  const std::vector<Input>& inputs = side.options.request.inputs;
  if (inputs.size() == 1 && side.options.request.texts.empty()) {
    std::string text = read_text(inputs.front().path);
    // What is no result gets its error from the comparison, rather than from a compiler.
    if ((inputs.front().path.ends_with(".json") && is_manifest(inputs.front().path)) ||
        kind_of_json(text) != DocumentKind::Other) {
      side.saved = {inputs.front().path, std::move(text)};
    }
  }
  if (side.saved && !commit.empty()) {
    throw Error(Status::WrongUsage, "--git takes shaders or a project, not a saved result");
  }
  return side;
}

/// A source is compiled for the other side's cards and workload if that is saved, unless it has its
/// own.
Report report_of(Side& side, const Side& other) {
  if (side.saved) {
    return {.workload = workload_of(*side.saved)};
  }
  if (other.saved && side.options.settings.targets.empty()) {
    side.options.request.targets = targets_of(*other.saved);
  }
  if (other.saved) {
    Workload& workload = side.options.request.workload;
    workload =
        merge_settings({.workload = workload}, {.workload = workload_of(*other.saved)}).workload;
  }
  Report report = analyze_as_given(side.options.request, side.options.settings.workload);
  if (report.status != Status::Done) {
    if (!side.options.commit.empty()) {
      report.diagnostics.push_back(
          {Severity::Note, "this is of the files as they were at " + side.options.commit});
    } else if (!report.results.empty()) {
      report.diagnostics.push_back(
          {Severity::Note, "both sides must compile for every card, so take that one off -t",
           side.options.request.inputs.front().path});
    }
    throw Error(report.status, report.diagnostics);
  }
  return report;
}

bool reads_input(const Report& report, const std::string& name) {
  return has_input(report.workload, name) &&
         std::ranges::count(report.diagnostics, name, &Diagnostic::unread_input) == 0;
}

/// An edit may add or remove a uniform or texture, so one side need not read what the other does.
SavedResult result_of(Side& side, const Side& other, const DiffOptions& diff) {
  if (side.saved) {
    return *side.saved;
  }
  Report& report = side.report;
  std::erase_if(report.diagnostics, [&](const Diagnostic& diagnostic) {
    return reads_input(other.report, diagnostic.unread_input);
  });
  refuse_unread_inputs(report, side.options.settings.workload);
  for (const Diagnostic& diagnostic : report.diagnostics) {
    if (diagnostic.severity == Severity::Warning) {
      std::cerr << to_text(diagnostic, wants_colour(diff.colour, STDERR_FILENO));
    }
  }
  return {side.options.request.inputs.front().path, to_json(report)};
}

/// With nothing else said, a project's current revision is compared with its first, or the first
/// with its last. If it has only one, that is compared with its saved result.
std::optional<SavedResult> choose_revisions(const Project& project, DiffOptions& options) {
  const Revision& first = project.revisions.front();
  if (project.revisions.size() == 1) {
    if (first.result.empty()) {
      throw Error(Status::WrongUsage,
                  "this has one revision and no saved result, so there is nothing to compare; "
                  "the explorer saves both, and --git compares with a commit",
                  project.folder);
    }
    return SavedResult{"the saved result", first.result};
  }
  options.old_revision = first.name;
  options.new_revision =
      project.current == first.name ? project.revisions.back().name : project.current;
  std::cerr << "comparing revision `" << options.old_revision << "` with `" << options.new_revision
            << "`\n";
  return std::nullopt;
}

/// The estimates are then for the pictures that the sides ran on.
std::optional<OutputComparison> run_sides(Side& before, Side& after, const DiffOptions& options) {
  if (!options.compares_outputs) {
    if (!options.inputs.files.empty() || options.inputs.seed.is_set()) {
      throw Error(Status::WrongUsage,
                  "--input and --seed are for --outputs, which runs the shaders");
    }
    return std::nullopt;
  }
  for (Side* side : {&before, &after}) {
    if (side->saved) {
      throw Error(Status::WrongUsage, "--outputs runs both sides, and a saved result cannot be run",
                  side->saved->name);
    }
    add_inputs(options.inputs, side->options.request);
  }
  protect_inputs(options.output);
  OutputComparison outputs = compare_outputs(before.options.request, after.options.request);
  for (Side* side : {&before, &after}) {
    side->options.request = with_pictures_described(std::move(side->options.request));
  }
  return outputs;
}

constexpr const char* diff_footer =
    R"(OLD and NEW are shaders, or results saved with `analyze --format json`. Every option of `analyze`
applies to both sides. The answer is by estimated time. `--show isa` adds the instructions that came
and went, `--show cost` every figure of every executable, and `--show all` both. To compare
on real inputs, save each side with `profile --format json` and give those two files. Two captures
are compared by pass.

EXAMPLES:
  shaderlens diff sky.hlsl sky_half.hlsl -t vega64 --resolution 1920x1080
  shaderlens diff --git HEAD sky.hlsl
  shaderlens diff --outputs old.frag new.frag --input scene=frame.exr
  shaderlens diff saved.json sky.hlsl
  shaderlens diff monday.slcap friday.slcap -t steamdeck
  shaderlens diff blur.hlsl --old "-D RADIUS=4" --new "-D RADIUS=2")";

CLI::App* define_diff(CLI::App& app, DiffOptions& options) {
  CLI::App* command =
      app.add_subcommand("diff", "Say whether an edit helps: compare two shaders or saved results");
  command->usage("Usage: shaderlens diff OLD [NEW] [OPTIONS]");
  command->footer(diff_footer);
  command
      ->add_option("--git", options.commit,
                   "The old side is the same files at this commit, with what they included then")
      ->option_text("REF");
  command->add_option("--old", options.old_words, "Options and files for the old side only")
      ->option_text("\"WORDS\"");
  command->add_option("--new", options.new_words, "The same for the new side")
      ->option_text("\"WORDS\"");
  command->add_option("--old-revision", options.old_revision, "Of a project")->option_text("NAME");
  command->add_option("--new-revision", options.new_revision, "Likewise")->option_text("NAME");
  command->add_flag("--outputs", options.compares_outputs,
                    "Also run both sides on the same inputs, and compare what they write");
  define_inputs(*command, options.inputs);
  define_text_or_json(*command, options.format);
  define_output(*command, options.output, options.colour);
  return command;
}

}  // namespace

Status run_diff(DiffOptions options) {
  Request shared;
  const std::vector<std::string> command = parse_analyze(options.shared, "diff").command;
  apply_compiler_command(command, shared);
  std::vector<std::string> files;
  std::ranges::transform(shared.inputs, std::back_inserter(files), &Input::path);
  if (std::ranges::any_of(files, is_capture)) {
    return run_frame_diff(files.size() == 1 ? command : files, options);
  }
  files.erase(std::ranges::unique(files).begin(), files.end());
  bool has_sides = !(options.old_words + options.new_words + options.old_revision +
                     options.new_revision + options.commit)
                        .empty();
  std::optional<SavedResult> stored;
  if (!has_sides && files.size() == 1 && is_project(files.front())) {
    stored = choose_revisions(open_project(files.front()), options);
    has_sides = true;
  }
  if (!options.commit.empty()) {
    // They are the stages of one pipeline, and belong to both sides.
    files.clear();
  }
  const bool is_twice = files.size() == 1 && std::ranges::count(command, files.front()) == 2;
  if (files.size() > 2 || (files.size() < 2 && !has_sides && !is_twice)) {
    throw Error(Status::WrongUsage,
                "diff takes two files, or one with --old or --new; for pipelines, name the files "
                "within those");
  }
  Side before = read_side(options, files.size() == 2 ? files[1] : "", options.old_words,
                          options.old_revision, options.commit);
  Side after = read_side(options, files.size() == 2 ? files[0] : "", options.new_words,
                         options.new_revision);
  before.saved = stored ? stored : before.saved;
  if (before.saved && after.saved &&
      (has_workload(before.options) || has_workload(after.options))) {
    throw Error(Status::WrongUsage, "a workload cannot change saved results; give it to `analyze`");
  }
  note_inputs(before.options.request);
  note_inputs(after.options.request);
  protect_inputs(options.output);
  const std::optional<OutputComparison> outputs = run_sides(before, after, options);
  before.report = report_of(before, after);
  after.report = report_of(after, before);
  const SavedResult old_result = result_of(before, after, options);
  Diff diff = compare(old_result, result_of(after, before, options));
  if (outputs) {
    std::ranges::copy(outputs->diagnostics, std::back_inserter(diff.diagnostics));
    diff.outputs = outputs;
  }
  std::set<View> views = after.options.views;
  const bool shows_isa = views.erase(View::Isa) != 0;
  const bool shows_ranges = views.erase(View::Ranges) != 0;
  const DiffTextOptions text{
      .colour = wants_colour(options.colour, options.output.empty() ? STDOUT_FILENO : -1),
      .shows_costs = !views.empty(),
      .shows_isa = shows_isa,
      .shows_ranges = shows_ranges};
  write_output(options.output,
               options.format == Format::Json ? to_json(diff) : to_text(diff, text));
  for (const Diagnostic& diagnostic : diff.diagnostics) {
    std::cerr << to_text(diagnostic, wants_colour(options.colour, STDERR_FILENO));
  }
  return Status::Done;
}

Subcommand add_diff(CLI::App& app) {
  const auto options = std::make_shared<DiffOptions>();
  return {define_diff(app, *options), Subcommand::Rest::ArgumentsOfAnalyze,
          [options](const auto& rest) {
            options->shared = rest;
            return run_diff(*options);
          }};
}

}  // namespace shaderlens::cli
