#include "compile/languages/translation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/cancellation.hpp"
#include "compile/direct3d/constants.hpp"
#include "compile/direct3d/places.hpp"
#include "compile/direct3d/root_constants.hpp"
#include "compile/languages/language.hpp"
#include "compile/spirv/declarations.hpp"
#include "compile/spirv/editor.hpp"

namespace shaderlens {
namespace {

struct Prepared {
  direct3d::Bytecode bytecode;
  std::vector<Diagnostic> diagnostics;
};

/// The code is that of the build without debug flags.
Prepared compile_to_dxil(const Source& source, bool trace) {
  const auto compile = language_of(source).compile;
  std::future<Compiled> debug_build;
  if (trace) {
    debug_build = start_task(source.launch, [&] { return compile(source, DebugLevel::Full); });
  }
  Compiled compiled = compile(source, DebugLevel::None);
  Prepared prepared{{source.path, std::move(compiled.bytecode)}, std::move(compiled.diagnostics)};
  prepared.bytecode.description = describe(prepared.bytecode, source.time_limit);
  try {
    prepared.bytecode.debug_file = trace ? debug_build.get().bytecode : "";
  } catch (const Error&) {
    prepared.diagnostics.push_back(
        {Severity::Note, "dxc fails on this with debug information", source.path});
  }
  return prepared;
}

void check_one_route(const std::vector<Source>& sources, const Request& request) {
  const auto other = std::ranges::find_if_not(sources, takes_direct3d_route);
  if (other != sources.end()) {
    throw Error(
        Status::WrongUsage,
        "a pipeline that has Direct3D bytecode can have only that, and HLSL with --route dxil",
        other->path);
  }
  if (request.pipeline.descriptors || request.pipeline.push_constant_bytes) {
    refuse_state(request.pipeline.descriptors ? "descriptors" : "push_constant_bytes",
                 "on Direct3D's route the layout is Proton's; give a root signature");
  }
}

direct3d::Plan plan_for(const direct3d::Layout& layout, size_t index, const Source& source,
                        const Request& request) {
  const direct3d::PlacedStage& stage = layout.stages[index];
  const auto has_second_source = [](const RenderTarget& target) {
    return target.blend == "dual_source" || target.blend.find("src1") != std::string::npos;
  };
  direct3d::Plan plan{
      .is_direct3d12 = layout.is_direct3d12,
      .placements = stage.placements,
      .root_addresses = layout.root_addresses,
      .root_words = layout.constant_words + layout.tables,
      // Only a shader that was written for multisampling asks.
      .samples = request.pipeline.samples.value_or(4),
      .has_dual_source = std::ranges::any_of(
          request.pipeline.render_targets.value_or(std::vector<RenderTarget>()), has_second_source),
      .traces = request.trace_source};
  const direct3d::Description& description = stage.bytecode.description;
  for (const direct3d::Export& each : description.exports) {
    if (each.name == source.entry && description.profile.starts_with("lib")) {
      if (each.stage != "node" && !is_ray_tracing(source.stage)) {
        throw Error(Cause::Unsupported,
                    fmt::format("`{}` is a {} shader in a library, which Proton runs only once it "
                                "is linked; compile it with its own profile",
                                each.name, each.stage),
                    source.path);
      }
      plan.mangled_name = each.mangled_name;
    }
  }
  return plan;
}

/// Whether nothing comes between them, not even a stand-in.
bool feeds(Stage earlier, Stage later) {
  if (later == Stage::Domain || earlier == Stage::Hull) {
    return later == Stage::Domain && earlier == Stage::Hull;
  }
  return earlier < later && later < Stage::Compute && earlier != Stage::Task;
}

/// The translator calls a varying `TEXCOORD_1`, and reflection takes semantics from DXC's names.
void name_varyings(spirv::Module& module) {
  const spirv::Module original = module;
  const spirv::Declarations declared(original);
  for (spirv::Operation& operation : module.operations) {
    if (operation.opcode != spv::Op::OpName ||
        !declared.decoration(operation.at(0), spv::Decoration::Location)) {
      continue;
    }
    std::string name = operation.string_at(1);
    const size_t index = name.find_last_not_of("0123456789");
    if (index != std::string::npos && name[index] == '_' && index + 1 < name.size()) {
      name.erase(index, 1);
    }
    const bool is_input =
        declared[operation.at(0)].at(2) == spirv::operand(spv::StorageClass::Input);
    operation = spirv::name_operation(operation.at(0), (is_input ? "in.var." : "out.var.") + name);
  }
}

std::string tracing_note(const direct3d::Trace& trace, const Source& source) {
  std::string cause = "this has no debug information, in it or in a PDB beside it";
  if (!trace.problem.empty()) {
    cause = source.language == Language::Bytecode
                ? "its debug information cannot be used (" + trace.problem + ")"
                : "debug information changes what dxc makes of this";
  }
  return cause + ", so lines are those of its disassembly (--show source)";
}

void take_translation(direct3d::Translation& translation, const Source& source, bool trace,
                      Traced& traced) {
  spirv::Module& module = traced.compiled.module = spirv::from_words(translation.spirv);
  if (const std::optional<std::string> violation = spirv::find_violation(module)) {
    throw Error(Status::InputFailed, "the translator made invalid SPIR-V of this: " + *violation,
                source.path);
  }
  name_varyings(module);
  settle_constants(module, translation);
  if (!trace) {
    return;
  }
  traced.tracing = Tracing::Full;
  traced.places = direct3d::places_of(module, translation, source.path + disassembly_suffix);
  if (translation.trace.is_disassembly) {
    traced.compiled.diagnostics.push_back(
        {translation.trace.problem.empty() || source.language != Language::Bytecode
             ? Severity::Note
             : Severity::Warning,
         tracing_note(translation.trace, source), source.path});
  }
}

std::string describe_route(const direct3d::Layout& layout, const std::vector<Source>& sources) {
  constexpr std::array formats = {"DXIL", "DXBC", "Direct3D 9 bytecode"};
  std::set<std::string> own;
  for (const direct3d::PlacedStage& stage : layout.stages) {
    own.insert(formats.at(static_cast<size_t>(stage.bytecode.description.format)));
  }
  return fmt::format(
      "{}{} > {}",
      std::ranges::count(sources, Language::Hlsl, &Source::language) == 0 ? "" : "HLSL > ",
      fmt::join(own, ", "), layout.is_direct3d12 ? "vkd3d-proton" : "DXVK");
}

}  // namespace

bool takes_direct3d_route(const Source& source) {
  return source.language == Language::Bytecode || source.route == Route::Dxil;
}

TranslatedPipeline translate_pipeline(const std::vector<Source>& sources, const Request& request) {
  check_one_route(sources, request);
  TranslatedPipeline result{.traced = std::vector<Traced>(sources.size()),
                            .sources = std::vector<size_t>(sources.size())};
  std::iota(result.sources.begin(), result.sources.end(), 0);
  std::ranges::stable_sort(result.sources, {}, [&](size_t index) { return sources[index].stage; });
  std::vector<direct3d::PlacedStage> stages;
  for (const size_t index : result.sources) {
    const Source& source = sources[index];
    Prepared prepared = source.language == Language::Bytecode
                            ? Prepared{source.bytecode}
                            : compile_to_dxil(source, request.trace_source);
    result.traced[index].compiled.diagnostics = std::move(prepared.diagnostics);
    stages.push_back({source.stage, std::move(prepared.bytecode)});
  }
  const direct3d::Layout& layout = result.layout =
      place_resources(std::move(stages), request.pipeline.root_signature);
  result.route = describe_route(layout, sources);
  direct3d::Outputs outputs;
  for (size_t index = 0; index < sources.size(); ++index) {
    const Source& source = sources[result.sources[index]];
    direct3d::Plan plan = plan_for(layout, index, source, request);
    if (index > 0 && feeds(layout.stages[index - 1].stage, source.stage)) {
      plan.previous_bytecode = layout.stages[index - 1].bytecode.bytes;
      plan.previous_outputs = outputs;
    }
    check_root_constants(layout.stages[index], plan, source.time_limit);
    direct3d::Translation translation =
        translate(layout.stages[index].bytecode, plan, source.time_limit);
    Traced& traced = result.traced[result.sources[index]];
    take_translation(translation, source, request.trace_source, traced);
    traced.compiler = (source.language == Language::Bytecode ? "" : dxc_compiler.version() + ", ") +
                      direct3d::translator_name(layout.is_direct3d12);
    outputs = translation.outputs;
    if (translation.is_node) {
      result.layout.record_bytes = translation.record_bytes;
    }
    result.wave_size = translation.wave_size.empty() ? result.wave_size : translation.wave_size;
    result.guessed_wave_size = std::max(result.guessed_wave_size, translation.guessed_wave_size);
  }
  return result;
}

}  // namespace shaderlens
