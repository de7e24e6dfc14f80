#include "programs/layer/recorder.hpp"

#include <algorithm>

#include "programs/layer/layouts.hpp"

namespace shaderlens::layer {
namespace {

constexpr uint64_t finish_timeout_nanoseconds = 5'000'000'000;
constexpr std::array job_names = {"times", "counters", "counts", "clocks"};

}  // namespace

Recorder::Recorder(Device& device, const Settings& settings)
    : device_(device),
      settings_(settings),
      counts_submissions_(settings.counts_submissions || !device.enabled.presents),
      wants_counts_(device.enabled.storing_stages != 0),
      wants_clocks_(device.enabled.has_clock),
      written_{[&device](Json fields, std::string_view data) {
        device.writer.write("object", std::move(fields), data);
      }},
      told_{[&device](Json fields, std::string_view data) {
        std::ignore = device.writer.ask("object", std::move(fields), data);
      }} {
  const VkPhysicalDeviceProperties& properties = device.properties;
  device.writer.write("device", {{"name", properties.deviceName},
                                 {"is_cpu", properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU},
                                 {"application", device.instance.application},
                                 {"robust_access", device.enabled.is_robust},
                                 {"counts_submissions", counts_submissions_}});
  try {
    if (device.enabled.counters) {
      counters_ = std::make_unique<Counters>(device, settings.counters);
      wants_counters_ = true;
    }
  } catch (const Failure& failure) {
    device.writer.warn(std::string("there are no hardware counters: ") + failure.what());
  }
}

void Recorder::add_queue(VkQueue queue, QueuePlace place) {
  const std::scoped_lock lock(mutex_);
  queues_[queue] = place;
}

std::optional<Recorder::Job> Recorder::next_job() const {
  if (wants_counters_) {
    return Job::Counters;
  }
  if (wants_counts_) {
    return Job::Counts;
  }
  return wants_clocks_ ? std::optional(Job::Clocks) : std::nullopt;
}

Recorder::Frame* Recorder::current_frame() {
  if (!device_.is_recording) {
    return nullptr;
  }
  if (!frames_.empty() && !frames_.back().is_over) {
    return &frames_.back();
  }
  const std::span<const Range> chosen =
      counts_submissions_ ? std::span(&settings_.submissions, 1) : settings_.frames;
  const bool is_chosen = std::ranges::any_of(chosen, [&](const Range& range) {
    return range.first <= position_ && position_ <= range.second;
  });
  const uint64_t length =
      counts_submissions_ ? chosen.front().second - chosen.front().first + 1 : 1;
  const bool is_last_or_later = position_ + length > chosen.back().second;
  std::optional<Job> job = is_chosen ? std::optional(Job::Times) : std::nullopt;
  if (is_last_or_later && next_job() && !(is_chosen && settings_.times)) {
    // Earlier work would show in the counters and clocks, and may still be using the queries.
    collect_finished(finish_timeout_nanoseconds);
    if (wants_counters_ && std::ranges::count(frames_, Job::Counters, &Frame::job) != 0) {
      device_.writer.warn(
          "some counters are missing: a frame's work did not end before the next frame");
      wants_counters_ = false;
    }
    job = next_job();
  }
  if (!job) {
    return nullptr;
  }
  frame_end_ = position_ + length;
  start_frame(*job, is_chosen);
  return &frames_.back();
}

void Recorder::start_frame(Job job, bool is_chosen) {
  if (job == Job::Counters) {
    try {
      counters_->begin_frame();
    } catch (const Failure& failure) {
      device_.writer.warn(std::string("there are no hardware counters: ") + failure.what());
      wants_counters_ = false;
      job = next_job().value_or(Job::Times);
    }
  }
  Frame& frame = frames_.emplace_back(position_, job, is_chosen && settings_.inputs);
  if (job == Job::Counts || job == Job::Clocks) {
    frame.instruments = std::make_unique<Instruments>(device_, job == Job::Clocks);
    (job == Job::Counts ? wants_counts_ : wants_clocks_) = false;
  }
  const uint64_t last =
      counts_submissions_ ? settings_.submissions.second : settings_.frames.back().second;
  device_.writer.write("frame", {{"frame", frame.number},
                                 {"last", frame_end_ - 1},
                                 {"job", job_names.at(static_cast<size_t>(job))},
                                 {"level", job == Job::Counters ? counters_->level() : 0},
                                 {"is_chosen", position_ <= last},
                                 {"keeps_inputs", frame.keeps_inputs}});
}

void Recorder::end_frame() {
  ++position_;
  if (!frames_.empty() && position_ >= frame_end_) {
    frames_.back().is_over = true;
  }
}

uint64_t Recorder::write_steps(const Frame& frame, QueuePlace place, Json steps, bool is_label) {
  Json fields = {{"submission", ++submissions_written_},
                 {"frame", frame.number},
                 {"family", place.family},
                 {"queue", place.index},
                 {"is_label", is_label},
                 {"steps", std::move(steps)}};
  device_.writer.write("submission", fields);
  if (frame.keeps_inputs) {
    fields.update({{"queues", queues_.size()},
                   {"is_first", std::ranges::none_of(queues_, [&](const auto& each) {
                      return std::pair(each.second.family, each.second.index) <
                             std::pair(place.family, place.index);
                    })}});
    try {
      std::ignore = device_.writer.ask("submission", std::move(fields));
    } catch (const Failure& failure) {
      device_.writer.warn_of_lost_inputs(failure);
    }
  }
  return submissions_written_;
}

Measures Recorder::measures_of(const Frame& frame, uint32_t family) const {
  const bool has_times = device_.families[family].timestampValidBits != 0;
  if (!has_times) {
    device_.writer.warn("one of the queues has no timestamps");
  }
  const bool has_counters = frame.job == Job::Counters && counters_->family() == family;
  if (frame.job == Job::Counters && !has_counters) {
    device_.writer.warn("counters are read only on the queues of one family");
  }
  return {.times = has_times && (frame.job == Job::Times || frame.job == Job::Clocks),
          .statistics = frame.job == Job::Times && device_.enabled.statistics,
          .counters = has_counters ? counters_.get() : nullptr,
          .instruments = frame.instruments.get()};
}

std::shared_ptr<InputCopies> Recorder::plan_inputs(const PlannedBatch& planned,
                                                   const std::vector<Script>& scripts,
                                                   Batch& batch) {
  try {
    auto copies = std::make_shared<InputCopies>(
        device_, plan_copies(device_, told_, planned, scripts), scripts);
    batch.is_followed = true;
    copies->allocate();
    return copies;
  } catch (const Failure& failure) {
    device_.writer.warn_of_lost_inputs(failure);
    return nullptr;
  }
}

void Recorder::follow_layouts(std::span<Batch> batches) {
  LayoutFollower follower(device_.resources);
  for (Batch& batch : batches) {
    if (settings_.inputs && device_.is_recording && !std::exchange(batch.is_followed, true)) {
      std::ranges::for_each(batch.buffers,
                            [&](VkCommandBuffer buffer) { follower.follow(buffer); });
    }
  }
}

void Recorder::prepare(Frame& frame, VkQueue queue, Batch& batch, PendingSubmit& pending) {
  const QueuePlace place = queues_.at(queue);
  const VkQueueFlags abilities = device_.families[place.family].queueFlags;
  std::vector<Script> scripts;
  scripts.reserve(batch.buffers.size());
  for (VkCommandBuffer buffer : batch.buffers) {
    scripts.push_back(read_script(device_, buffer, place, frame.queues[queue]));
  }
  // Other queues run no shaders, and cannot reset queries. But they write to inputs.
  if (scripts.empty() || (abilities & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) == 0) {
    if (frame.keeps_inputs && !scripts.empty()) {
      plan_inputs({frame.number}, scripts, batch);
    }
    return;
  }
  Json steps = Json::array();
  for (const Script& script : scripts) {
    for (const Line& line : script.lines) {
      if (line.kind == StepKind::None) {
        continue;
      }
      steps.emplace_back(describe_step(line))["key"] = line.key;
      if (line.pipeline) {
        device_.objects.write(*line.pipeline, written_);
      }
    }
  }
  const uint64_t number = write_steps(frame, place, std::move(steps), false);
  if (!batch.is_plain) {
    throw Failure("it is protected, or is for a group of devices");
  }
  Measures measures = measures_of(frame, place.family);
  if (frame.keeps_inputs) {
    measures.copies = plan_inputs({frame.number, number, (abilities & VK_QUEUE_GRAPHICS_BIT) != 0},
                                  scripts, batch);
  }
  follow_layouts({&batch, 1});
  std::list<Submission> own;
  batch.buffers = own.emplace_back(device_, place.family, number).record(scripts, measures);
  batch.is_replaced = true;
  if (measures.counters != nullptr) {
    batch.counter_pass = measures.counters->pass();
  }
  pending.submissions.splice(pending.submissions.end(), own);
}

VkResult Recorder::submit_measured(Frame& frame, VkQueue queue, std::span<Batch> batches,
                                   VkFence fence, const Send& send) {
  const Functions& next = device_.next;
  PendingSubmit pending;
  const VkFenceCreateInfo info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  const VkResult made = next.vkCreateFence(device_.handle, &info, nullptr, &pending.fence);
  if (made != VK_SUCCESS) {
    return made;
  }
  for (Batch& batch : batches) {
    try {
      prepare(frame, queue, batch, pending);
    } catch (const std::exception& failure) {
      device_.writer.warn(std::string("a submission was not measured: ") + failure.what());
    }
    follow_layouts({&batch, 1});
  }
  const VkResult result = send(batches, pending.fence);
  if (result != VK_SUCCESS) {
    next.vkDestroyFence(device_.handle, pending.fence, nullptr);
    return result;
  }
  frame.pending_submits.push_back(std::move(pending));
  // Its fence follows ours, so that our results are there once the application has waited.
  return fence == VK_NULL_HANDLE ? result : next.vkQueueSubmit(queue, 0, nullptr, fence);
}

VkResult Recorder::submit(VkQueue queue, std::vector<Batch> batches, VkFence fence,
                          const Send& send) {
  if (std::ranges::all_of(batches, [](const Batch& batch) { return batch.buffers.empty(); })) {
    return send(batches, fence);
  }
  std::unique_lock lock(mutex_);
  collect_finished(0);
  Frame* frame = current_frame();
  const VkResult result =
      frame == nullptr ? VK_SUCCESS : submit_measured(*frame, queue, batches, fence, send);
  follow_layouts(batches);
  if (counts_submissions_) {
    end_frame();
  }
  lock.unlock();
  return frame == nullptr ? send(batches, fence) : result;
}

void Recorder::label(VkQueue queue, const char* name) {
  const std::scoped_lock lock(mutex_);
  // The end of a region must not start the next frame.
  const bool is_open = !frames_.empty() && !frames_.back().is_over;
  if (const Frame* frame = name != nullptr || is_open ? current_frame() : nullptr) {
    const Json step = name == nullptr
                          ? Json{{"command", "vkQueueEndDebugUtilsLabelEXT"}}
                          : Json{{"command", "vkQueueBeginDebugUtilsLabelEXT"}, {"name", name}};
    write_steps(*frame, queues_[queue], Json::array({step}), true);
  }
}

void Recorder::present() {
  const std::scoped_lock lock(mutex_);
  if (!counts_submissions_) {
    current_frame();
    end_frame();
  }
  collect_finished(0);
}

void Recorder::collect() {
  const std::scoped_lock lock(mutex_);
  collect_finished(0);
}

void Recorder::finish(Frame& frame) {
  if (frame.instruments) {
    frame.instruments->write_records(origin_.value_or(0));
  }
  if (frame.job == Job::Counters && wants_counters_) {
    counters_->end_frame();
    wants_counters_ = !counters_->is_done();
  }
  if (frame.job == Job::Counters && !wants_counters_) {
    counters_.reset();
  }
}

void Recorder::collect_finished(uint64_t timeout) {
  for (Frame& frame : frames_) {
    frame.pending_submits.remove_if([&](PendingSubmit& pending) {
      if (device_.next.vkWaitForFences(device_.handle, 1, &pending.fence, VK_TRUE, timeout) !=
          VK_SUCCESS) {
        timeout = 0;
        return false;
      }
      for (Submission& submission : pending.submissions) {
        submission.write_results(origin_);
      }
      device_.next.vkDestroyFence(device_.handle, pending.fence, nullptr);
      return true;
    });
  }
  while (!frames_.empty() && frames_.front().is_over && frames_.front().pending_submits.empty()) {
    finish(frames_.front());
    frames_.pop_front();
  }
  const uint64_t last =
      counts_submissions_ ? settings_.submissions.second : settings_.frames.back().second;
  if (device_.is_recording && frames_.empty() && position_ > last && !next_job()) {
    stop();
  }
}

void Recorder::stop() {
  device_.is_recording = false;
  counters_.reset();
  device_.objects.release();
  device_.writer.write("end", {{"seen", position_ - 1}});
}

void Recorder::close() {
  const std::scoped_lock lock(mutex_);
  if (!frames_.empty()) {
    frames_.back().is_over = true;
  }
  collect_finished(finish_timeout_nanoseconds);
  // Only a lost device leaves any.
  for (Frame& frame : frames_) {
    for (const PendingSubmit& pending : frame.pending_submits) {
      device_.next.vkDestroyFence(device_.handle, pending.fence, nullptr);
    }
  }
  frames_.clear();
  if (device_.is_recording) {
    if (next_job()) {
      device_.writer.warn(
          "the program ended before the later frames in which counters are read and shaders are "
          "instrumented");
    }
    stop();
  }
}

}  // namespace shaderlens::layer
