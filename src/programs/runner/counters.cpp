#include "programs/runner/counters.hpp"

#include <algorithm>
#include <array>

namespace shaderlens::runner {
namespace {

struct PipelineStatistic {
  VkQueryPipelineStatisticFlagBits flag;
  const char* name;
  const char* description;
};

/// In the order of their flags, which is that of the results. The last is for dispatches.
constexpr std::array pipeline_statistics = std::to_array<PipelineStatistic>({
    {VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT, "vertices",
     "Vertices that were assembled"},
    {VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT, "primitives",
     "Primitives that were assembled"},
    {VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT, "vertex invocations",
     "Runs of the vertex shader"},
    {VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT, "primitives before clipping",
     "Primitives that reached clipping"},
    {VK_QUERY_PIPELINE_STATISTIC_CLIPPING_PRIMITIVES_BIT, "primitives after clipping",
     "Primitives that clipping passed on"},
    {VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT, "fragment invocations",
     "Runs of the fragment shader; a device may count helper lanes"},
    {VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT, "compute invocations",
     "Runs of the compute shader"},
});

/// In the order of VkPerformanceCounterUnitKHR.
constexpr std::array counter_units = {"",  "%", "ns", "bytes", "bytes/s", "K",
                                      "W", "V", "A",  "Hz",    "cycles"};

constexpr uint64_t lock_wait_nanoseconds = 5'000'000'000;

double value_of(const VkPerformanceCounterResultKHR& result,
                VkPerformanceCounterStorageKHR storage) {
  switch (storage) {
    case VK_PERFORMANCE_COUNTER_STORAGE_INT32_KHR:
      return result.int32;
    case VK_PERFORMANCE_COUNTER_STORAGE_INT64_KHR:
      return static_cast<double>(result.int64);
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR:
      return result.uint32;
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR:
      return static_cast<double>(result.uint64);
    case VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR:
      return result.float32;
    default:
      return result.float64;
  }
}

/// The query takes a command buffer to itself, as the counters of the widest scope demand.
void run_in_query(const OpenDevice& device, const Program& program, const Timeout& timeout,
                  VkQueryPool pool, const void* options) {
  do_now(device, [&](VkCommandBuffer commands) { program.reset(commands); });
  record_commands(device, [&](VkCommandBuffer commands) {
    VULKAN(device.gpu, vkCmdBeginQuery)(commands, pool, 0, 0);
    program.work(commands);
    full_barrier(device.gpu, commands);
    VULKAN(device.gpu, vkCmdEndQuery)(commands, pool, 0);
  });
  submit_commands(device, timeout, options);
}

}  // namespace

VkQueryPool create_queries(const Gpu& gpu, VkQueryPoolCreateInfo info, uint32_t count) {
  info.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO;
  info.queryCount = count;
  VkQueryPool pool = VK_NULL_HANDLE;
  check(VULKAN(gpu, vkCreateQueryPool)(gpu.device, &info, nullptr, &pool), "making a query pool");
  VULKAN(gpu, vkResetQueryPool)(gpu.device, pool, 0, count);
  return pool;
}

void list_counters(OpenDevice& device) {
  const Gpu& gpu = device.gpu;
  const auto list = VULKAN(gpu, vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR);
  uint32_t count = 0;
  check(list(gpu.physical, device.family, &count, nullptr, nullptr), "listing the counters");
  std::vector<VkPerformanceCounterKHR> counters(
      count, {.sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_KHR});
  std::vector<VkPerformanceCounterDescriptionKHR> texts(
      count, {.sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_DESCRIPTION_KHR});
  check(list(gpu.physical, device.family, &count, counters.data(), texts.data()),
        "listing the counters");
  for (uint32_t index = 0; index < count; ++index) {
    const auto unit = static_cast<size_t>(counters[index].unit);
    device.facts.counters.push_back({texts[index].name, texts[index].category,
                                     texts[index].description,
                                     unit < counter_units.size() ? counter_units.at(unit) : ""});
    device.counter_storage.push_back(counters[index].storage);
  }
}

std::vector<Counter> read_statistics(const OpenDevice& device, const Program& program,
                                     const Timeout& timeout) {
  const Gpu& gpu = device.gpu;
  std::vector<PipelineStatistic> wanted;
  std::ranges::copy_if(
      pipeline_statistics, std::back_inserter(wanted), [&](const PipelineStatistic& each) {
        // A mesh draw may not be in a query of the other stages.
        if (program.job().device_kind() == DeviceKind::Mesh) {
          return each.flag == VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT;
        }
        return program.is_dispatch() ==
               (each.flag == VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT);
      });
  VkQueryPoolCreateInfo info{.queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS};
  for (const PipelineStatistic& statistic : wanted) {
    info.pipelineStatistics |= statistic.flag;
  }
  VkQueryPool pool = create_queries(gpu, info, 1);
  run_in_query(device, program, timeout, pool, nullptr);
  std::vector<uint64_t> values(wanted.size());
  const size_t bytes = std::span(values).size_bytes();
  check(VULKAN(gpu, vkGetQueryPoolResults)(gpu.device, pool, 0, 1, bytes, values.data(), bytes,
                                           VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "reading the pipeline statistics");
  std::vector<Counter> statistics;
  statistics.reserve(wanted.size());
  for (size_t index = 0; index < wanted.size(); ++index) {
    statistics.push_back({wanted[index].name, "pipeline", wanted[index].description, "",
                          static_cast<double>(values[index])});
  }
  return statistics;
}

std::map<VkShaderStageFlags, double> count_invocations(const OpenDevice& device,
                                                       const Program& program,
                                                       const Timeout& timeout) {
  const Gpu& gpu = device.gpu;
  std::map<VkQueryPipelineStatisticFlags, VkShaderStageFlags> stages = {
      {VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT, VK_SHADER_STAGE_FRAGMENT_BIT}};
  if (program.job().device_kind() != DeviceKind::Mesh) {
    stages.insert(
        {{VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT, VK_SHADER_STAGE_VERTEX_BIT},
         {VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_INVOCATIONS_BIT,
          VK_SHADER_STAGE_GEOMETRY_BIT},
         {VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_CONTROL_SHADER_PATCHES_BIT,
          VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
         {VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_EVALUATION_SHADER_INVOCATIONS_BIT,
          VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT}});
  }
  VkQueryPoolCreateInfo info{.queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS};
  std::ranges::for_each(stages, [&](const auto& each) { info.pipelineStatistics |= each.first; });
  // A multiview pass may write a query for each view.
  VkQueryPool pool = create_queries(gpu, info, 32);
  record_commands(device, [&](VkCommandBuffer commands) {
    VULKAN(gpu, vkCmdBeginQuery)(commands, pool, 0, 0);
    program.work(commands);
    VULKAN(gpu, vkCmdEndQuery)(commands, pool, 0);
    full_barrier(gpu, commands);
  });
  submit_commands(device, timeout);
  std::array<uint64_t, 5> values{};
  check(VULKAN(gpu, vkGetQueryPoolResults)(gpu.device, pool, 0, 1, sizeof(values), values.data(),
                                           sizeof(values),
                                           VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "counting invocations");
  VULKAN(gpu, vkDestroyQueryPool)(gpu.device, pool, nullptr);
  std::map<VkShaderStageFlags, double> invocations;
  for (const auto& [bit, stage] : stages) {
    invocations.emplace(stage, static_cast<double>(values.at(invocations.size())));
  }
  return invocations;
}

void read_counters(const OpenDevice& device, const Program& program, const Timeout& timeout,
                   const std::vector<uint32_t>& indices, RunOutcome& outcome) {
  const Gpu& gpu = device.gpu;
  const VkQueryPoolPerformanceCreateInfoKHR chosen{
      .sType = VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR,
      .queueFamilyIndex = device.family,
      .counterIndexCount = count_of(indices),
      .pCounterIndices = indices.data()};
  VULKAN(gpu, vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR)(gpu.physical, &chosen,
                                                                       &outcome.counter_passes);
  const VkAcquireProfilingLockInfoKHR lock{
      .sType = VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR, .timeout = lock_wait_nanoseconds};
  if (VULKAN(gpu, vkAcquireProfilingLockKHR)(gpu.device, &lock) != VK_SUCCESS) {
    throw Error(Status::ToolFailed,
                "the driver did not grant its profiling lock: another profiler holds it, or the "
                "system lets only its administrator read counters");
  }
  VkQueryPool pool =
      create_queries(gpu, {.pNext = &chosen, .queryType = VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR}, 1);
  for (uint32_t pass = 0; pass < outcome.counter_passes; ++pass) {
    const VkPerformanceQuerySubmitInfoKHR which{
        .sType = VK_STRUCTURE_TYPE_PERFORMANCE_QUERY_SUBMIT_INFO_KHR, .counterPassIndex = pass};
    run_in_query(device, program, timeout, pool, &which);
  }
  std::vector<VkPerformanceCounterResultKHR> results(indices.size());
  const size_t bytes = std::span(results).size_bytes();
  const VkResult result = VULKAN(gpu, vkGetQueryPoolResults)(
      gpu.device, pool, 0, 1, bytes, results.data(), bytes, VK_QUERY_RESULT_WAIT_BIT);
  if (result != VK_SUCCESS) {
    throw Error(Status::ToolFailed, "the driver gave no values for its counters");
  }
  // The lock must be held for as long as a command buffer has the query in it.
  check(VULKAN(gpu, vkResetCommandBuffer)(device.commands, 0), "recording commands");
  VULKAN(gpu, vkReleaseProfilingLockKHR)(gpu.device);
  for (size_t index = 0; index < indices.size(); ++index) {
    outcome.counter_values.push_back(
        value_of(results[index], device.counter_storage.at(indices[index])));
  }
}

}  // namespace shaderlens::runner
