#include "features/outputs/rig.hpp"

#include <fmt/format.h>

#include <cstring>

#include "compile/scene/replayed_inputs.hpp"
#include "compile/spirv/half_rounding.hpp"
#include "model/formats.hpp"
#include "model/texels.hpp"
#include "model/workload.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::outputs {
namespace {

void change_stage(
    Job& job, Stage stage,
    const std::function<spirv::Module(const spirv::Module&, const spirv::EntryPoint&)>& change) {
  StageCode& code = *std::ranges::find(job.stages, vulkan_stage(stage), &StageCode::stage);
  const spirv::Module module = spirv::from_words(code.spirv);
  code.spirv = to_words(change(module, entry_point_of(module, code)));
}

/// The record is the scene's last input, and so the last that a run gives back.
spirv::RecordPlace add_record(Scene& scene) {
  scene.job = spirv::with_record(std::move(scene.job));
  const uint32_t binding = scene.job.state.descriptors.back().binding;
  scene.inputs.push_back({.binding = binding, .name = "the record", .is_read_only = false});
  return {.binding = binding};
}

void size_record(Scene& scene, size_t words) {
  BufferData& data = scene.inputs.back().buffer;
  data.bytes.resize(std::max<size_t>(words, 1) * sizeof(uint32_t));
  data.size = data.bytes.size();
}

std::vector<uint32_t> take_record(std::vector<Written>& written) {
  const std::string& bytes = written.back().texture.levels.front();
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  written.pop_back();
  return words;
}

/// Those whose formats would hide a NaN, each with what a run calls it.
struct HidingOutputs {
  explicit HidingOutputs(const Scene& scene) {
    const auto add = [&](VkFormat format, spirv::WatchedOutput output, Written::Kind kind,
                         uint32_t index) {
      const FormatInfo info = describe_format(format);
      if (info.is_normalised() && !info.is_compressed()) {
        output.channels = static_cast<uint32_t>(TexelCodec(format).channels());
        word_of[{kind, index}] = watched.size();
        watched.push_back(output);
      }
    };
    const std::vector<VkFormat>& targets = scene.job.state.render_targets;
    for (uint32_t index = 0; index < targets.size(); ++index) {
      add(targets[index], {index}, Written::Kind::RenderTarget, index);
    }
    for (uint32_t index = 0; index < scene.inputs.size(); ++index) {
      const BoundInput& input = scene.inputs[index];
      if (std::ranges::any_of(scene.job.state.descriptors, [&](const Descriptor& each) {
            return each.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE && each.set == input.set &&
                   each.binding == input.binding && !input.is_read_only;
          })) {
        add(input.format, {{}, input.set, input.binding}, Written::Kind::Image, index);
      }
    }
  }

  std::vector<spirv::WatchedOutput> watched;
  std::map<std::pair<Written::Kind, uint32_t>, size_t> word_of;
};

}  // namespace

live::WorkloadInputs inputs_of(const Workload& workload, const FileAccess& access) {
  live::WorkloadInputs inputs(workload, [&](const std::string& path) {
    return access.read(access.locate(path), path, limits::input_bytes);
  });
  inputs.replay = live::load_replay(workload, access);
  return inputs;
}

BuiltPipeline::BuiltPipeline(Request given)
    : request(std::move(given)),
      access(std::make_shared<const FileAccess>(request)),
      sources(load_sources(request, access, report)),
      build(build_pipeline(sources, request, report)) {}

StagedPipeline Rig::stage(const BuiltPipeline& built, const InputSet& inputs) const {
  check_sizes(inputs.workload);
  live::WorkloadInputs own = inputs_of(inputs.workload, *built.access);
  own.has_charts = inputs.has_charts;
  own.is_harsh = inputs.is_harsh;
  own.is_bright = inputs.is_bright;
  own.float_scale = inputs.float_scale;
  own.former_names = inputs.former_names;
  own.pictures = pictures_;
  std::vector<live::SceneStage> stages = scene_stages(built.build);
  if (auto& usual = stages.back().usual_workload.resolution; !usual) {
    usual = inputs.usual_resolution;
  }
  Scene scene = make_scene(built.build.job, stages, own);
  return {std::move(scene), own.notes(), own.find_untaken()};
}

bool Rig::can_record(Stage stage) const {
  return (connection_.facts().storing_stages & vulkan_stage(stage)) != 0;
}

std::vector<Written> Rig::run_rounded(const BuiltPipeline& built, Scene scene) const {
  for (const BuiltStage& own : built.build.stages) {
    change_stage(scene.job, own.stage,
                 [&](const spirv::Module& module, const spirv::EntryPoint& entry) {
                   spirv::Module rounded = round_to_half(module, entry);
                   if (const std::optional<std::string> violation = find_violation(rounded)) {
                     throw Error(Status::ToolFailed,
                                 fmt::format("shaderlens failed to instrument the {} shader: {}",
                                             name_of(own.stage), *violation));
                   }
                   return rounded;
                 });
  }
  // How noise is stored does not matter here.
  for (BoundInput& input : scene.inputs) {
    if (const FormatInfo format = describe_format(input.format); format.is_compressed()) {
      input.format = format.has("SRGB") ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
    }
  }
  RunJob job{.mode = RunMode::Outputs, .checks_bounds = true, .run_limit = run_limit_.count()};
  job.scenes.push_back(std::move(scene));
  return connection_
      .ask(std::move(job),
           built.request.time_limit + std::chrono::ceil<std::chrono::seconds>(3 * run_limit_))
      .written;
}

std::vector<Output> Rig::run(const BuiltPipeline& built, Scene scene) const {
  const Stage last = built.build.stages.back().stage;
  const HidingOutputs hiding(scene);
  const bool counts = !hiding.watched.empty() && last != Stage::Vertex && can_record(last);
  Scene counting = scene;
  if (counts) {
    const spirv::RecordPlace place = add_record(counting);
    size_record(counting, hiding.watched.size());
    change_stage(counting.job, last,
                 [&](const spirv::Module& module, const spirv::EntryPoint& entry) {
                   return count_non_finite(module, entry, place, hiding.watched);
                 });
  }
  std::vector<Written> all = run_rounded(built, std::move(counting));
  const std::vector<uint32_t> words = counts ? take_record(all) : std::vector<uint32_t>();
  std::vector<Output> outputs;
  for (Written& written : all) {
    const auto word = hiding.word_of.find({written.kind, written.index});
    Output& output = outputs.emplace_back(name_of_output(scene, written), std::move(written));
    output.hidden_non_finite = counts && word != hiding.word_of.end() ? words[word->second] : 0;
    if (output.is_buffer()) {
      output.fields = scene.inputs[output.written.index].buffer.fields;
    }
  }
  return outputs;
}

std::vector<ProbedLine> Rig::probe(const BuiltPipeline& built, Scene scene,
                                   bool finds_failures) const {
  spirv::RecordPlace place = add_record(scene);
  std::vector<ProbedLine> lines;
  for (const BuiltStage& own : built.build.stages) {
    const size_t first = lines.size();
    std::map<std::pair<std::string, unsigned>, uint32_t> probes;
    const auto probe_of = [&](uint32_t origin) -> std::optional<uint32_t> {
      const spirv::Chain chain = built.build.origins.resolve(origin);
      if (chain.empty() || !can_record(own.stage)) {
        return std::nullopt;
      }
      const auto [entry, is_new] =
          probes.try_emplace({chain.back().file, chain.back().line}, lines.size() - first);
      if (is_new) {
        lines.push_back({chain.back().file, chain.back().line});
      }
      return entry->second;
    };
    change_stage(
        scene.job, own.stage, [&](const spirv::Module& module, const spirv::EntryPoint& entry) {
          spirv::ProbedModule probed = probe_values(module, entry, place, probe_of, finds_failures);
          place.first_word += probed.words;
          return probed.words == 0 ? module : probed.module;
        });
  }
  size_record(scene, place.first_word);
  std::vector<Written> written = run_rounded(built, std::move(scene));
  const std::vector<spirv::ProbedValues> values = spirv::read_probes(take_record(written));
  // Both stages may run one line.
  std::map<std::pair<std::string, unsigned>, spirv::ProbedValues> merged;
  for (size_t index = 0; index < lines.size(); ++index) {
    const spirv::ProbedValues& own = values[index];
    spirv::ProbedValues& all = merged[{lines[index].file, lines[index].line}];
    if (own.range) {
      const auto [low, high] = all.range.value_or(*own.range);
      all.range = {std::min(low, own.range->first), std::max(high, own.range->second)};
    }
    all.failure_order = all.failure_order ? all.failure_order : own.failure_order;
  }
  lines.clear();
  for (const auto& [line, own] : merged) {
    lines.push_back({line.first, line.second, own});
  }
  return lines;
}

std::string name_of_output(const Scene& scene, const Written& written) {
  if (written.kind == Written::Kind::Depth) {
    return "depth";
  }
  if (written.kind != Written::Kind::RenderTarget) {
    return scene.inputs.at(written.index).name +
           (written.element == no_index ? "" : fmt::format("[{}]", written.element));
  }
  const StageCode& code = scene.job.stages.back();
  const spirv::Module module = spirv::from_words(code.spirv);
  for (const spirv::Varying& output : reflect(module, entry_point_of(module, code)).outputs) {
    // HLSL's compilers make up names with dots or other marks.
    if (output.slots.size() == 1 && output.slots.front().location == written.index &&
        output.semantic.empty() && !output.name.empty() && !output.name.starts_with("entryPoint") &&
        output.name.find_first_of(".@") == std::string::npos) {
      return output.name;
    }
  }
  return fmt::format("target{}", written.index);
}

std::vector<std::string> inputs_beyond(const std::vector<InputValue>& inputs,
                                       const std::vector<InputValue>& others) {
  std::set<std::string_view> known;
  std::ranges::transform(others, std::inserter(known, known.end()), &InputValue::name);
  std::vector<std::string> names;
  for (const InputValue& input : inputs) {
    if (!known.contains(input.name)) {
      names.push_back(input.name);
    }
  }
  return names;
}

std::map<std::string, std::string> find_renamed(const std::vector<InputValue>& before,
                                                const std::vector<InputValue>& after) {
  const std::vector<std::string> gone = inputs_beyond(before, after);
  const std::vector<std::string> added = inputs_beyond(after, before);
  std::map<std::string, std::string> former;
  for (size_t index = 0; gone.size() == added.size() && index < gone.size(); ++index) {
    former[added[index]] = gone[index];
  }
  return former;
}

}  // namespace shaderlens::outputs
