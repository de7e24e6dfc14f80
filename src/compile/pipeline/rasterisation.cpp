// Topology, samples and views. A driver folds the sample index or view index to 0 if there is only
// one, so there are several if a shader asks which it has.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "compile/pipeline/pipeline.hpp"
#include "compile/pipeline/state_names.hpp"

namespace shaderlens {
namespace {

using spv::BuiltIn;

bool uses(const Pipeline& pipeline, BuiltIn built_in) {
  return std::ranges::any_of(pipeline.stages, [&](const PipelineStage& stage) {
    return stage.reflection.built_ins.contains(built_in);
  });
}

/// Those that the stages can take, the plainest first; empty if any but patches will do.
std::vector<VkPrimitiveTopology> fitting_topologies(const Pipeline& pipeline) {
  using enum spv::ExecutionMode;
  if (pipeline.find(Stage::Hull) != nullptr) {
    return {VK_PRIMITIVE_TOPOLOGY_PATCH_LIST};
  }
  const PipelineStage* geometry = pipeline.find(Stage::Geometry);
  if (geometry == nullptr) {
    return {};
  }
  const auto& modes = geometry->reflection.modes;
  if (modes.contains(InputPoints)) {
    return {VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
  }
  if (modes.contains(InputLines)) {
    return {VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP};
  }
  if (modes.contains(InputLinesAdjacency)) {
    return {VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY,
            VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY};
  }
  if (modes.contains(InputTrianglesAdjacency)) {
    return {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY,
            VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY};
  }
  return {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
          VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN};
}

void settle_topology(Pipeline& pipeline, const PipelineOptions& options) {
  const std::vector<VkPrimitiveTopology> fitting = fitting_topologies(pipeline);
  VkPrimitiveTopology& topology = pipeline.state.topology;
  if (options.topology) {
    topology = topologies.value_of(*options.topology, "topology");
    if (fitting.empty() && topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST) {
      refuse_state("topology", "patches need a hull and a domain shader");
    }
    if (!fitting.empty() && std::ranges::count(fitting, topology) == 0) {
      refuse_state("topology", fmt::format("it is {}, but the shaders take {}", *options.topology,
                                           topologies.name_of(fitting.front())));
    }
    return;
  }
  if (!fitting.empty()) {
    topology = fitting.front();
  } else if (uses(pipeline, BuiltIn::PointCoord) || uses(pipeline, BuiltIn::PointSize)) {
    topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    pipeline.assumptions.push_back({"topology", "points"});
  }
  pipeline.inferred.emplace_back("topology");
  pipeline.settled.topology = topologies.name_of(topology);
}

void settle_patch_points(Pipeline& pipeline, const PipelineOptions& options) {
  const PipelineStage* hull = pipeline.find(Stage::Hull);
  if (hull == nullptr) {
    return;
  }
  const unsigned declared = declared_patch_points(hull->reflection);
  if (options.patch_points && (*options.patch_points == 0 || *options.patch_points < declared)) {
    refuse_state("patch_points", fmt::format("it is {}, but the hull shader reads {}",
                                             *options.patch_points, std::max(declared, 1U)));
  }
  const auto written = hull->reflection.modes.find(spv::ExecutionMode::OutputVertices);
  const unsigned guess = written == hull->reflection.modes.end() ? 3 : written->second;
  pipeline.state.patch_points = options.patch_points.value_or(declared == 0 ? guess : declared);
  pipeline.settled.patch_points = pipeline.state.patch_points;
  if (!options.patch_points) {
    pipeline.inferred.emplace_back("patch_points");
    pipeline.assumptions.push_back(
        {"topology", fmt::format("patches of {} points", pipeline.state.patch_points)});
  }
}

void settle_samples(Pipeline& pipeline, const PipelineOptions& options) {
  if (options.samples) {
    if (!std::has_single_bit(*options.samples) || *options.samples > VK_SAMPLE_COUNT_64_BIT) {
      refuse_state("samples", fmt::format("{} is no power of two up to 64", *options.samples));
    }
    pipeline.state.samples = *options.samples;
    return;
  }
  if (pipeline.stages.back().reflection.uses_samples || uses(pipeline, BuiltIn::SampleId) ||
      uses(pipeline, BuiltIn::SamplePosition) || uses(pipeline, BuiltIn::SampleMask)) {
    pipeline.state.samples = 4;
    pipeline.assumptions.push_back({"samples", "4"});
  }
  pipeline.inferred.emplace_back("samples");
  pipeline.settled.samples = pipeline.state.samples;
}

void settle_views(Pipeline& pipeline, const PipelineOptions& options) {
  if (options.views) {
    pipeline.state.views = *options.views;
    return;
  }
  if (uses(pipeline, BuiltIn::ViewIndex)) {
    pipeline.state.views = 2;
    pipeline.assumptions.push_back({"multiview", "2 views"});
  }
  pipeline.inferred.emplace_back("views");
  pipeline.settled.views = pipeline.state.views;
}

}  // namespace

unsigned declared_patch_points(const spirv::Reflection& stage) {
  // GLSL sizes these arrays for the largest patch there can be.
  constexpr unsigned unsized = 32;
  unsigned points = 0;
  for (const spirv::Varying& input : stage.inputs) {
    points = std::max(points, input.elements < unsized ? input.elements : 0);
  }
  return points;
}

void settle_rasterisation(Pipeline& pipeline, const PipelineOptions& options) {
  pipeline.state.alpha_to_coverage = options.alpha_to_coverage;
  if (pipeline.find(Stage::Mesh) == nullptr) {
    settle_topology(pipeline, options);
    settle_patch_points(pipeline, options);
  }
  settle_samples(pipeline, options);
  settle_views(pipeline, options);
}

}  // namespace shaderlens
