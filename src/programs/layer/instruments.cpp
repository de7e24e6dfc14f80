#include "programs/layer/instruments.hpp"

#include <algorithm>
#include <ranges>

#include "programs/layer/graphics_state.hpp"

namespace shaderlens::layer {
namespace {

constexpr size_t counting_words = size_t{1} << 22;
/// As spirv/instrument.cpp lays them out: the number of waves, and then four words for each.
constexpr size_t most_waves = 3'000'000;
constexpr size_t words_per_wave = 4;

// NOLINTBEGIN(misc-no-recursion): a library is older than what links it.
bool may_cover_by_alpha(const Pipeline& pipeline) {
  const VkGraphicsPipelineCreateInfo* info = pipeline.graphics;
  return info != nullptr && (is_dynamic(*info, VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT) ||
                             (info->pMultisampleState != nullptr &&
                              info->pMultisampleState->alphaToCoverageEnable != 0) ||
                             std::ranges::any_of(pipeline.libraries, [](const auto& each) {
                               return may_cover_by_alpha(*each);
                             }));
}

// NOLINTEND(misc-no-recursion)

/// It is made afresh, from no other pipeline and no cache.
template <typename Info>
void make_independent(Info& info) {
  constexpr VkPipelineCreateFlags unwanted =
      VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
  info.flags &= ~unwanted;
  if (auto* wide = find_link<VkPipelineCreateFlags2CreateInfo>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO)) {
    wide->flags &= ~uint64_t{unwanted};
  }
  info.basePipelineHandle = VK_NULL_HANDLE;
  info.basePipelineIndex = -1;
}

std::string_view bytes_of(std::span<const uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

}  // namespace

Instruments::Instruments(Device& device, bool clocks) : device_(device), clocks_(clocks) {}

Instruments::~Instruments() {
  for (VkPipeline pipeline : pipelines_ | std::views::reverse) {
    device_.next.vkDestroyPipeline(device_.handle, pipeline, nullptr);
  }
  for (VkShaderModule module : modules_) {
    device_.next.vkDestroyShaderModule(device_.handle, module, nullptr);
  }
}

const MappedBuffer& Instruments::buffer_for(VkShaderStageFlagBits stage) {
  const size_t words = clocks_ ? 1 + (most_waves * words_per_wave) : counting_words;
  return buffers_.try_emplace(clocks_ ? stage : 0, device_, words).first->second;
}

std::string Instruments::instrument(const ShaderModule& module,
                                    const VkPipelineShaderStageCreateInfo& stage,
                                    const Pipeline& whole) {
  const bool by_wave = (device_.enabled.ballot_stages & stage.stage) != 0;
  const bool can_store = (device_.enabled.storing_stages & stage.stage) != 0;
  if (!can_store || (clocks_ && (!by_wave || stage.stage == VK_SHADER_STAGE_TASK_BIT_EXT))) {
    device_.writer.write("left_out", {{"stage", stage.stage}, {"clocks", clocks_}});
    return module.code;
  }
  const Json request = {
      {"entry", stage.pName},
      {"stage", stage.stage},
      {"address", buffer_for(stage.stage).address() + (used_words_ * sizeof(uint32_t))},
      {"by_wave", by_wave},
      {"waves", clocks_ ? most_waves : 0},
      {"covers_by_alpha", may_cover_by_alpha(whole)}};
  recording::Message reply = device_.writer.ask(nullptr, request, module.code);
  if (!clocks_) {
    const size_t words = Json::parse(reply.text).at("words");
    if (used_words_ + words > counting_words) {
      throw Failure("the frame's shaders have too many blocks");
    }
    parts_.push_back({whole.id, stage.stage, by_wave, used_words_, words});
    // The address of a block must be a multiple of 16.
    used_words_ += (words + 3) / 4 * 4;
  }
  return std::move(reply.data);
}

VkShaderModule Instruments::make_module(const ShaderModule* module,
                                        const VkPipelineShaderStageCreateInfo& stage,
                                        const Pipeline& whole) {
  if (module == nullptr) {
    throw Failure("its SPIR-V is not known");
  }
  const std::string code = instrument(*module, stage, whole);
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.size(),
                                      .pCode = reinterpret_cast<const uint32_t*>(code.data())};
  VkShaderModule made = VK_NULL_HANDLE;
  check(device_.next.vkCreateShaderModule(device_.handle, &info, nullptr, &made),
        "making its module");
  return modules_.emplace_back(made);
}

// NOLINTNEXTLINE(misc-no-recursion): a library is older than what links it.
VkPipeline Instruments::rebuild(const Pipeline& pipeline, const Pipeline& whole) {
  if (pipeline.graphics == nullptr && pipeline.compute == nullptr) {
    throw Failure("ray-tracing pipelines and shader objects cannot be");
  }
  if (!pipeline.arena.is_whole) {
    throw Failure("its description has a part that the layer cannot copy");
  }
  Arena arena;
  VkPipeline made = VK_NULL_HANDLE;
  if (pipeline.compute != nullptr) {
    VkComputePipelineCreateInfo& info = *own_array(arena, pipeline.compute, 1);
    make_independent(info);
    info.stage.module = make_module(pipeline.modules.front().get(), info.stage, whole);
    check(device_.next.vkCreateComputePipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr,
                                                &made),
          "compiling it");
    return pipelines_.emplace_back(made);
  }
  VkGraphicsPipelineCreateInfo& info = *own_array(arena, pipeline.graphics, 1);
  make_independent(info);
  auto* stages = const_cast<VkPipelineShaderStageCreateInfo*>(info.pStages);
  for (size_t index = 0; index < info.stageCount; ++index) {
    stages[index].module = make_module(pipeline.modules[index].get(), stages[index], whole);
  }
  std::vector<VkPipeline> libraries;
  libraries.reserve(pipeline.libraries.size());
  for (const auto& library : pipeline.libraries) {
    libraries.push_back(rebuild(*library, whole));
  }
  if (auto* linked = find_link<VkPipelineLibraryCreateInfoKHR>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR)) {
    linked->pLibraries = libraries.data();
  }
  check(device_.next.vkCreateGraphicsPipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr,
                                               &made),
        "compiling it");
  return pipelines_.emplace_back(made);
}

VkPipeline Instruments::substitute_for(const Pipeline& pipeline) {
  const auto [entry, is_new] = substitutes_.try_emplace(pipeline.id, VK_NULL_HANDLE);
  if (is_new) {
    const size_t earlier_parts = parts_.size();
    try {
      entry->second = rebuild(pipeline, pipeline);
    } catch (const Failure& failure) {
      parts_.resize(earlier_parts);
      device_.writer.warn(std::string("a pipeline was not instrumented, so it has no counts and no "
                                      "part in the occupancy: ") +
                          failure.what());
    }
  }
  return entry->second;
}

void Instruments::write_records(uint64_t origin) {
  for (const Part& part : parts_) {
    device_.writer.write(
        "counts", {{"pipeline", part.pipeline}, {"stage", part.stage}, {"by_wave", part.by_wave}},
        bytes_of(buffers_.at(0).words().subspan(part.first, part.words)));
  }
  for (const auto& [stage, buffer] : buffers_) {
    if (clocks_) {
      const size_t waves = buffer.words().front();
      device_.writer.write(
          "clocks",
          {{"stage", stage},
           {"origin", origin},
           {"period", device_.properties.limits.timestampPeriod}},
          bytes_of(buffer.words().first(waves > most_waves ? 1 : 1 + (waves * words_per_wave))));
    }
  }
}

}  // namespace shaderlens::layer
