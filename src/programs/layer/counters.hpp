// Hardware counters, through VK_KHR_performance_query. Its queries cannot nest, so they are read in
// levels: first around each draw and dispatch, then around the outermost regions, and so on
// inwards. Each level takes as many frames as the driver needs passes for the chosen counters.
#pragma once

#include "programs/layer/script.hpp"

namespace shaderlens::layer {

class Counters {
 public:
  /// Writes what the device offers. Throws Failure if none of `names` can be read.
  Counters(Device& device, const std::vector<std::string>& names);
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;
  /// No command buffer with one of its queries may be left.
  ~Counters();

  [[nodiscard]] uint32_t family() const { return family_; }
  [[nodiscard]] uint32_t pass() const { return pass_; }
  [[nodiscard]] unsigned level() const { return level_; }
  [[nodiscard]] VkQueryPool pool() const { return pool_; }
  [[nodiscard]] bool is_done() const { return level_ >= levels_; }

  /// Throws Failure.
  void begin_frame();
  /// For the event that starts at `line`, if this frame measures it.
  std::optional<uint32_t> query_for(const Line& line);
  /// The frame's work must be done. After a level's last pass it writes the values.
  void end_frame();

 private:
  struct Query {
    uint32_t index = 0;
    uint32_t passes = 0;
  };

  void choose(const std::vector<std::string>& names);
  void write_values();
  [[nodiscard]] VkQueryPoolPerformanceCreateInfoKHR choice() const;

  Device& device_;
  uint32_t family_ = 0;
  std::vector<VkPerformanceCounterKHR> offered_;
  std::vector<VkPerformanceCounterDescriptionKHR> texts_;
  std::vector<uint32_t> chosen_;
  bool may_be_in_pass_ = true;
  bool is_locked_ = false;
  uint32_t passes_ = 0;
  uint32_t pass_ = 0;
  unsigned levels_ = 1;
  unsigned level_ = 0;
  VkQueryPool pool_ = VK_NULL_HANDLE;
  std::map<uint64_t, Query> queries_;
};

}  // namespace shaderlens::layer
