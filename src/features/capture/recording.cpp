// Our own recordings. Every device of every process that ran under `record` has chunks in one; the
// device with the most commands is taken.
#include <fmt/format.h>

#include <ranges>
#include <set>

#include "base/text.hpp"
#include "features/capture/contents.hpp"
#include "features/capture/counters.hpp"
#include "features/capture/limits.hpp"
#include "features/capture/occupancy.hpp"
#include "features/capture/readers.hpp"
#include "features/capture/recorded_inputs.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::capture {
namespace {

constexpr const char* cut_off = "the recording is cut off, so its last chunk is left out";

constexpr size_t longest_warning = 1000;

struct Chunk {
  std::string_view text;
  std::string_view data;
};

struct RecordedDevice {
  std::vector<Chunk> chunks;
  size_t steps = 0;
};

void check_recording_header(std::string_view bytes) {
  if (bytes.size() < recording::header_bytes || !bytes.starts_with(recording::magic)) {
    damaged("its header is not that of a recording");
  }
  uint32_t version = 0;
  std::memcpy(&version, &bytes[recording::magic.size()], sizeof(version));
  if (version != recording::version) {
    throw Error(
        Status::InputFailed,
        fmt::format(
            "this recording has version {} of the format, and this shaderlens reads version {}",
            version, recording::version));
  }
}

/// Empty if the file ends inside it.
std::optional<Chunk> chunk_at(std::string_view bytes, size_t offset) {
  recording::ChunkHeader header;
  if (bytes.size() - offset < sizeof(header)) {
    return std::nullopt;
  }
  std::memcpy(&header, &bytes[offset], sizeof(header));
  if (header.sizes_check !=
      recording::header_for(header.text_bytes, header.data_bytes).sizes_check) {
    damaged(fmt::format("no chunk starts at byte {}", offset));
  }
  check_limit(std::max(header.text_bytes, header.data_bytes), limits::entry_bytes,
              "bytes in one chunk");
  const std::string_view rest = bytes.substr(offset + sizeof(header));
  if (rest.size() < size_t{header.text_bytes} + header.data_bytes) {
    return std::nullopt;
  }
  const Chunk chunk{rest.substr(0, header.text_bytes),
                    rest.substr(header.text_bytes, header.data_bytes)};
  if (header.contents_check != recording::check_of(chunk.text, chunk.data)) {
    damaged(fmt::format("the chunk at byte {} has the wrong checksum", offset));
  }
  return chunk;
}

RecordedDevice busiest_device(std::string_view bytes, Capture& capture) {
  std::map<uint64_t, RecordedDevice> devices;
  size_t chunks = 0;
  size_t text_bytes = 0;
  for (size_t offset = recording::header_bytes; offset < bytes.size();) {
    const std::optional<Chunk> chunk = chunk_at(bytes, offset);
    if (!chunk) {
      warn(capture, cut_off);
      break;
    }
    offset += sizeof(recording::ChunkHeader) + chunk->text.size() + chunk->data.size();
    check_limit(++chunks, limits::objects, "chunks");
    check_limit(text_bytes += chunk->text.size(), limits::description_bytes,
                "bytes of descriptions");
    const Tree fields = parse_tree(chunk->text);
    RecordedDevice& device = devices[whole(fields, "device")];
    device.chunks.push_back(*chunk);
    device.steps += elements(fields, "steps").size();
    check_limit(device.steps, 2 * limits::commands, "commands and results");
  }
  if (devices.empty() && !capture.warnings.empty()) {
    damaged("it is cut off before its first frame");
  }
  if (devices.empty()) {
    throw Error(Status::InputFailed,
                "nothing was recorded: the program made no Vulkan device under the layer");
  }
  const auto all = devices | std::views::values;
  if (const auto busy =
          std::ranges::count_if(all, [](const RecordedDevice& each) { return each.steps != 0; });
      busy > 1) {
    warn(capture,
         fmt::format("{} devices were recorded; this is the one with the most commands", busy));
  }
  return std::move(*std::ranges::max_element(all, {}, &RecordedDevice::steps));
}

struct RecordedFrame {
  uint64_t number = 0;
  uint64_t last = 0;
  std::string job;
  uint64_t level = 0;
  bool is_chosen = false;
  bool keeps_inputs = false;
  /// The family and index of its queue, its steps, and then its results if they came.
  struct Submission {
    std::pair<uint64_t, uint64_t> queue;
    std::string_view steps;
    std::string_view results;
  };
  std::vector<Submission> submissions;
};

/// Makes a submission start at the `end` of the one before, and moves that on. The application
/// waited in between while its inputs were kept.
void move_to(std::optional<double>& end, std::span<Step> submission) {
  if (submission.empty() || !submission.front().start) {
    return;
  }
  const double shift = end ? *end - *submission.front().start : 0;
  for (Step& step : submission) {
    for (std::optional<double>* time : {&step.start, &step.end}) {
      *time = *time ? std::optional(**time + shift) : std::nullopt;
    }
  }
  end = submission.front().end;
}

class RecordingReader {
 public:
  RecordingReader(Capture& capture, std::shared_ptr<const void> memory) : capture_(capture) {
    contents_->memory = std::move(memory);
    capture.counters = pipeline_statistics();
  }

  void take(const Chunk& chunk) {
    const Tree fields = parse_tree(chunk.text);
    const std::string type = name_in(fields, "type");
    if (type == "device") {
      contents_->device = whole(fields, "device");
      capture_.device = name_in(fields, "name");
      capture_.application = name_in(fields, "application");
      capture_.is_cpu = flag(fields, "is_cpu");
      contents_->robust_access = flag(fields, "robust_access");
      counts_submissions_ = flag(fields, "counts_submissions");
    } else if (type == "object") {
      take_recorded_object(fields, chunk.data, *contents_);
    } else if (type == "frame") {
      const uint64_t number = whole(fields, "frame");
      frames_[number] = {number,
                         whole(fields, "last"),
                         name_in(fields, "job"),
                         whole(fields, "level"),
                         flag(fields, "is_chosen"),
                         flag(fields, "keeps_inputs")};
    } else if (type == "submission") {
      auto& submissions = frames_[whole(fields, "frame")].submissions;
      places_[whole(fields, "submission")] = {whole(fields, "frame"), submissions.size()};
      submissions.push_back({{whole(fields, "family"), whole(fields, "queue")}, chunk.text});
      queues_[submissions.back().queue] = 0;
    } else if (type == "results") {
      take_results(fields, chunk.text);
    } else if (type == "inputs" || type == "contents") {
      inputs_->take(fields, chunk.data);
    } else if (type == "warning") {
      warn(capture_, text(fields, "message", longest_warning));
    } else if (type == "end") {
      seen_ = whole(fields, "seen");
    } else {
      take_measurement(type, fields, chunk);
    }
  }

  void finish() {
    pipelines_ = list_pipelines(contents_, capture_);
    unsigned queues = 0;
    for (auto& [place, number] : queues_) {
      number = queues++;
    }
    const auto all = frames_ | std::views::values;
    const auto last = std::ranges::find(all | std::views::reverse, true, &RecordedFrame::is_chosen);
    if (last.base() == all.begin() && std::ranges::count(capture_.warnings, cut_off) != 0) {
      damaged("it is cut off before its first frame");
    }
    if (last.base() == all.begin()) {
      const char* unit = counts_submissions_ ? "submission" : "frame";
      throw Error(
          Status::InputFailed,
          fmt::format("nothing was recorded: the program ended{} before the first chosen {}; {}",
                      seen_ ? " after " + counted(*seen_, unit) + "," : "", unit,
                      counts_submissions_ || seen_ != 0
                          ? "choose an earlier one"
                          : "if it never presents, use --submissions"));
    }
    for (const RecordedFrame& frame : all) {
      if (frame.is_chosen && &frame != &*last) {
        add_frame(tree_of(frame), capture_, *contents_);
      }
    }
    FrameTree base = tree_of(*last);
    add_later_frames((*last).number, base);
    add_frame(base, capture_, *contents_);
    inputs_->mark_events(*contents_, capture_);
    contents_->segment_at = [inputs = inputs_](uint64_t place) {
      return inputs->segment_at(place);
    };
    sum_pipelines(capture_);
    start_at_zero();
    if (!seen_) {
      warn(capture_,
           "the program ended before the recording did, so its last measurements may be missing");
    }
  }

 private:
  void take_results(const Tree& fields, std::string_view results) {
    const auto found = places_.find(whole(fields, "submission"));
    if (found == places_.end() ||
        found->second.second >= frames_[found->second.first].submissions.size()) {
      damaged("it has results of a submission that it lacks");
    }
    frames_[found->second.first].submissions[found->second.second].results = results;
  }

  void take_measurement(const std::string& type, const Tree& fields, const Chunk& chunk) {
    const std::optional<Stage> stage = stage_with_bit(whole(fields, "stage"));
    if (type == "counters") {
      check_limit(capture_.counters.size() + elements(fields, "counters").size(), limits::counters,
                  "counters");
      std::ranges::transform(elements(fields, "counters"), std::back_inserter(capture_.counters),
                             read_counter);
    } else if (type == "counter_values") {
      counter_values_[whole(fields, "level")] = chunk.text;
    } else if (type == "counts" && stage) {
      contents_->counts[{whole(fields, "pipeline"), *stage}] = {flag(fields, "by_wave"),
                                                                chunk.data};
    } else if (type == "clocks" && stage) {
      clocks_[*stage] = chunk.data;
      clock_ = {whole(fields, "origin"), real(member(fields, "period")).value_or(0)};
    } else if (type == "left_out" && stage) {
      warn(capture_, fmt::format("{} shaders have no {} on this device", name_of(*stage),
                                 flag(fields, "clocks") ? "occupancy" : "counts"));
    }
  }

  [[nodiscard]] Step read_step(const Tree& described, const Tree& results) const {
    const std::string command = name_in(described, "command");
    Step step{.kind = recording::kind_of_command(command),
              .arguments = read_arguments(member(described, "arguments")),
              .key = whole(described, "key"),
              .start = real(member(results, "start")),
              .end = real(member(results, "end"))};
    if (described.contains("width")) {
      step.size = {word(described, "width"), word(described, "height")};
    }
    step.name = opens_region(step.kind) ? name_in(described, "name") : command;
    if (const auto found = pipelines_.find(whole(described, "pipeline"));
        found != pipelines_.end() && is_work(step.kind)) {
      step.pipeline = found->second;
    }
    const std::span<const Tree> statistics = elements(results, "statistics");
    for (Index index = 0;
         is_work(step.kind) && index < std::min(statistics.size(), recording::statistic_count);
         ++index) {
      if (const std::optional<double> value = real(statistics[index])) {
        step.statistics[index] = *value;
      }
    }
    return step;
  }

  [[nodiscard]] FrameTree tree_of(const RecordedFrame& frame) const {
    QueueSteps queues;
    size_t count = 0;
    std::optional<double> end;
    for (const RecordedFrame::Submission& submission : frame.submissions) {
      const Tree described = parse_tree(submission.steps);
      const Tree results = submission.results.empty() ? Tree() : parse_tree(submission.results);
      const std::span<const Tree> measured = elements(results, "steps");
      const std::span<const Tree> listed = elements(described, "steps");
      check_limit(count += listed.size(), 2 * limits::events, "commands in one frame");
      std::vector<Step>& steps = queues[queues_.at(submission.queue)];
      const size_t first = steps.size();
      if (!flag(described, "is_label")) {
        steps.push_back(
            {.start = real(member(results, "start")), .end = real(member(results, "end"))});
      }
      for (size_t index = 0; index < listed.size(); ++index) {
        if (Step step =
                read_step(listed[index], index < measured.size() ? measured[index] : Tree());
            step.kind != StepKind::None) {
          step.place = place_of_step(whole(described, "submission"), index);
          steps.push_back(std::move(step));
        }
      }
      if (frame.keeps_inputs) {
        move_to(end, std::span(steps).subspan(first));
      }
    }
    return build_frame(name_of_frame(frame), queues);
  }

  [[nodiscard]] std::string name_of_frame(const RecordedFrame& frame) const {
    const uint64_t last = std::min(frame.last, seen_.value_or(frame.last));
    if (!counts_submissions_ || last <= frame.number) {
      return fmt::format("{} {}", counts_submissions_ ? "Submission" : "Frame", frame.number);
    }
    return fmt::format("Submissions {} to {}", frame.number, last);
  }

  void add_later_frames(uint64_t first, FrameTree& base) {
    // For each level of counters, the digests that the events had in all of its frames.
    std::map<uint64_t, std::set<uint64_t>> steady;
    for (const RecordedFrame& frame :
         std::ranges::subrange(frames_.lower_bound(first), frames_.end()) | std::views::values) {
      if (frame.job == "times") {
        continue;
      }
      const FrameTree tree = tree_of(frame);
      const bool differs = tree.digests.front() != base.digests.front();
      if (frame.job == "counters") {
        std::set<uint64_t> digests(tree.digests.begin(), tree.digests.end());
        if (const auto earlier = steady.find(frame.level); earlier != steady.end()) {
          std::erase_if(digests,
                        [&](uint64_t digest) { return !earlier->second.contains(digest); });
        }
        steady[frame.level] = std::move(digests);
      } else if (frame.job == "clocks" && !clocks_.empty()) {
        add_occupancy(tree, base);
      }
      if (differs) {
        warn_of_other_work(frame.job, tree.events.front().name);
      }
    }
    for (const auto& [level, values] : counter_values_) {
      add_counter_values(parse_tree(values), steady[level], base);
    }
  }

  void warn_of_other_work(const std::string& job, const std::string& frame) {
    warn(capture_,
         job == "counters"
             ? "the frames that read counters did not all do the work of the recorded one, so the "
               "events that differ have no counters"
             : fmt::format("the {} are those of {}, whose work differs from the recorded frame's",
                           job == "counts" ? "counts by line" : "waves", lower_case(frame)));
  }

  void add_counter_values(const Tree& chunk, const std::set<uint64_t>& steady, FrameTree& base) {
    if (by_key_.empty()) {
      for (size_t index = 0; index < base.events.size(); ++index) {
        by_key_[base.keys[index]] = index;
      }
    }
    for (const Tree& measured : elements(chunk, "events")) {
      const auto found = by_key_.find(whole(measured, "key"));
      const std::span<const Tree> values = elements(measured, "values");
      if (values.size() + recording::statistic_count != capture_.counters.size()) {
        damaged("an event has another number of values than there are counters");
      }
      check_limit(values_taken_ += values.size(), limits::counter_values, "values of counters");
      if (found == by_key_.end() || !steady.contains(base.digests[found->second])) {
        continue;
      }
      for (size_t index = 0; index < values.size(); ++index) {
        if (const std::optional<double> value = real(values[index])) {
          base.events[found->second]
              .values[static_cast<Index>(recording::statistic_count + index)] = *value;
        }
      }
    }
  }

  void add_occupancy(const FrameTree& clocked, const FrameTree& base) {
    std::vector<live::StageSpans> stages;
    for (const auto& [stage, bytes] : std::exchange(clocks_, {})) {
      if (bytes.size() < sizeof(uint32_t)) {
        damaged("a record of waves is empty");
      }
      std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
      std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
      if (auto spans = spirv::read_spans(words)) {
        stages.push_back({stage, std::move(*spans)});
      } else {
        warn(capture_,
             fmt::format("{} shaders have no occupancy: their {} waves are too many to record",
                         name_of(stage), words.front()));
      }
    }
    capture_.occupancy = place_waves(std::move(stages), clock_, clocked, base);
  }

  void start_at_zero() {
    std::optional<double> first;
    for (const Event& event : capture_.events) {
      first = event.start && (!first || event.start < first) ? event.start : first;
    }
    for (Event& event : capture_.events) {
      event.start = event.start && first ? std::optional(*event.start - *first) : std::nullopt;
    }
    if (capture_.occupancy) {
      capture_.occupancy->start -= first.value_or(capture_.occupancy->start);
    }
  }

  Capture& capture_;
  std::shared_ptr<CaptureContents> contents_ = std::make_shared<CaptureContents>();
  std::shared_ptr<RecordedInputs> inputs_ = std::make_shared<RecordedInputs>();
  bool counts_submissions_ = false;
  /// How many frames or submissions there were, if the recording came to its end.
  std::optional<uint64_t> seen_;
  std::map<uint64_t, RecordedFrame> frames_;
  /// For each submission, its frame and its place there.
  std::map<uint64_t, std::pair<uint64_t, size_t>> places_;
  std::map<std::pair<uint64_t, uint64_t>, unsigned> queues_;
  std::map<uint64_t, Index> pipelines_;
  std::map<uint64_t, std::string_view> counter_values_;
  /// The events of the last chosen frame.
  std::map<uint64_t, size_t> by_key_;
  size_t values_taken_ = 0;
  std::map<Stage, std::string_view> clocks_;
  TimestampClock clock_;
};

}  // namespace

Capture read_recording(std::string_view bytes, std::shared_ptr<const void> memory) {
  check_recording_header(bytes);
  Capture capture{.kind = CaptureKind::Recording};
  const RecordedDevice device = busiest_device(bytes, capture);
  RecordingReader reader(capture, std::move(memory));
  for (const Chunk& chunk : device.chunks) {
    reader.take(chunk);
  }
  reader.finish();
  return capture;
}

}  // namespace shaderlens::capture
