#include "programs/layer/submission.hpp"

#include <bit>

namespace shaderlens::layer {
namespace {

constexpr VkQueryPipelineStatisticFlags dispatch_statistics =
    VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;
constexpr VkQueryPipelineStatisticFlags draw_statistics = dispatch_statistics - 1;
/// A mesh draw may not be in a query of the other stages.
constexpr VkQueryPipelineStatisticFlags mesh_statistics =
    VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT;

size_t words_per_result(VkQueryPipelineStatisticFlags statistics) {
  return std::max(std::popcount(statistics), 1) + 1;
}

}  // namespace

Submission::Submission(Device& device, uint32_t family, uint64_t number)
    : device_(device), family_(family), number_(number) {}

Submission::~Submission() {
  device_.next.vkDestroyCommandPool(device_.handle, command_pool_, nullptr);
  device_.next.vkDestroyQueryPool(device_.handle, times_.handle, nullptr);
  for (const auto& [flags, pool] : statistics_) {
    device_.next.vkDestroyQueryPool(device_.handle, pool.handle, nullptr);
  }
}

Submission::Pool* Submission::statistics_pool_for(const Line& line) {
  if (!measures_.statistics || (line.kind != StepKind::Draw && line.kind != StepKind::Dispatch)) {
    return nullptr;
  }
  if (line.is_in_query) {
    device_.writer.warn(
        "events inside the application's own queries of pipeline statistics have none of ours");
    return nullptr;
  }
  const std::string_view name = name_of(line.call.command);
  const bool is_mesh = name.starts_with("vkCmdDrawMesh") || name.starts_with("vkCmdDrawCluster");
  const VkQueryPipelineStatisticFlags of_draw = is_mesh ? mesh_statistics : draw_statistics;
  const VkQueryPipelineStatisticFlags flags =
      line.kind == StepKind::Draw ? of_draw : dispatch_statistics;
  return &statistics_.try_emplace(flags, Pool{.statistics = flags}).first->second;
}

void Submission::create_pools(const std::vector<Script>& scripts) {
  times_.size = 2 + (measures_.copies ? static_cast<uint32_t>(2 * measures_.copies->places()) : 0);
  for (const Script& script : scripts) {
    for (const Line& line : script.lines) {
      times_.size += line.kind == StepKind::None ? 0 : 2 * line.views;
      if (Pool* pool = statistics_pool_for(line)) {
        pool->size += line.views;
      }
    }
  }
  const auto create = [&](Pool& pool) {
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = pool.statistics == 0
                                                      ? VK_QUERY_TYPE_TIMESTAMP
                                                      : VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                     .queryCount = pool.size,
                                     .pipelineStatistics = pool.statistics};
    check(device_.next.vkCreateQueryPool(device_.handle, &info, nullptr, &pool.handle),
          "making a query pool");
  };
  create(times_);
  for (auto& [flags, pool] : statistics_) {
    create(pool);
  }
  const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = family_};
  check(device_.next.vkCreateCommandPool(device_.handle, &info, nullptr, &command_pool_),
        "making a command pool");
}

VkCommandBuffer Submission::begin_commands() {
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = command_pool_,
                                         .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(device_.next.vkAllocateCommandBuffers(device_.handle, &info, &commands),
        "making a command buffer");
  check(device_.adopt(device_.handle, commands), "making a command buffer");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(device_.next.vkBeginCommandBuffer(commands, &begin), "recording commands");
  return commands;
}

std::optional<uint32_t> Submission::stamp(VkCommandBuffer commands, uint32_t views) {
  if (!measures_.times) {
    return std::nullopt;
  }
  device_.next.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, times_.handle,
                                   times_.used);
  return std::exchange(times_.used, times_.used + views);
}

/// The query of statistics is outside the timestamps, since beginning one may stall.
void Submission::record_step(VkCommandBuffer commands, const Line& line) {
  const Functions& next = device_.next;
  Queries& queries =
      steps_.emplace_back(Queries{.pool = statistics_pool_for(line), .views = line.views});
  if (queries.pool != nullptr) {
    queries.statistics = std::exchange(queries.pool->used, queries.pool->used + line.views);
    next.vkCmdBeginQuery(commands, queries.pool->handle, queries.statistics, 0);
  }
  if (!line.is_suspended && (is_work(line.kind) || opens_region(line.kind))) {
    queries.start = stamp(commands, line.views);
  }
  replay(next, commands, line.call);
  if (!line.is_suspended && !opens_region(line.kind)) {
    queries.end = stamp(commands, line.views);
  }
  if (queries.pool != nullptr) {
    next.vkCmdEndQuery(commands, queries.pool->handle, queries.statistics);
  }
}

void Submission::record_copies(VkCommandBuffer commands, const Line& line, bool is_after) {
  if (measures_.copies && measures_.copies->has(line, is_after)) {
    if (const std::optional<uint32_t> start = stamp(commands, 1)) {
      pauses_.push_back(*start);
    }
    measures_.copies->record(commands, line, is_after);
    stamp(commands, 1);
  }
}

VkCommandBuffer Submission::record_script(const Script& script) {
  const Functions& next = device_.next;
  VkCommandBuffer commands = begin_commands();
  Counters* counters = measures_.counters;
  std::optional<uint32_t> query;
  size_t query_end = 0;
  for (size_t index = 0; index < script.lines.size(); ++index) {
    const Line& line = script.lines[index];
    record_copies(commands, line, false);
    if (const auto own = counters == nullptr ? std::nullopt : counters->query_for(line)) {
      query = own;
      query_end = line.region_end.value_or(index);
      next.vkCmdBeginQuery(commands, counters->pool(), *own, 0);
    }
    const bool substitutes = measures_.instruments != nullptr && line.pipeline &&
                             line.call.command == Command::CmdBindPipeline;
    if (line.kind != StepKind::None) {
      record_step(commands, line);
    } else if (VkPipeline other = substitutes
                                      ? measures_.instruments->substitute_for(*line.pipeline)
                                      : VK_NULL_HANDLE) {
      next.vkCmdBindPipeline(commands, line.call.as<CmdBindPipeline>().pipelineBindPoint, other);
    } else {
      replay(next, commands, line.call);
    }
    if (query && index == query_end) {
      next.vkCmdEndQuery(commands, counters->pool(), *query);
    }
    record_copies(commands, line, true);
  }
  check(next.vkEndCommandBuffer(commands), "recording commands");
  return commands;
}

std::vector<VkCommandBuffer> Submission::record(const std::vector<Script>& scripts,
                                                const Measures& measures) {
  const Functions& next = device_.next;
  measures_ = measures;
  create_pools(scripts);
  std::vector<VkCommandBuffer> all = {begin_commands()};
  next.vkCmdResetQueryPool(all.back(), times_.handle, 0, times_.size);
  for (const auto& [flags, pool] : statistics_) {
    next.vkCmdResetQueryPool(all.back(), pool.handle, 0, pool.size);
  }
  whole_.start = stamp(all.back(), 1);
  check(next.vkEndCommandBuffer(all.back()), "recording commands");

  for (const Script& script : scripts) {
    if (script.can_replay && (!script.needs_own_pipelines || measures.instruments == nullptr)) {
      all.push_back(record_script(script));
      continue;
    }
    device_.writer.warn(
        "a command buffer has a command that the layer cannot repeat, so the measurements leave "
        "out its events");
    all.push_back(script.original);
    steps_.resize(steps_.size() + std::ranges::count_if(script.lines, [](const Line& line) {
                    return line.kind != StepKind::None;
                  }));
  }

  all.push_back(begin_commands());
  whole_.end = stamp(all.back(), 1);
  if (measures.instruments != nullptr) {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                  VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    next.vkCmdPipelineBarrier(all.back(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                              VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0, nullptr);
  }
  check(next.vkEndCommandBuffer(all.back()), "recording commands");
  return all;
}

void Submission::fetch(Pool& pool) const {
  const size_t stride = words_per_result(pool.statistics);
  pool.results.resize(pool.used * stride);
  if (pool.used != 0 &&
      device_.next.vkGetQueryPoolResults(
          device_.handle, pool.handle, 0, pool.used, std::span(pool.results).size_bytes(),
          pool.results.data(), stride * sizeof(uint64_t),
          VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) < 0) {
    std::ranges::fill(pool.results, 0);
  }
}

/// The clock stands still during them.
void Submission::leave_out_copies() {
  uint64_t paused = 0;
  auto next = pauses_.begin();
  for (size_t query = 0; query < times_.used; ++query) {
    uint64_t& ticks = times_.results[2 * query];
    if (next != pauses_.end() && query == size_t{*next} + 1) {
      paused = ticks - times_.results[2 * size_t{*next++}];
    }
    ticks -= paused;
  }
}

Json Submission::time_at(std::optional<uint32_t> query, std::optional<uint64_t>& origin) const {
  if (!query || times_.results[(2 * size_t{*query}) + 1] == 0) {
    return {};
  }
  const uint64_t ticks = times_.results[2 * size_t{*query}];
  origin = origin.value_or(ticks);
  // The clock may wrap around, and another queue may have started before the origin.
  const uint32_t unused_bits = 64 - device_.families[family_].timestampValidBits;
  const int64_t since = static_cast<int64_t>((ticks - *origin) << unused_bits) >> unused_bits;
  return static_cast<double>(since) * device_.properties.limits.timestampPeriod;
}

/// With several views, the driver may spread the counts over their queries as it likes.
Json Submission::statistics_at(const Queries& queries) {
  if (queries.pool == nullptr) {
    return {};
  }
  const size_t stride = words_per_result(queries.pool->statistics);
  std::vector<uint64_t> sums(stride);
  for (size_t word = 0; word < queries.views * stride; ++word) {
    const uint64_t value = queries.pool->results[(queries.statistics * stride) + word];
    if (word % stride == stride - 1 && value == 0) {
      return {};
    }
    sums[word % stride] += value;
  }
  Json values;
  for (size_t bit = 0, taken = 0; bit < recording::statistic_count; ++bit) {
    values.push_back((queries.pool->statistics >> bit & 1U) != 0 ? Json(sums[taken++]) : Json());
  }
  return values;
}

void Submission::write_results(std::optional<uint64_t>& origin) {
  fetch(times_);
  leave_out_copies();
  for (auto& [flags, pool] : statistics_) {
    fetch(pool);
  }
  const auto results_of = [&](const Queries& queries) {
    Json results = Json::object();
    put(results, "start", time_at(queries.start, origin));
    put(results, "end", time_at(queries.end, origin));
    put(results, "statistics", statistics_at(queries));
    return results;
  };
  Json results = results_of(whole_);
  results["submission"] = number_;
  Json& steps = results["steps"] = Json::array();
  std::ranges::transform(steps_, std::back_inserter(steps), results_of);
  device_.writer.write("results", std::move(results));
  if (measures_.copies) {
    measures_.copies->deliver();
  }
}

}  // namespace shaderlens::layer
