#include "features/capture/contents.hpp"

#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "compile/pipeline/pipeline.hpp"
#include "features/capture/limits.hpp"

namespace shaderlens {

void CaptureContents::add(capture::ObjectKind kind, uint64_t id, Object object) {
  if (objects.emplace(std::pair(kind, id), std::move(object)).second &&
      kind == capture::ObjectKind::Pipeline) {
    pipelines.push_back(id);
  }
  capture::check_limit(objects.size() + modules.size(), capture::limits::objects, "objects");
}

void CaptureContents::add_module(uint64_t id, std::function<std::string()> read) {
  modules.emplace(id, std::move(read));
  capture::check_limit(objects.size() + modules.size(), capture::limits::objects, "objects");
}

namespace capture {
namespace {

std::vector<uint64_t> libraries_of(const Tree& pipeline) {
  std::vector<uint64_t> ids;
  for (const Tree* list : {&chained(pipeline, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR),
                           &member(pipeline, "pLibraryInfo")}) {
    for (const Tree& id : elements(*list, "pLibraries")) {
      ids.push_back(whole(id));
    }
  }
  return ids;
}

}  // namespace

Tree ObjectReader::read(ObjectKind kind, uint64_t id) {
  const auto found = contents_.objects.find({kind, id});
  if (found == contents_.objects.end()) {
    return {};
  }
  bytes_ += found->second.bytes;
  check_total();
  return found->second.read();
}

void ObjectReader::check_total() const {
  check_limit(bytes_, limits::description_bytes, "bytes of descriptions");
}

std::vector<Tree> ObjectReader::parts_of(uint64_t pipeline) {
  const size_t earlier_bytes = bytes_;
  std::vector<uint64_t> ids = {pipeline};
  std::set<uint64_t> seen = {pipeline};
  std::vector<Tree> parts;
  while (parts.size() < ids.size()) {
    for (const uint64_t library :
         libraries_of(parts.emplace_back(read(ObjectKind::Pipeline, ids[parts.size()])))) {
      if (seen.insert(library).second) {
        ids.push_back(library);
      }
    }
    check_limit(ids.size(), limits::pipeline_stages, "libraries in one pipeline");
    check_limit(bytes_ - earlier_bytes, limits::entry_bytes,
                "bytes in the description of one pipeline");
  }
  return parts;
}

std::optional<Stage> stage_with_bit(uint64_t bit) {
  for (auto number = static_cast<int>(Stage::Vertex); number <= static_cast<int>(Stage::Callable);
       ++number) {
    const auto stage = static_cast<Stage>(number);
    if (stage != Stage::RayTracing && static_cast<uint64_t>(vulkan_stage(stage)) == bit) {
      return stage;
    }
  }
  return std::nullopt;
}

const Tree& first_of(const std::vector<Tree>& parts, const char* name) {
  const auto found =
      std::ranges::find_if(parts, [&](const Tree& part) { return !member(part, name).is_null(); });
  return member(found == parts.end() ? parts.front() : *found, name);
}

std::vector<const Tree*> stages_in(const std::vector<Tree>& parts) {
  std::vector<const Tree*> stages;
  for (const Tree& part : parts) {
    stages.push_back(&member(part, "stage"));
    for (const Tree& stage : elements(part, "pStages")) {
      stages.push_back(&stage);
    }
  }
  const auto kind_of = [](const Tree* stage) { return stage_with_bit(whole(*stage, "stage")); };
  std::erase_if(stages, [&](const Tree* stage) { return !kind_of(stage); });
  check_limit(stages.size(), limits::pipeline_stages, "stages in one pipeline");
  std::ranges::stable_sort(stages, {}, kind_of);
  return stages;
}

std::vector<CapturedStage> list_stages(const std::vector<Tree>& parts) {
  std::vector<CapturedStage> stages;
  for (const Tree* stage : stages_in(parts)) {
    stages.push_back({stage_with_bit(whole(*stage, "stage")).value_or(Stage::Vertex),
                      name_in(*stage, "pName"), whole(*stage, "module")});
  }
  return stages;
}

void take_recorded_object(const Tree& fields, std::string_view data, CaptureContents& contents) {
  static const std::map<std::string, ObjectKind> kinds = {
      {"set_layout", ObjectKind::SetLayout},
      {"layout", ObjectKind::Layout},
      {"render_pass", ObjectKind::RenderPass},
      {"pipeline", ObjectKind::Pipeline},
      {"dynamic_state", ObjectKind::DynamicState}};
  const std::string kind = name_in(fields, "kind");
  const uint64_t id = whole(fields, "id");
  if (kind == "module") {
    contents.add_module(id, [data] { return std::string(data); });
  } else if (kinds.contains(kind)) {
    contents.add(kinds.at(kind), id, {data.size(), [data] { return parse_tree(data); }});
  }
  if (kind == "pipeline") {
    contents.pipeline_names[id] = name_in(fields, "name");
  }
}

std::map<uint64_t, Index> list_pipelines(std::shared_ptr<const CaptureContents> contents,
                                         Capture& capture) {
  ObjectReader reader(*contents);
  std::set<uint64_t> libraries;
  size_t stages = 0;
  for (const uint64_t id : contents->pipelines) {
    const auto name = contents->pipeline_names.find(id);
    CapturedPipeline& pipeline = capture.pipelines.emplace_back(
        id, name == contents->pipeline_names.end() ? "" : name->second);
    try {
      const std::vector<Tree> parts = reader.parts_of(id);
      std::ranges::copy(libraries_of(parts.front()), std::inserter(libraries, libraries.end()));
      pipeline.stages = list_stages(parts);
    } catch (const Error& error) {
      reader.check_total();
      pipeline.problem = error.what();
    }
    pipeline.has_counts = std::ranges::any_of(pipeline.stages, [&](const CapturedStage& stage) {
      return contents->counts.contains({id, stage.stage});
    });
    stages += pipeline.stages.size();
    check_limit(stages + libraries.size(), limits::all_stages, "stages");
  }
  std::erase_if(capture.pipelines, [&](const CapturedPipeline& each) {
    return (each.stages.empty() && each.problem.empty()) || libraries.contains(each.id);
  });
  capture.contents = std::move(contents);
  std::map<uint64_t, Index> indices;
  for (Index index = 0; index < capture.pipelines.size(); ++index) {
    indices[capture.pipelines[index].id] = index;
    if (const std::string& problem = capture.pipelines[index].problem; !problem.empty()) {
      warn(capture, fmt::format("pipeline {} cannot be read: {}", index, problem));
    }
  }
  return indices;
}

void warn(Capture& capture, const std::string& message) {
  if (capture.warnings.size() < limits::warnings &&
      std::ranges::count(capture.warnings, message) == 0) {
    capture.warnings.push_back(message);
  }
}

const CapturedPipeline& pipeline_at(const Capture& capture, Index pipeline) {
  if (pipeline >= capture.pipelines.size()) {
    throw Error(Status::WrongUsage,
                fmt::format("there is no pipeline {}; the capture has {}, counted from 0", pipeline,
                            counted(capture.pipelines.size(), "pipeline")),
                capture.file);
  }
  return capture.pipelines[pipeline];
}

}  // namespace capture
}  // namespace shaderlens
