// One batch of the application's command buffers, recorded anew with our queries among its
// commands.
//
// Both timestamps of an event wait for all earlier work, and nothing is put in order that was not.
// So an event's time is how much later the queue was done with it than with what came before.
#pragma once

#include "programs/layer/counters.hpp"
#include "programs/layer/input_copies.hpp"
#include "programs/layer/instruments.hpp"

namespace shaderlens::layer {

/// What a frame measures.
struct Measures {
  bool times = false;
  bool statistics = false;
  Counters* counters = nullptr;
  Instruments* instruments = nullptr;
  std::shared_ptr<InputCopies> copies;
};

class Submission {
 public:
  /// `number` is that of its chunk of steps.
  Submission(Device& device, uint32_t family, uint64_t number);
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  ~Submission();

  /// Gives a command buffer for each script, between two of our own. Throws Failure.
  std::vector<VkCommandBuffer> record(const std::vector<Script>& scripts, const Measures& measures);

  /// Its work must be done. Times count from `origin`, which the first of all sets.
  void write_results(std::optional<uint64_t>& origin);

 private:
  struct Pool {
    VkQueryPool handle = VK_NULL_HANDLE;
    /// None for timestamps.
    VkQueryPipelineStatisticFlags statistics = 0;
    uint32_t size = 0;
    uint32_t used = 0;
    /// For each query, its values and then whether it has them.
    std::vector<uint64_t> results;
  };

  struct Queries {
    std::optional<uint32_t> start;
    std::optional<uint32_t> end;
    Pool* pool = nullptr;
    uint32_t statistics = 0;
    uint32_t views = 0;
  };

  void create_pools(const std::vector<Script>& scripts);
  Pool* statistics_pool_for(const Line& line);
  VkCommandBuffer begin_commands();
  VkCommandBuffer record_script(const Script& script);
  void record_step(VkCommandBuffer commands, const Line& line);
  void record_copies(VkCommandBuffer commands, const Line& line, bool is_after);
  void leave_out_copies();
  std::optional<uint32_t> stamp(VkCommandBuffer commands, uint32_t views);
  void fetch(Pool& pool) const;
  [[nodiscard]] Json time_at(std::optional<uint32_t> query, std::optional<uint64_t>& origin) const;
  [[nodiscard]] static Json statistics_at(const Queries& queries);

  Device& device_;
  uint32_t family_;
  uint64_t number_;
  Measures measures_;
  VkCommandPool command_pool_ = VK_NULL_HANDLE;
  Pool times_;
  std::map<VkQueryPipelineStatisticFlags, Pool> statistics_;
  Queries whole_;
  /// One for each line that has a kind.
  std::vector<Queries> steps_;
  /// The first of the two timestamps around each group of copies.
  std::vector<uint32_t> pauses_;
};

}  // namespace shaderlens::layer
