// From a running application to its shaders. docs/captures.md says what is measured and how. All
// functions throw Error if they fail.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shaderlens/project.hpp"

namespace shaderlens {

enum class CaptureKind : uint8_t { Recording, Fossilize, RenderDoc };

/// The first four hold other events.
enum class EventKind : uint8_t { Frame, Queue, Marker, Pass, Draw, Dispatch, Rays, Transfer };

std::string_view name_of(CaptureKind kind);
std::string_view name_of(EventKind kind);

/// A pipeline statistic, or one of the vendor's hardware counters.
struct CaptureCounter {
  std::string name;
  std::string category;
  std::string description;
  std::string unit;
  bool is_hardware = false;
  /// It tells how near its peak one unit of the GPU ran.
  bool is_load = false;
};

struct Event {
  EventKind kind = EventKind::Frame;
  /// A marker's text, or a command's name.
  std::string name;
  /// It comes earlier.
  std::optional<Index> parent;
  unsigned depth = 0;
  /// Counted from 0 within the capture.
  unsigned queue = 0;
  /// The whole numbers that a draw or dispatch took.
  std::vector<std::pair<std::string, int64_t>> arguments;
  std::optional<Index> pipeline;
  /// The draws, dispatches and traces of rays that it is or holds.
  unsigned actions = 0;
  /// In nanoseconds, from the start of the first frame. Both are set, or neither.
  std::optional<double> start;
  std::optional<double> time;
  /// By the counter's index.
  std::map<Index, double> values;
  /// The width and height that a render pass draws to, if they are known.
  std::optional<std::array<unsigned, 2>> size;
  /// A draw or dispatch whose inputs were kept. Of a RenderDoc capture, each that has a pipeline.
  bool has_inputs = false;
  /// Why it has none although they were asked for.
  std::string inputs_problem;

  [[nodiscard]] bool holds_events() const { return kind <= EventKind::Pass; }
  [[nodiscard]] bool is_action() const { return !holds_events() && kind != EventKind::Transfer; }
};

struct CapturedStage {
  Stage stage = Stage::Vertex;
  std::string entry;
  /// The capture's own number for its SPIR-V.
  uint64_t module = 0;
};

struct CapturedPipeline {
  /// The capture's own number for it: RenderDoc's resource id, or Fossilize's hash.
  uint64_t id = 0;
  /// What the application called it, if anything.
  std::string name;
  /// In pipeline order; at least one, unless it has a `problem`.
  std::vector<CapturedStage> stages;
  /// How many events ran it, and the sum of their times if they all have one.
  unsigned uses = 0;
  std::optional<double> time;
  bool has_counts = false;
  /// Why its description cannot be read, if it cannot.
  std::string problem;
};

/// The waves of the last frame, laid over its events.
struct FrameOccupancy {
  /// In nanoseconds, as an event's.
  double start = 0;
  double time = 0;
  /// The shaders' clock is not that of the timestamps, so it was stretched to fit the frame.
  bool is_stretched = false;
  std::vector<TimelineLane> lanes;
};

struct CaptureContents;

struct Capture {
  std::string file;
  CaptureKind kind = CaptureKind::Recording;
  std::string application;
  std::string device;
  /// Its times say nothing of a GPU's.
  bool is_cpu = false;
  std::vector<CaptureCounter> counters;
  /// Each is followed by those that it holds. A Fossilize archive has none.
  std::vector<Event> events;
  std::vector<CapturedPipeline> pipelines;
  std::optional<FrameOccupancy> occupancy;
  std::vector<std::string> warnings;
  /// SPIR-V and state, which are read only when they are asked for, on any thread.
  std::shared_ptr<const CaptureContents> contents;
};

/// By its first bytes. False if it cannot be read.
bool is_capture(const std::string& path);

/// Nothing if it is none.
std::optional<CaptureKind> capture_kind_of(const std::string& path);

/// A RenderDoc capture needs `renderdoccmd`, on PATH or in $SHADERLENS_RENDERDOCCMD.
Capture open_capture(const std::string& path);

/// The pipeline that an event ran.
Index pipeline_of_event(const Capture& capture, Index event);

/// The counters that tell a unit's load during the event, the highest first.
std::vector<Index> rank_units(const Capture& capture, const Event& event);

struct PipelineDetails {
  /// Its state, specialisation constants and wave size.
  Settings settings;
  /// Of each stage that was instrumented, over the whole frame.
  std::vector<StageCounts> counts;
  /// The lines of the files that the counts name, where the SPIR-V has them.
  std::map<std::string, std::vector<std::string>> sources;
  /// What could not be taken as the application had it.
  std::vector<std::string> notes;
};

PipelineDetails describe_pipeline(const Capture& capture, Index pipeline);

/// The pipeline's own SPIR-V as text, with its settings.
Revision captured_revision(const Capture& capture, Index pipeline);

struct ExportedPipeline {
  /// It is not on disk yet. It has the revision `captured`, and `source` if the SPIR-V has that.
  Project project;
  std::vector<std::string> notes;
  /// Keeps the temporary file of an event's inputs, which save_project_as() copies.
  std::shared_ptr<const void> inputs;
};

ExportedPipeline export_pipeline(const Capture& capture, Index pipeline);

/// Its pipeline with the state that it had. If its inputs were kept, the project runs on them.
ExportedPipeline export_event(const Capture& capture, Index event);

/// `columns` are names of counters; with none, the text has a few of its own choice.
std::string to_text(const Capture& capture, const std::vector<std::string>& columns, bool colour);
std::string to_json(const Capture& capture);

/// One event, or one pipeline, in full.
std::string event_to_text(const Capture& capture, Index event, bool colour);
std::string pipeline_to_text(const Capture& capture, Index pipeline, bool colour);
std::string pipeline_to_json(const Capture& capture, Index pipeline);

/// In Chrome's trace format, which Perfetto opens. The capture must have times.
std::string to_trace(const Capture& capture);

/// The first and the last, counted from 1.
using NumberRange = std::pair<uint64_t, uint64_t>;

/// Takes `7`, `7-9` and `3,7-9`, from `least` on. The result is sorted.
std::vector<NumberRange> read_ranges(const std::string& text, unsigned least = 1);

struct RecordOptions {
  std::string output;
  /// The program and its arguments.
  std::vector<std::string> command;
  /// If empty, frame 10.
  std::vector<NumberRange> frames;
  /// These make one frame, even if the program presents. If empty, a program that cannot present
  /// has its first 1000 recorded.
  std::optional<NumberRange> submissions;
  /// If false, counters or counts start in the last chosen frame itself, not in the one after it.
  bool times = true;
  bool statistics = true;
  /// Hardware counters by name, or `all`.
  std::vector<std::string> counters;
  bool instruments = false;
  /// Keep what the chosen frames' draws and dispatches read.
  bool inputs = false;
  /// Only for these events and those that they hold, counted from 0. All if it is empty.
  std::vector<NumberRange> events;
  /// Before compression, in MiB.
  unsigned inputs_limit = 4096;
};

/// Runs the program to its end, with our streams. Gives how it failed, or nothing: `crashed
/// (Aborted)`. The layer is built first if need be. Throws Error, and leaves the output as it was,
/// if nothing was recorded.
std::string record(const RecordOptions& options);

}  // namespace shaderlens
