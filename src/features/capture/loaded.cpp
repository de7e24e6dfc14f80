#include "features/capture/loaded.hpp"

#include <fmt/format.h>

#include <set>

#include "features/capture/constants.hpp"
#include "features/capture/dynamic_state.hpp"
#include "features/capture/limits.hpp"
#include "features/capture/state.hpp"
#include "model/job.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::capture {
namespace {

LoadedPipeline load_parts(const CaptureContents& contents, const CapturedPipeline& pipeline) {
  ObjectReader reader(contents);
  std::vector<Tree> parts = reader.parts_of(pipeline.id);
  LoadedPipeline loaded;
  if (fix_dynamic_state(reader.read(ObjectKind::DynamicState, pipeline.id), parts) &&
      pipeline.uses > 1) {
    loaded.notes.emplace_back(
        "the state that is set while drawing is that of the pipeline's first draw");
  }
  const std::vector<const Tree*> described = stages_in(parts);
  loaded.settings.state = read_pipeline_state(parts, contents, loaded.notes);
  std::map<Stage, unsigned> seen;
  size_t bytes = 0;
  for (const CapturedStage& stage : pipeline.stages) {
    const auto found = contents.modules.find(stage.module);
    if (found == contents.modules.end()) {
      throw Error(Status::InputFailed, fmt::format("the capture lacks the SPIR-V of its {} shader",
                                                   name_of(stage.stage)));
    }
    const std::string code = found->second();
    check_limit(bytes += code.size(), limits::entry_bytes, "bytes of SPIR-V in one pipeline");
    const unsigned number = ++seen[stage.stage];
    loaded.stages.push_back({stage.stage, stage.entry,
                             fmt::format("{}{}.spvasm", name_of(stage.stage),
                                         number == 1 ? "" : fmt::format("-{}", number)),
                             read_valid_module(code, stage.stage, stage.entry)});
  }
  for (const Tree* stage : described) {
    const Tree& size =
        chained(*stage, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    if (!size.is_null()) {
      loaded.settings.wave_size = word(size, "requiredSubgroupSize");
    }
  }
  take_constants(described, loaded);
  std::set<std::string> noted;
  std::erase_if(loaded.notes, [&](const std::string& note) { return !noted.insert(note).second; });
  return loaded;
}

}  // namespace

spirv::Module read_valid_module(const std::string& bytes, Stage stage, const std::string& entry) {
  spirv::Module module = spirv::parse(bytes, "");
  if (const std::optional<std::string> violation = spirv::find_violation(module)) {
    throw Error(Status::InputFailed, fmt::format("the SPIR-V of its {} shader is invalid: {}",
                                                 name_of(stage), *violation));
  }
  if (std::ranges::none_of(spirv::entry_points(module), [&](const spirv::EntryPoint& each) {
        return each.stage == stage && each.name == entry;
      })) {
    throw Error(
        Status::InputFailed,
        fmt::format("the SPIR-V of its {} shader has no entry point `{}`", name_of(stage), entry));
  }
  return module;
}

LoadedPipeline load_pipeline(const Capture& capture, Index pipeline) {
  const CapturedPipeline& listed = pipeline_at(capture, pipeline);
  try {
    return load_parts(*capture.contents, listed);
  } catch (const Error& error) {
    throw Error(error.status(), fmt::format("pipeline {}: {}", pipeline, error.what()),
                capture.file);
  }
}

}  // namespace shaderlens::capture
