// What to analyse.
#include "binding.hpp"

namespace shaderlens::python {
namespace {

Request from_command(const std::string& command, Request request) {
  apply_compiler_command(split_command(command), request);
  return request;
}

}  // namespace

void bind_requests(nb::module_& module) {
  bind_enum<Language>(module, "Language",
                      {"HLSL", "GLSL", "SLANG", "SPIRV", "SHADERTOY", "BYTECODE", "WGSL", "UNITY",
                       "GODOT", "RETROARCH"});
  bind_enum<Compiler>(module, "Compiler", {"DXC", "SLANG", "GLSLANG", "NAGA"});
  bind_enum<Route>(module, "Route", {"SPIRV", "DXIL"});
  bind_enum<Stage>(
      module, "Stage",
      {"VERTEX", "HULL", "DOMAIN", "GEOMETRY", "TASK", "MESH", "FRAGMENT", "COMPUTE", "RAY_TRACING",
       "RAY_GENERATION", "INTERSECTION", "ANY_HIT", "CLOSEST_HIT", "MISS", "CALLABLE"});
  bind_enum<SubpassInputs>(module, "SubpassInputs", {"TILE", "MEMORY"});
  bind_value<DescriptorSlot>(module, "DescriptorSlot", FIELD(DescriptorSlot, set),
                             FIELD(DescriptorSlot, binding), FIELD(DescriptorSlot, type),
                             FIELD(DescriptorSlot, count), FIELD(DescriptorSlot, name),
                             FIELD(DescriptorSlot, samplers));
  bind_value<Attribute>(module, "Attribute", FIELD(Attribute, location), FIELD(Attribute, format),
                        FIELD(Attribute, buffer), FIELD(Attribute, offset), FIELD(Attribute, name));
  bind_value<VertexBuffer>(module, "VertexBuffer", FIELD(VertexBuffer, stride),
                           FIELD(VertexBuffer, per_instance));
  bind_value<RenderTarget>(module, "RenderTarget", FIELD(RenderTarget, format),
                           FIELD(RenderTarget, blend), FIELD(RenderTarget, write_mask));
  bind_value<StageWaveSize>(module, "StageWaveSize", FIELD(StageWaveSize, stage),
                            FIELD(StageWaveSize, size));
  bind_value<PipelineOptions>(
      module, "PipelineOptions", FIELD(PipelineOptions, views), FIELD(PipelineOptions, foveation),
      FIELD(PipelineOptions, subpass_inputs), FIELD(PipelineOptions, root_signature),
      FIELD(PipelineOptions, descriptors), FIELD(PipelineOptions, push_constant_bytes),
      FIELD(PipelineOptions, attributes), FIELD(PipelineOptions, vertex_buffers),
      FIELD(PipelineOptions, render_targets), FIELD(PipelineOptions, depth_format),
      FIELD(PipelineOptions, samples), FIELD(PipelineOptions, alpha_to_coverage),
      FIELD(PipelineOptions, topology), FIELD(PipelineOptions, patch_points),
      FIELD(PipelineOptions, robust_access), FIELD(PipelineOptions, depth_test),
      FIELD(PipelineOptions, depth_write), FIELD(PipelineOptions, wave_sizes),
      FIELD(PipelineOptions, complete));
  bind_value<Input>(module, "Input", Field<Input, std::string, Path>{"path", &Input::path},
                    FIELD(Input, language), FIELD(Input, stage), FIELD(Input, entry),
                    FIELD(Input, profile), FIELD(Input, defines), FIELD(Input, flags));
  bind_value<CompileOptions>(module, "CompileOptions", FIELD(CompileOptions, compiler),
                             FIELD(CompileOptions, defines), FIELD(CompileOptions, include_folders),
                             FIELD(CompileOptions, flags), FIELD(CompileOptions, relaxed_as_half),
                             FIELD(CompileOptions, route));
  bind_value<Setting>(module, "Setting", FIELD(Setting, name), FIELD(Setting, value));
  bind_value<Workload>(module, "Workload", FIELD(Workload, dispatch), FIELD(Workload, resolution),
                       FIELD(Workload, vertices), FIELD(Workload, elements), FIELD(Workload, seed),
                       FIELD(Workload, values), FIELD(Workload, files), FIELD(Workload, textures),
                       FIELD(Workload, replay));
  bind_value<TripSetting>(module, "TripSetting", FIELD(TripSetting, file), FIELD(TripSetting, line),
                          FIELD(TripSetting, trips));
  bind_value<TripOptions>(module, "TripOptions", FIELD(TripOptions, assumed),
                          FIELD(TripOptions, settings));
  bind_value<Request>(
      module, "Request", FIELD(Request, inputs), FIELD(Request, options), FIELD(Request, pipeline),
      FIELD(Request, constants), FIELD(Request, pins), FIELD(Request, channels),
      FIELD(Request, trips), FIELD(Request, cost_file), FIELD(Request, profile_file),
      FIELD(Request, saved_profile), FIELD(Request, targets), FIELD(Request, device),
      FIELD(Request, wave_size), FIELD(Request, trace_source), FIELD(Request, keep_intermediates),
      FIELD(Request, uses_one_core), FIELD(Request, time_limit), FIELD(Request, folder),
      FIELD(Request, texts), FIELD(Request, readable_folders), FIELD(Request, workload),
      FIELD(Request, is_untrusted));
  module.def("from_command", from_command, nb::arg("command"), nb::arg("request") = Request(),
             "The request with what a dxc, glslc, glslang or slangc command line says.");
}

}  // namespace shaderlens::python
