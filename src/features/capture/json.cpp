#include "features/capture/json.hpp"

#include <fmt/format.h>

#include "features/capture/contents.hpp"
#include "model/settings.hpp"
#include "output/profile_json.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace capture {
namespace {

/// Numbers of 64 bits do not survive every reader of JSON.
std::string hexadecimal(uint64_t number) {
  return fmt::format("{:016x}", number);
}

Json heading_json(const Capture& capture) {
  const auto counter_json = [](const CaptureCounter& counter) {
    return Json{{"name", counter.name},
                {"category", counter.category},
                {"description", counter.description},
                {"unit", counter.unit},
                {"is_hardware", counter.is_hardware}};
  };
  return {{"schema", 1},
          {"file", capture.file},
          {"kind", name_of(capture.kind)},
          {"application", capture.application},
          {"device", capture.device},
          {"is_cpu", capture.is_cpu},
          {"warnings", capture.warnings},
          {"counters", array_of(capture.counters, counter_json)}};
}

Json event_json(const Capture& capture, Index index) {
  const Event& event = capture.events[index];
  Json arguments = Json::object();
  for (const auto& [name, value] : event.arguments) {
    arguments[name] = value;
  }
  Json values = Json::object();
  for (const auto& [counter, value] : event.values) {
    values[std::to_string(counter)] = value;
  }
  return {{"index", index},
          {"kind", name_of(event.kind)},
          {"name", event.name},
          {"parent", or_null(event.parent)},
          {"depth", event.depth},
          {"queue", event.queue},
          {"arguments", arguments},
          {"pipeline", or_null(event.pipeline)},
          {"actions", event.actions},
          {"start", or_null(event.start)},
          {"time", or_null(event.time)},
          {"values", values},
          {"units", rank_units(capture, event)}};
}

Json pipeline_json(const Capture& capture, Index index) {
  const CapturedPipeline& pipeline = pipeline_at(capture, index);
  const auto stage_json = [](const CapturedStage& stage) {
    return Json{{"stage", name_of(stage.stage)},
                {"entry", stage.entry},
                {"module", hexadecimal(stage.module)}};
  };
  return {{"index", index},
          {"id", hexadecimal(pipeline.id)},
          {"name", pipeline.name},
          {"stages", array_of(pipeline.stages, stage_json)},
          {"uses", pipeline.uses},
          {"time", or_null(pipeline.time)},
          {"has_counts", pipeline.has_counts}};
}

Json occupancy_json(const FrameOccupancy& occupancy) {
  const auto lane_json = [](const TimelineLane& lane) {
    return Json{{"stage", name_of(lane.stage)},
                {"waves", lane.waves},
                {"peak", lane.peak},
                {"in_flight", array_of(lane.in_flight, [](double waves) {
                   return std::strtod(fmt::format("{:.4g}", waves).c_str(), nullptr);
                 })}};
  };
  return {{"start", occupancy.start},
          {"time", occupancy.time},
          {"is_stretched", occupancy.is_stretched},
          {"lanes", array_of(occupancy.lanes, lane_json)}};
}

}  // namespace

Json measurements_json(const Capture& capture, Index pipeline) {
  Json object = heading_json(capture);
  object["pipeline"] = pipeline_json(capture, pipeline);
  Json& events = object["events"] = Json::array();
  for (Index index = 0; index < capture.events.size(); ++index) {
    if (capture.events[index].pipeline == pipeline) {
      events.push_back(event_json(capture, index));
    }
  }
  return object;
}

}  // namespace capture

std::string to_json(const Capture& capture) {
  Json events = Json::array();
  for (Index index = 0; index < capture.events.size(); ++index) {
    events.push_back(capture::event_json(capture, index));
  }
  Json pipelines = Json::array();
  for (Index index = 0; index < capture.pipelines.size(); ++index) {
    pipelines.push_back(capture::pipeline_json(capture, index));
  }
  Json object = capture::heading_json(capture);
  object["occupancy"] = capture.occupancy ? capture::occupancy_json(*capture.occupancy) : Json();
  object["pipelines"] = std::move(pipelines);
  object["events"] = std::move(events);
  return print_json(object);
}

std::string pipeline_to_json(const Capture& capture, Index pipeline) {
  const PipelineDetails details = describe_pipeline(capture, pipeline);
  Json object = capture::measurements_json(capture, pipeline);
  object["settings"] = settings_json(details.settings);
  object["counts"] = profile_json({.stages = details.counts}).at("stages");
  object["notes"] = details.notes;
  return print_json(object);
}

}  // namespace shaderlens
