// Reads a pipeline back through VK_KHR_pipeline_executable_properties. The exporter's output
// travels as internal representations, known by how they start; the resources may follow the
// listing on a second line.
#include "programs/worker/steps.hpp"

namespace shaderlens {
namespace {

/// Vulkan's two calls: one for the number of items, one for the items.
template <typename Item, typename Query, typename Subject>
std::vector<Item> enumerate(const Gpu& gpu, Query query, const Subject& subject,
                            VkStructureType type) {
  uint32_t count = 0;
  check(query(gpu.device, &subject, &count, nullptr), "reading the pipeline");
  std::vector<Item> items(count, {.sType = type});
  check(query(gpu.device, &subject, &count, items.data()), "reading the pipeline");
  return items;
}

Statistic convert(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
      return {statistic.name, statistic.value.b32 != 0};
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
      return {statistic.name, statistic.value.i64};
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
      return {statistic.name, statistic.value.f64};
    default:
      return {statistic.name, statistic.value.u64};
  }
}

std::vector<Intermediate> read_representations(const Gpu& gpu,
                                               const VkPipelineExecutableInfoKHR& which) {
  const auto query = VULKAN(gpu, vkGetPipelineExecutableInternalRepresentationsKHR);
  auto representations = enumerate<VkPipelineExecutableInternalRepresentationKHR>(
      gpu, query, which, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR);
  auto count = static_cast<uint32_t>(representations.size());
  std::vector<Intermediate> texts(count);
  for (uint32_t index = 0; index < count; ++index) {
    texts[index] = {representations[index].name,
                    std::string(representations[index].dataSize, '\0')};
    representations[index].pData = texts[index].text.data();
  }
  check(query(gpu.device, &which, &count, representations.data()), "reading the pipeline");
  for (Intermediate& each : texts) {
    each.text.resize(std::min(each.text.find('\0'), each.text.size()));
  }
  return texts;
}

}  // namespace

std::vector<Executable> read_executables(const Gpu& gpu, VkPipeline pipeline,
                                         bool keep_intermediates) {
  const VkPipelineInfoKHR info{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  VkPipelineExecutableInfoKHR which{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                    .pipeline = pipeline};
  std::vector<Executable> executables;
  for (const auto& properties : enumerate<VkPipelineExecutablePropertiesKHR>(
           gpu, VULKAN(gpu, vkGetPipelineExecutablePropertiesKHR), info,
           VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR)) {
    Executable& executable = executables.emplace_back(properties.name, properties.stages);
    // The driver's own search of the scene, into which it may have inlined the user's shaders.
    if (std::string_view(properties.description).find("traversing") != std::string_view::npos) {
      executable.name = "traversal";
    }
    executable.wave_size = properties.subgroupSize;
    for (const auto& statistic : enumerate<VkPipelineExecutableStatisticKHR>(
             gpu, VULKAN(gpu, vkGetPipelineExecutableStatisticsKHR), which,
             VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR)) {
      executable.statistics.push_back(convert(statistic));
    }
    for (Intermediate& each : read_representations(gpu, which)) {
      if (each.text.starts_with("{\"listing\":")) {
        const size_t end = std::min(each.text.find('\n'), each.text.size());
        executable.listing = each.text.substr(0, end);
        executable.resources += each.text.substr(end);
      } else if (each.text.starts_with("{\"resources\":")) {
        executable.resources += each.text;
      } else if (keep_intermediates && !each.text.empty()) {
        executable.intermediates.push_back(std::move(each));
      }
    }
    ++which.executableIndex;
  }
  return executables;
}

}  // namespace shaderlens
