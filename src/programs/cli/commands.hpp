// The subcommands. Each gives the exit status, or throws Error.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "shaderlens/shaderlens.hpp"

namespace shaderlens::cli {

enum class Format : uint8_t { Text, Json, Csv, Html, Graphviz };
enum class Colour : uint8_t { Auto, Always, Never };

struct AnalyzeOptions {
  /// What the options set. The request has these too, and defaults for the rest.
  Settings settings;
  Request request;
  /// The files and compiler flags, as apply_compiler_command() takes them.
  std::vector<std::string> command;
  /// Of a project; its current one if empty.
  std::string revision;
  /// If set, the files are taken as they were at this commit.
  std::string commit;
  /// Once the inputs are resolved, if they were one.
  std::optional<Project> project;
  Format format = Format::Text;
  std::set<View> views;
  Colour colour = Colour::Auto;
  /// Standard output if empty.
  std::string output;
};

struct DiffOptions {
  /// Arguments of `analyze`: for both sides, with up to two files; and for each side, as one text.
  std::vector<std::string> shared;
  std::string old_words;
  std::string new_words;
  std::string old_revision;
  std::string new_revision;
  /// Of the old side, if that comes from git.
  std::string commit;
  Format format = Format::Text;
  Colour colour = Colour::Auto;
  std::string output;
  /// Run both sides, on these files and with this seed.
  bool compares_outputs = false;
  Workload inputs;
};

struct ExploreOptions {
  unsigned port = 0;
  bool opens_browser = true;
  std::vector<std::string> excluded;
};

struct ProfileCommand {
  ProfileOptions options;
  /// Arguments of `analyze`; and those that make the baseline, as one text.
  std::vector<std::string> shared;
  std::string baseline_words;
  /// Where the picture goes, and each buffer by its name.
  std::string image;
  std::vector<Setting> saves;
  bool lists_counters = false;
};

struct CalibrateOptions {
  std::string output;
  std::string like;
  std::string device;
};

/// Throws Error for wrong usage.
AnalyzeOptions parse_analyze(const std::vector<std::string>& words, const std::string& name);

/// Whether its one input is a project.
bool names_project(const Request& request);

/// Moves the command into the request. If its one input is a project, that takes its place.
void resolve_inputs(AnalyzeOptions& options);

/// Adds the files and compiler flags to the request. Throws Error for wrong usage.
void complete_request(AnalyzeOptions& options);

/// Puts the files and the seed of `inputs` before those of the request.
void add_inputs(const Workload& inputs, Request& request);

/// Whether any option of the workload was given.
bool has_workload(const AnalyzeOptions& options);

/// As analyze(). Throws Error if `given` has a dispatch or vertices that no shader could use.
Report analyze_as_given(const Request& request, const Workload& given);

/// Whether it has a value or texture of that name.
bool has_input(const Workload& workload, const std::string& name);

/// Throws Error if the report says that nothing reads a value or texture of `given`. One that only
/// a project has stays a warning, since an edit of the shader must not lock the project.
void refuse_unread_inputs(const Report& report, const Workload& given);

/// Prints the report that `make` gives for the completed request, as `analyze` does.
Status run_report(AnalyzeOptions options, const std::function<Report(const Request&)>& make);

Status run_explore(AnalyzeOptions options, const ExploreOptions& explore);
Status run_analyze(AnalyzeOptions options);
Status run_profile(ProfileCommand command);
Status run_costs(AnalyzeOptions options);
Status run_diff(DiffOptions options);
Status run_frame_diff(const std::vector<std::string>& files, const DiffOptions& options);
Status run_explain(const std::string& term, Format format);
/// Shows one card, if `name` is not empty.
Status run_targets(const std::string& name, Format format);
Status run_calibrate(const CalibrateOptions& options);
Status run_doctor();

/// Empty if the variable is not set.
std::string environment_value(const char* name);

/// On standard error.
void tell(Severity severity, const std::vector<std::string>& messages, const std::string& file);

/// Whether text for this file descriptor gets colour.
bool wants_colour(Colour colour, int descriptor);

/// Counts these files among those that were read: a run may fail before it reads its inputs, and a
/// compiler reads some by itself.
void note_inputs(const Request& request);
void note_inputs(const Report& report);

/// Throws Error, naming `option`, if `output` has been read, or is a shader, baseline, manifest,
/// file of budgets or a project's file.
void protect_inputs(const std::string& output, const std::string& option = "-o");

/// Whether it is the result that a project keeps with a revision.
bool is_stored_result(const std::string& path);

/// Writes to standard output if `path` is empty. A regular file is replaced whole or not at all,
/// and never if protect_inputs() refuses it.
void write_output(const std::string& path, const std::string& text);

/// The same for what `write` puts on a stream, which need not fit in memory.
void stream_output(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace shaderlens::cli
