#include "programs/layer/counters.hpp"

#include <strings.h>

#include <algorithm>

namespace shaderlens::layer {
namespace {

constexpr uint32_t most_counter_queries = 8192;
constexpr uint64_t lock_timeout_nanoseconds = 2'000'000'000;

Json value_of(const VkPerformanceCounterResultKHR& result, VkPerformanceCounterStorageKHR storage) {
  switch (storage) {
    case VK_PERFORMANCE_COUNTER_STORAGE_INT32_KHR:
      return result.int32;
    case VK_PERFORMANCE_COUNTER_STORAGE_INT64_KHR:
      return result.int64;
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR:
      return result.uint32;
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR:
      return result.uint64;
    case VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR:
      return result.float32;
    default:
      return result.float64;
  }
}

}  // namespace

Counters::Counters(Device& device, const std::vector<std::string>& names) : device_(device) {
  const auto list = device.instance.list_counters;
  uint32_t count = 0;
  for (const uint32_t family : device.used_families) {
    if (count == 0 && (device.families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) {
      family_ = family;
      check(list(device.physical, family, &count, nullptr, nullptr), "listing them");
    }
  }
  offered_.resize(count, {VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_KHR});
  texts_.resize(count, {VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_DESCRIPTION_KHR});
  check(list(device.physical, family_, &count, offered_.data(), texts_.data()), "listing them");
  choose(names);
  const VkQueryPoolPerformanceCreateInfoKHR info = choice();
  device.instance.count_passes(device.physical, &info, &passes_);
  Json described = Json::array();
  for (const uint32_t index : chosen_) {
    described.push_back({{"name", texts_[index].name},
                         {"category", texts_[index].category},
                         {"description", texts_[index].description},
                         {"unit", offered_[index].unit}});
  }
  device.writer.write("counters", {{"counters", described}, {"passes", passes_}});
}

void Counters::choose(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    bool is_known = false;
    for (uint32_t index = 0; index < offered_.size(); ++index) {
      if (name != "all" && strcasecmp(name.c_str(), texts_[index].name) != 0) {
        continue;
      }
      is_known = true;
      const VkPerformanceCounterScopeKHR scope = offered_[index].scope;
      if (scope == VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR) {
        device_.writer.warn(
            "counters that the driver reads only around whole command buffers are left out");
      } else if (std::ranges::count(chosen_, index) == 0) {
        chosen_.push_back(index);
        may_be_in_pass_ = may_be_in_pass_ && scope == VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_KHR;
      }
    }
    if (!is_known) {
      device_.writer.warn("the device has no counter `" + name +
                          "`; `shaderlens profile --list-counters` lists them");
    }
  }
  if (chosen_.empty()) {
    throw Failure("none of those that were asked for can be read");
  }
  if (!may_be_in_pass_) {
    device_.writer.warn(
        "events inside render passes have no counters: the driver reads one of them only around "
        "whole passes");
  }
}

Counters::~Counters() {
  device_.next.vkDestroyQueryPool(device_.handle, pool_, nullptr);
  if (is_locked_) {
    device_.next.vkReleaseProfilingLockKHR(device_.handle);
  }
}

VkQueryPoolPerformanceCreateInfoKHR Counters::choice() const {
  return {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR,
          .queueFamilyIndex = family_,
          .counterIndexCount = static_cast<uint32_t>(chosen_.size()),
          .pCounterIndices = chosen_.data()};
}

void Counters::begin_frame() {
  if (!is_locked_) {
    const VkAcquireProfilingLockInfoKHR lock{
        .sType = VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR,
        .timeout = lock_timeout_nanoseconds};
    if (device_.next.vkAcquireProfilingLockKHR(device_.handle, &lock) != VK_SUCCESS) {
      throw Failure(
          "the driver did not grant its profiling lock; another profiler holds it, or only the "
          "administrator may read counters");
    }
    is_locked_ = true;
    const VkQueryPoolPerformanceCreateInfoKHR chosen = choice();
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .pNext = &chosen,
                                     .queryType = VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR,
                                     .queryCount = most_counter_queries};
    check(device_.next.vkCreateQueryPool(device_.handle, &info, nullptr, &pool_),
          "making their query pool");
  }
  if (pass_ == 0) {
    device_.next.vkResetQueryPool(device_.handle, pool_, 0, most_counter_queries);
    queries_.clear();
  }
}

std::optional<uint32_t> Counters::query_for(const Line& line) {
  if ((!is_work(line.kind) && !line.region_end) || (line.is_in_pass && !may_be_in_pass_)) {
    return std::nullopt;
  }
  if (line.views > 1) {
    device_.writer.warn("events inside multiview passes have no counters; the passes have");
    return std::nullopt;
  }
  const unsigned level = line.region_end ? line.depth + 1 : 0;
  if (level_ == 0 && pass_ == 0) {
    levels_ = std::max(levels_, level + 1);
  }
  if (level != level_) {
    return std::nullopt;
  }
  if (pass_ == 0 && queries_.size() == most_counter_queries) {
    device_.writer.warn("only the first " + std::to_string(most_counter_queries) +
                        " events have counters");
  } else if (pass_ == 0) {
    queries_.try_emplace(line.key, static_cast<uint32_t>(queries_.size()));
  }
  const auto found = queries_.find(line.key);
  if (found == queries_.end() || found->second.passes != pass_) {
    return std::nullopt;
  }
  ++found->second.passes;
  return found->second.index;
}

void Counters::write_values() {
  std::vector<VkPerformanceCounterResultKHR> results(chosen_.size());
  const size_t bytes = std::span(results).size_bytes();
  Json events = Json::array();
  for (const auto& [key, query] : queries_) {
    if (query.passes != passes_) {
      continue;
    }
    if (device_.next.vkGetQueryPoolResults(device_.handle, pool_, query.index, 1, bytes,
                                           results.data(), bytes, 0) != VK_SUCCESS) {
      device_.writer.warn("the driver gave no counters for some events");
      continue;
    }
    Json values = Json::array();
    for (size_t index = 0; index < chosen_.size(); ++index) {
      values.push_back(value_of(results[index], offered_[chosen_[index]].storage));
    }
    events.push_back({{"key", key}, {"values", std::move(values)}});
  }
  device_.writer.write("counter_values", {{"level", level_}, {"events", std::move(events)}});
}

void Counters::end_frame() {
  if (++pass_ >= passes_) {
    write_values();
    pass_ = 0;
    ++level_;
  }
}

}  // namespace shaderlens::layer
