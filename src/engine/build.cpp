#include "engine/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <set>

#include "base/cancellation.hpp"
#include "base/files.hpp"
#include "compile/hlsl/words.hpp"
#include "compile/languages/language.hpp"
#include "compile/languages/translation.hpp"
#include "compile/languages/wgsl.hpp"
#include "compile/spirv/specialise.hpp"
#include "compile/spirv/starting_values.hpp"
#include "engine/source_facts.hpp"
#include "engine/specialisation.hpp"

namespace shaderlens {
namespace {

spirv::EntryPoint entry_point_of(const spirv::Module& module, const Source& source) {
  // Compilers rename the one entry point that they were asked for as they like.
  const std::vector<spirv::EntryPoint> entries = spirv::entry_points(module);
  for (const spirv::EntryPoint& entry : entries) {
    if (entry.stage == source.stage && (entry.name == source.entry || entries.size() == 1)) {
      return entry;
    }
  }
  throw Error(Status::InputFailed, "the compiler made no entry point of `" + source.entry + "`",
              source.path);
}

/// Compiled code comes with the text that it was made of, if it has any; a file may have changed
/// since.
std::vector<std::string> lines_of(const std::string& file, const std::string& reported,
                                  const Source& source, const spirv::DebugInfo& info) {
  const auto embedded = info.embedded.find(reported);
  const bool is_compiled = language_of(source).compilers.empty();
  if (embedded != info.embedded.end() && (is_compiled || file.ends_with(disassembly_suffix))) {
    return split_lines(decode_text(embedded->second));
  }
  if (const auto part = source.parts.find(reported); part != source.parts.end()) {
    return split_lines(part->second.text);
  }
  if (source.language == Language::Bytecode && !source.files->original_of(reported)) {
    // It was compiled elsewhere, and its source may have come along.
    return source.files->lines_of(std::filesystem::path(reported).filename());
  }
  return file == source.path ? split_lines(source.files->tree().files.front().text)
                             : source.files->lines_of(reported);
}

/// Gives the locations the user's file names, and collects the text of those files. Where the
/// compiler gave no column, the location is the whole line, which starts at its first word.
void name_files(const Source& source, spirv::DebugInfo& info, Report& report) {
  std::map<std::string, std::string> names;
  for (spirv::Chain& chain : info.chains) {
    std::erase_if(chain, [&](const Location& location) {
      return location.file == wrapper_file_name || location.file.ends_with(hlsl::support_file_name);
    });
    for (Location& location : chain) {
      const auto [entry, is_new] = names.try_emplace(location.file);
      std::string& name = entry->second;
      if (is_new) {
        name = location.file == source.path ? source.path : display_path(source, location.file);
        report.sources.try_emplace(name, lines_of(name, location.file, source, info));
      }
      location.file = name;
      const std::vector<std::string>& lines = report.sources[name];
      if (location.column == 0) {
        const size_t start =
            location.line <= lines.size() ? lines[location.line - 1].find_first_not_of(" \t") : 0;
        location.column = start == std::string::npos ? 1 : static_cast<unsigned>(start + 1);
      }
    }
  }
}

std::vector<Traced> compile_all(const std::vector<Source>& sources, bool trace) {
  std::vector<std::future<Traced>> running;
  running.reserve(sources.size());
  for (const Source& source : sources) {
    running.push_back(start_task(source.launch, [&] { return compile_and_trace(source, trace); }));
  }
  std::vector<Traced> all;
  std::ranges::transform(running, std::back_inserter(all), &std::future<Traced>::get);
  return all;
}

void describe(const std::vector<Source>& sources, const std::vector<Traced>& traced, Build& build) {
  std::set<std::string> compilers;
  std::set<std::string_view> languages;
  for (size_t index = 0; index < sources.size(); ++index) {
    compilers.insert(traced[index].compiler);
    languages.insert(description_of(sources[index].language).title);
    if (traced[index].tracing != traced.front().tracing) {
      build.tracing = Tracing::Partial;
    }
  }
  languages.erase(spirv_language.title);
  build.compilers = fmt::to_string(fmt::join(compilers, ", "));
  build.route = fmt::format("{}{}SPIR-V > Vulkan driver", fmt::join(languages, ", "),
                            languages.empty() ? "" : " > ");
}

void add_interface(const PipelineStage& stage, BuiltStage& built) {
  if (built.stage == Stage::Compute || built.stage == Stage::Task || built.stage == Stage::Mesh) {
    built.workgroup_size = stage.reflection.workgroup_size;
  }
  for (const spirv::Varying& input : stage.reflection.inputs) {
    built.input_semantics[input.slots.front().location] = input.semantic;
  }
}

/// Without the copy of the source that a debug build holds, which would bury the code.
std::string spirv_text_of(const Source& source, spirv::Module module) {
  constexpr size_t operands_before_text = 3;
  if (source.language != Language::Spirv) {
    std::erase_if(module.operations, [](const spirv::Operation& operation) {
      return operation.opcode == spv::Op::OpSourceContinued;
    });
    for (spirv::Operation& operation : module.operations) {
      if (operation.opcode == spv::Op::OpSource) {
        operation.operands.resize(std::min(operation.operands.size(), operands_before_text));
      }
    }
  }
  return disassemble(module);
}

spirv::Words words_for_driver(const spirv::Module& module, const Request& request) {
  return request.options.relaxed_as_half ? to_words(narrow_relaxed(module)) : to_words(module);
}

/// Takes the build's job, with the translator's tags, and gives it the named one.
void finish_translated(TranslatedPipeline pipeline, const Request& request, Build& build,
                       Report& report) {
  TranslatedJob& translated = build.translated.emplace(build.job, std::move(pipeline.layout));
  translated.guessed_wave_size = pipeline.guessed_wave_size;
  // Both are in pipeline order.
  std::ranges::transform(build.stages, std::back_inserter(translated.codes), &BuiltStage::code);
  direct3d::NamedJob named = named_job(build.job, translated.layout, translated.codes);
  if (!request.pins.empty()) {
    build.unpinned = named.job;
    pin_translated(translated, named, request, report);
  }
  build.job = std::move(named.job);
  for (size_t index = 0; index < build.stages.size(); ++index) {
    build.stages[index].raw_blocks = std::move(named.blocks[index]);
  }
  build.route = pipeline.route + " > SPIR-V > Vulkan driver";
  build.wave_size_attribute = request.wave_size ? std::vector<unsigned>() : pipeline.wave_size;
  state_layout(translated.layout, request.pipeline, report);
}

}  // namespace

Build build_pipeline(const std::vector<Source>& sources, const Request& request, Report& report) {
  std::optional<TranslatedPipeline> translated;
  if (std::ranges::any_of(sources, takes_direct3d_route)) {
    translated = translate_pipeline(sources, request);
  }
  std::vector<Traced> traced =
      translated ? std::move(translated->traced) : compile_all(sources, request.trace_source);
  std::vector<PipelineStage> stages;
  for (size_t index = 0; index < sources.size(); ++index) {
    const Compiled& compiled = traced[index].compiled;
    std::ranges::copy(compiled.diagnostics, std::back_inserter(report.diagnostics));
    std::ranges::copy(compiled.assumptions, std::back_inserter(report.assumptions));
    const Source& source = sources[index];
    stages.push_back({.file = source.path,
                      .module = compiled.module,
                      .entry = entry_point_of(compiled.module, source),
                      .matching = compiled.matching,
                      .is_translated = translated.has_value(),
                      .source = index,
                      .find_registers = compiled.find_registers,
                      .root_signature = source.attributes.root_signature});
  }
  set_constants(sources, stages, request, report);
  PipelineOptions options =
      translated ? with_direct3d_defaults(request.pipeline, translated->layout) : request.pipeline;
  const bool is_robust_for_wgsl = implies_robust_access(sources, options);
  if (is_robust_for_wgsl) {
    options.robust_access = true;
  }
  const Pipeline pipeline =
      complete_pipeline(std::move(stages), options, request.workload.replay.has_value());
  std::ranges::copy(pipeline.assumptions, std::back_inserter(report.assumptions));
  report.state = pipeline.settled;
  report.inferred = pipeline.inferred;
  if (is_robust_for_wgsl) {
    report.inferred.emplace_back("robust_access");
  }

  Build build{.job = {.state = pipeline.state,
                      .demands = pipeline.demands,
                      .keep_intermediates = request.keep_intermediates},
              .tracing = traced.front().tracing};
  build.job.state.wave_size = request.wave_size.value_or(0);
  describe(sources, traced, build);
  std::map<size_t, spirv::Words> defined;
  for (const PipelineStage& stage : pipeline.stages) {
    StageCode& code = build.job.stages.emplace_back(vulkan_stage(stage.entry.stage),
                                                    stage.entry.name, to_words(stage.module));
    if (stage.stand_in) {
      build.stand_ins |= code.stage;
      continue;
    }
    const Source& source = sources[stage.source];
    Traced& own = traced[stage.source];
    spirv::Module module = stage.module;
    if (request.trace_source) {
      name_files(source, own.places, report);
      module = build.origins.stamp(module, own.places, stage.entry.function);
    }
    finish_module(stage, module);
    code.spirv = words_for_driver(module, request);
    BuiltStage& built = build.stages.emplace_back(
        source.stage, source.path, source.entry,
        request.keep_intermediates ? spirv_text_of(source, own.compiled.module) : "");
    built.code = build.job.stages.size() - 1;
    built.usual_workload = source.usual_workload;
    std::ranges::copy(own.compiled.initial_values, std::back_inserter(built.usual_workload.values));
    built.has_made_up_bindings = own.compiled.has_made_up_bindings;
    if (!translated) {
      built.undefined = find_undefined_values(stage, own.places);
    }
    if (built.code > 0 && !pipeline.stages[built.code - 1].stand_in && !translated) {
      std::ranges::move(
          warn_of_unwritten_inputs(pipeline.stages[built.code - 1], stage, own.places),
          std::back_inserter(report.diagnostics));
    }
    if (!built.undefined.reads.empty()) {
      module = give_starting_values(module, stage.entry.function, built.undefined.reads,
                                    spirv::StartingValue::Ordinary);
      defined[built.code] = words_for_driver(module, request);
    }
    built.is_shadertoy = source.dialect == Language::Shadertoy;
    add_interface(stage, built);
    gather_facts(source, own, report, built);
    if (!request.wave_size && !source.attributes.wave_size.empty()) {
      build.wave_size_attribute = source.attributes.wave_size;
    }
  }
  for (auto& [index, words] : defined) {
    (build.defined ? *build.defined : build.defined.emplace(build.job)).stages[index].spirv =
        std::move(words);
  }
  if (translated) {
    finish_translated(*std::move(translated), request, build, report);
  } else if (!request.pins.empty()) {
    build.unpinned = build.job;
    pin_uniforms(build.job, request, report);
  }
  if (request.options.relaxed_as_half) {
    report.assumptions.push_back(
        {"precision", "relaxed precision is 16-bit, whatever the driver would do"});
  }
  return build;
}

std::vector<live::SceneStage> scene_stages(const Build& build) {
  std::vector<live::SceneStage> stages;
  stages.reserve(build.stages.size());
  for (const BuiltStage& stage : build.stages) {
    stages.push_back({stage.stage, stage.file, stage.is_shadertoy, stage.raw_blocks,
                      build.translated.has_value(), stage.usual_workload,
                      stage.has_made_up_bindings});
  }
  return stages;
}

}  // namespace shaderlens
