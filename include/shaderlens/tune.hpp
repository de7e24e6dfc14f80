// Searches for edits that make a shader faster and leave its output as good as it was. docs/tune.md
// says what is tried, and what a finding has been held to.
#pragma once

#include <functional>

#include "shaderlens/measurement.hpp"

namespace shaderlens {

/// A macro, constant or specialisation constant, with the values to try.
struct Knob {
  std::string name;
  std::vector<std::string> values;
};

/// Takes `NAME=A,B`. Throws Error for any other text.
Knob read_knob(const std::string& text);

struct TuneOptions {
  /// For OutputDiff::is_within(). If empty, it is `invisible_error` for a picture, and a buffer may
  /// change only by the rounding of 32-bit floats.
  std::optional<double> max_error;
  std::vector<Knob> knobs;
  std::chrono::duration<double> budget{100};
  /// Also edit the included files, which other shaders may share.
  bool edits_headers = false;
  /// It gets the share of the search that is done, and what is being tried. Any thread may call
  /// these two, but only one at a time calls the first.
  std::function<void(double, const std::string&)> progress;
  /// Once it holds, the search ends with what it has verified.
  std::function<bool()> should_stop;
};

/// The estimates for the pipeline's last stage, in microseconds.
struct CardTimes {
  std::string gpu;
  double before = 0;
  double after = 0;
};

struct EditedFile {
  /// As a report calls it.
  std::string name;
  /// Absolute.
  std::string path;
  /// In UTF-8, with LF line ends.
  std::string before;
  std::string after;
};

struct TuneCandidate {
  std::string change;
  /// `precision`, `workgroup`, `wave_size`, `hint`, `form`, `knob`, or `all` for several together.
  std::string kind;
  std::vector<CardTimes> times;
  /// The largest OutputDiff::error on any of the inputs, and the outputs on those.
  double error = 0;
  std::vector<OutputDiff> outputs;
  /// Against the unchanged shader, if a GPU timed the two.
  std::optional<TimeComparison> measured;
  /// What the application must do for it, a sentence each.
  std::vector<std::string> host;
  /// Why it is not safe to take; empty if it is.
  std::string objection;
  /// It is part of the best set.
  bool is_chosen = false;
  /// For a knob.
  std::optional<Setting> setting;
  /// What `host` asks for, as a request has it: each replaces the setting of its name.
  std::vector<std::string> defines;
  std::vector<Setting> constants;
  std::optional<std::array<unsigned, 3>> dispatch;
  std::vector<EditedFile> files;
  /// A unified diff of the files' bytes.
  std::string patch;
};

struct Tuning {
  std::vector<Diagnostic> diagnostics;
  /// The unchanged shader's.
  std::vector<CardTimes> times;
  /// The best first. They are all faster somewhere, but for the values of knobs, which all appear.
  std::vector<TuneCandidate> candidates;
  /// The best set as one, compiled, estimated and compared as a whole. Empty if nothing was found.
  std::optional<TuneCandidate> best;
  /// Where the paths of the patches start.
  std::string folder;
  double max_error = invisible_error;
  LiveDevice device;
  /// As in Profile, for the first set of inputs.
  std::string workload;
  std::vector<InputValue> inputs;
  /// A phrase for each set of inputs that the errors were measured on.
  std::vector<std::string> input_sets;
  /// False if the budget or the caller ended the search.
  bool is_complete = true;
  /// As in Report.
  std::vector<std::string> files_read;
};

/// It changes no file. Throws Error if the pipeline does not compile for every card or cannot be
/// run, or if a knob names nothing.
Tuning tune(const Request& request, const TuneOptions& options);

/// Writes the candidate's files, each in its own encoding and line ends. Throws Error, before it
/// writes any, if one has changed since it was read.
void apply_candidate(const TuneCandidate& candidate);

/// Without the diagnostics.
std::string to_text(const Tuning& tuning, bool colour);
std::string to_json(const Tuning& tuning);

}  // namespace shaderlens
