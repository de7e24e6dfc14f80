#include "compile/pipeline/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

/// Stages of one pipeline have the same.
enum class PipelineKind : uint8_t { Vertices, Meshes, Compute, Rays };

PipelineKind kind_of(Stage stage) {
  if (is_ray_tracing(stage)) {
    return PipelineKind::Rays;
  }
  if (stage == Stage::Task || stage == Stage::Mesh) {
    return PipelineKind::Meshes;
  }
  return stage == Stage::Compute ? PipelineKind::Compute : PipelineKind::Vertices;
}

bool may_follow(Stage earlier, Stage later) {
  if (later == Stage::Fragment) {
    return earlier != later;
  }
  return kind_of(earlier) == kind_of(later) && (earlier != later || is_ray_tracing(later));
}

void check_combination(const std::vector<PipelineStage>& stages) {
  for (size_t index = 1; index < stages.size(); ++index) {
    const PipelineStage& first = stages[index - 1];
    const PipelineStage& second = stages[index];
    if (!may_follow(first.entry.stage, second.entry.stage)) {
      throw Error(
          Status::WrongUsage,
          fmt::format("the inputs are the stages of one pipeline, which cannot have both "
                      "the {} shader of {} and the {} shader of {}; analyse them one by one",
                      name_of(first.entry.stage), first.file, name_of(second.entry.stage),
                      second.file));
    }
  }
}

void take_wave_sizes(const std::vector<StageWaveSize>& sizes, PipelineState& state) {
  for (const auto& [name, size] : sizes) {
    const std::optional<Stage> stage = stage_named(name);
    if (!stage || stage == Stage::RayTracing || !std::has_single_bit(size)) {
      refuse_state(
          "wave_sizes",
          fmt::format("each needs a stage and a power of two, not `{}` and {}", name, size));
    }
    state.stage_wave_sizes[vulkan_stage(*stage)] = size;
  }
}

Demands sum_demands(const std::vector<PipelineStage>& stages) {
  Demands demands;
  for (const PipelineStage& stage : stages) {
    if (stage.entry.stage == Stage::Compute) {
      demands.workgroup_size = stage.reflection.workgroup_size;
    }
    demands.shared_bytes = std::max(demands.shared_bytes, stage.reflection.shared_bytes);
    for (const spirv::Varying& output : stage.reflection.outputs) {
      if (stage.entry.stage != Stage::Fragment && !output.per_patch) {
        demands.varying_locations =
            std::max(demands.varying_locations, output.slots.back().location + 1);
      }
    }
  }
  return demands;
}

}  // namespace

const PipelineStage* Pipeline::find(Stage stage) const {
  const auto found =
      std::ranges::find(stages, stage, [](const PipelineStage& each) { return each.entry.stage; });
  return found == stages.end() ? nullptr : &*found;
}

void refuse_state(const std::string& field, const std::string& problem) {
  throw Error(Status::InputFailed, fmt::format("pipeline state: {}: {}", field, problem));
}

void finish_module(const PipelineStage& stage, spirv::Module& module) {
  spirv::make_push_constants(module, stage.root_constants);
  std::vector<spirv::Operation>& operations = module.operations;
  // DXC also marks an input as flat that is read for each vertex, and Mesa then crashes.
  std::set<spirv::Id> per_vertex;
  for (const spirv::Operation& each : operations) {
    if (each.decorates(spv::Decoration::PerVertexKHR)) {
      per_vertex.insert(each.at(0));
    }
  }
  std::erase_if(operations, [&](const spirv::Operation& each) {
    return each.decorates(spv::Decoration::Flat) && per_vertex.contains(each.at(0));
  });
  for (const spirv::Id input : stage.per_primitive_inputs) {
    spirv::add_decoration(module, input, spv::Decoration::PerPrimitiveEXT);
  }
  if (!stage.per_primitive_inputs.empty()) {
    operations.insert(
        operations.begin(),
        {spv::Op::OpCapability, {static_cast<uint32_t>(spv::Capability::MeshShadingEXT)}});
  }
}

Pipeline complete_pipeline(std::vector<PipelineStage> stages, const PipelineOptions& options,
                           bool may_grow) {
  std::ranges::stable_sort(stages, {},
                           [](const PipelineStage& stage) { return stage.entry.stage; });
  check_combination(stages);
  Pipeline pipeline{.stages = std::move(stages), .may_grow = may_grow};
  for (PipelineStage& stage : pipeline.stages) {
    stage.reflection = spirv::reflect(stage.module, stage.entry);
  }
  pipeline.settled = options;
  pipeline.state.robust_access = options.robust_access;
  take_wave_sizes(options.wave_sizes.value_or(std::vector<StageWaveSize>()), pipeline.state);
  const bool is_graphics = pipeline.stages.front().entry.stage < Stage::Compute;
  add_stand_ins(pipeline);
  if (is_graphics) {
    link_stages(pipeline);
  }
  if (std::ranges::none_of(pipeline.stages, &PipelineStage::is_translated)) {
    settle_layout(pipeline, options);
  }
  if (is_graphics) {
    settle_vertex_input(pipeline, options);
    settle_attachments(pipeline, options);
    settle_rasterisation(pipeline, options);
  }
  pipeline.demands = sum_demands(pipeline.stages);
  return pipeline;
}

}  // namespace shaderlens
