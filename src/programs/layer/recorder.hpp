// Decides what each frame measures, and collects the results. The chosen frames are timed; the
// frames after the last of them read counters, count blocks and clock waves, one job a frame.
//
// It never waits for work without a limit, since that work may be waiting for the application.
#pragma once

#include <list>

#include "programs/layer/input_plan.hpp"
#include "programs/layer/submission.hpp"

namespace shaderlens::layer {

/// One batch of a submission.
struct Batch {
  std::vector<VkCommandBuffer> buffers;
  /// Its structure lets us add command buffers.
  bool is_plain = true;
  /// Set if `buffers` now holds ours, between two more.
  bool is_replaced = false;
  std::optional<uint32_t> counter_pass;
  /// The layouts of images have been followed through it.
  bool is_followed = false;
};

/// Any thread may call it, and nothing is thrown.
class Recorder {
 public:
  using Send = std::function<VkResult(std::span<const Batch>, VkFence)>;

  Recorder(Device& device, const Settings& settings);

  void add_queue(VkQueue queue, QueuePlace place);

  /// `send` passes the batches on, with the fence that it is given.
  VkResult submit(VkQueue queue, std::vector<Batch> batches, VkFence fence, const Send& send);

  /// `name` is null at the end of a region.
  void label(VkQueue queue, const char* name);
  void present();

  /// Writes the results of the work that is done.
  void collect();

  /// For a device that is about to be destroyed.
  void close();

 private:
  enum class Job : uint8_t { Times, Counters, Counts, Clocks };

  struct PendingSubmit {
    VkFence fence = VK_NULL_HANDLE;
    std::list<Submission> submissions;
  };

  struct Frame {
    uint64_t number = 0;
    Job job = Job::Times;
    bool keeps_inputs = false;
    std::unique_ptr<Instruments> instruments;
    std::map<VkQueue, QueueProgress> queues;
    std::list<PendingSubmit> pending_submits;
    bool is_over = false;
  };

  /// Null if the present frame is not recorded.
  Frame* current_frame();
  [[nodiscard]] std::optional<Job> next_job() const;
  void start_frame(Job job, bool is_chosen);
  void end_frame();
  void prepare(Frame& frame, VkQueue queue, Batch& batch, PendingSubmit& pending);
  uint64_t write_steps(const Frame& frame, QueuePlace place, Json steps, bool is_label);
  std::shared_ptr<InputCopies> plan_inputs(const PlannedBatch& planned,
                                           const std::vector<Script>& scripts, Batch& batch);
  void follow_layouts(std::span<Batch> batches);
  [[nodiscard]] Measures measures_of(const Frame& frame, uint32_t family) const;
  VkResult submit_measured(Frame& frame, VkQueue queue, std::span<Batch> batches, VkFence fence,
                           const Send& send);
  void collect_finished(uint64_t timeout);
  void finish(Frame& frame);
  void stop();

  Device& device_;
  const Settings& settings_;
  bool counts_submissions_;
  std::mutex mutex_;
  std::map<VkQueue, QueuePlace> queues_;
  /// Of the frame or submission that comes next, from 1.
  uint64_t position_ = 1;
  /// Where the frame that is being recorded ends.
  uint64_t frame_end_ = 0;
  uint64_t submissions_written_ = 0;
  std::optional<uint64_t> origin_;
  std::unique_ptr<Counters> counters_;
  bool wants_counters_ = false;
  bool wants_counts_ = false;
  bool wants_clocks_ = false;
  std::list<Frame> frames_;
  /// The recording, and `record` while it keeps inputs.
  ObjectSink written_;
  ObjectSink told_;
};

}  // namespace shaderlens::layer
