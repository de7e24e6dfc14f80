// What a search for faster edits is told, and what it finds.
#pragma once

#include <functional>

#include "shaderlens/measurement.hpp"

namespace shaderlens {

/// A macro, constant or specialisation constant, with the values to try.
struct Knob {
  std::string name;
  std::vector<std::string> values;
};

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
  /// Where the errors were measured, which is on lavapipe.
  LiveDevice device;
  /// The GPU that timed the findings; empty if there was none.
  std::string timed_on;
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

}  // namespace shaderlens
