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

LoadedPipeline load_parts(const CaptureContents& contents, const CapturedPipeline& pipeline,
                          const Tree& drawn) {
  if (!pipeline.problem.empty()) {
    throw Error(Status::InputFailed, pipeline.problem);
  }
  ObjectReader reader(contents);
  std::vector<Tree> parts = reader.parts_of(pipeline.id);
  LoadedPipeline loaded;
  if (!drawn.is_null()) {
    fix_dynamic_state(drawn, parts, loaded.caveats);
    loaded.draw = read_draw_state(parts, loaded.caveats);
  } else if (fix_dynamic_state(reader.read(ObjectKind::DynamicState, pipeline.id), parts,
                               loaded.notes) &&
             pipeline.uses > 1) {
    loaded.notes.emplace_back(
        "the state that is set while drawing is that of the pipeline's first draw");
  }
  const std::vector<const Tree*> described = stages_in(parts);
  loaded.settings.state = read_pipeline_state(parts, contents, loaded.notes);
  std::map<Stage, unsigned> seen;
  size_t bytes = 0;
  for (const CapturedStage& stage : pipeline.stages) {
    const std::string code = module_bytes(contents, stage);
    check_limit(bytes += code.size(), limits::entry_bytes, "bytes of SPIR-V in one pipeline");
    const unsigned number = ++seen[stage.stage];
    loaded.stages.push_back({stage.stage, stage.entry,
                             fmt::format("{}{}.spvasm", name_of(stage.stage),
                                         number == 1 ? "" : fmt::format("-{}", number)),
                             read_valid_module(code, stage.stage, stage.entry)});
  }
  take_constants(described, loaded);
  std::set<std::string> noted;
  std::erase_if(loaded.notes, [&](const std::string& note) { return !noted.insert(note).second; });
  return loaded;
}

}  // namespace

void add_spirv_stage(const LoadedStage& stage, Revision& revision) {
  revision.files.push_back({stage.file, spirv::disassemble(stage.module)});
  revision.stages.push_back({stage.stage, {stage.file}, Language::Spirv, stage.entry});
}

Revision spirv_revision(const LoadedPipeline& pipeline) {
  Revision revision{.name = "captured", .settings = pipeline.settings};
  for (const LoadedStage& stage : pipeline.stages) {
    add_spirv_stage(stage, revision);
  }
  return revision;
}

Request confined_request(const Revision& revision, const TemporaryFolder& empty) {
  Request request = request_for({.folder = empty.path()}, revision);
  request.targets.clear();
  request.readable_folders = {empty.path()};
  return request;
}

std::string module_bytes(const CaptureContents& contents, const CapturedStage& stage) {
  const auto found = contents.modules.find(stage.module);
  if (found == contents.modules.end()) {
    throw Error(Status::InputFailed,
                fmt::format("the capture lacks the SPIR-V of its {} shader", name_of(stage.stage)));
  }
  return found->second();
}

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

LoadedPipeline load_pipeline(const Capture& capture, Index pipeline, const Tree& drawn) {
  const CapturedPipeline& listed = pipeline_at(capture, pipeline);
  try {
    return load_parts(*capture.contents, listed, drawn);
  } catch (const Error& error) {
    throw Error(error.status(), fmt::format("pipeline {}: {}", pipeline, error.what()),
                capture.file);
  }
}

}  // namespace shaderlens::capture
