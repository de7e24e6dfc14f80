// Pipeline statistics, and the vendor's counters through VK_KHR_performance_query.
#pragma once

#include "programs/runner/program.hpp"

namespace shaderlens::runner {

/// Notes in the device's facts the counters that its queue offers.
void list_counters(OpenDevice& device);

/// Runs the program once, and gives the statistics of the stages that it has.
std::vector<Counter> read_statistics(const OpenDevice& device, const Program& program,
                                     const Timeout& timeout);

/// Runs the draw once, from where things stand.
std::map<VkShaderStageFlags, double> count_invocations(const OpenDevice& device,
                                                       const Program& program,
                                                       const Timeout& timeout);

/// Runs the program as often as the device needs for these counters, each time from the same start.
void read_counters(const OpenDevice& device, const Program& program, const Timeout& timeout,
                   const std::vector<uint32_t>& indices, RunOutcome& outcome);

/// A pool of `count` queries, where `info` has all else filled in.
VkQueryPool create_queries(const Gpu& gpu, VkQueryPoolCreateInfo info, uint32_t count);

}  // namespace shaderlens::runner
