#include "features/capture/json.hpp"

#include <fmt/format.h>

#include "features/capture/contents.hpp"
#include "model/settings_json.hpp"
#include "output/profile_json.hpp"

namespace shaderlens {
namespace {

/// What all of a capture's documents start with.
struct HeadingView {
  const Capture& capture;
};

struct EventView {
  const Capture& capture;
  Index index = 0;
  const Event& event = capture.events[index];
};

struct PipelineView {
  const Capture& capture;
  Index index = 0;
  const CapturedPipeline& pipeline = capture::pipeline_at(capture, index);
};

/// One pipeline and its events.
struct MeasurementsView {
  const Capture& capture;
  Index pipeline = 0;
};

struct FrameLaneView {
  const TimelineLane& lane;
};

/// Numbers of 64 bits do not survive every reader of JSON.
std::string as_hexadecimal(uint64_t number) {
  return fmt::format("{:016x}", number);
}

JsonTable<double> values_by_counter(const EventView& view) {
  JsonTable<double> values;
  for (const auto& [counter, value] : view.event.values) {
    values.emplace_back(std::to_string(counter), value);
  }
  return values;
}

std::vector<double> in_flight_to_four_digits(const FrameLaneView& view) {
  std::vector<double> rounded = view.lane.in_flight;
  for (double& waves : rounded) {
    waves = std::strtod(fmt::format("{:.4g}", waves).c_str(), nullptr);
  }
  return rounded;
}

std::vector<EventView> events_of_pipeline(const MeasurementsView& view) {
  std::vector<EventView> events;
  for (Index index = 0; index < view.capture.events.size(); ++index) {
    if (view.capture.events[index].pipeline == view.pipeline) {
      events.push_back({view.capture, index});
    }
  }
  return events;
}

}  // namespace

template <>
void describe_json(JsonObject<CaptureCounter>& object) {
  object.name("CaptureCounter");
  object.field("name", &CaptureCounter::name);
  object.field("category", &CaptureCounter::category);
  object.field("description", &CaptureCounter::description);
  object.field("unit", &CaptureCounter::unit);
  object.field("is_hardware", &CaptureCounter::is_hardware);
}

template <>
void describe_json(JsonObject<HeadingView>& object) {
  object.field("schema", [](auto&) { return SchemaVersion(); });
  object.field("file", [](auto& it) { return it.capture.file; });
  object.field("kind", [](auto& it) { return it.capture.kind; });
  object.field("application", [](auto& it) { return it.capture.application; });
  object.field("device", [](auto& it) { return it.capture.device; });
  object.field("is_cpu", [](auto& it) { return it.capture.is_cpu; });
  object.field("warnings", [](auto& it) { return it.capture.warnings; });
  object.field("counters", [](auto& it) { return it.capture.counters; });
}

template <>
void describe_json(JsonObject<EventView>& object) {
  object.name("CapturedEvent");
  object.field("index", &EventView::index);
  object.field("kind", [](auto& it) { return it.event.kind; });
  object.field("name", [](auto& it) { return it.event.name; });
  object.field("parent", [](auto& it) { return it.event.parent; });
  object.field("depth", [](auto& it) { return it.event.depth; });
  object.field("queue", [](auto& it) { return it.event.queue; });
  object.field("arguments", [](auto& it) { return it.event.arguments; });
  object.field("pipeline", [](auto& it) { return it.event.pipeline; });
  object.field("actions", [](auto& it) { return it.event.actions; });
  object.field("start", [](auto& it) { return it.event.start; });
  object.field("time", [](auto& it) { return it.event.time; });
  object.field("values", values_by_counter);
  object.field("units", [](auto& it) { return rank_units(it.capture, it.event); });
  object.optional_field("size", [](auto& it) { return it.event.size; });
  object.field("has_inputs", [](auto& it) { return it.event.has_inputs; });
  object.optional_field("inputs_problem", [](auto& it) { return it.event.inputs_problem; });
}

template <>
void describe_json(JsonObject<CapturedStage>& object) {
  object.name("CapturedStage");
  object.field("stage", [](auto& it) { return name_of(it.stage); });
  object.field("entry", &CapturedStage::entry);
  object.field("module", [](auto& it) { return as_hexadecimal(it.module); });
}

template <>
void describe_json(JsonObject<PipelineView>& object) {
  object.name("CapturedPipeline");
  object.field("index", &PipelineView::index);
  object.field("id", [](auto& it) { return as_hexadecimal(it.pipeline.id); });
  object.field("name", [](auto& it) { return it.pipeline.name; });
  object.field("stages", [](auto& it) { return it.pipeline.stages; });
  object.field("uses", [](auto& it) { return it.pipeline.uses; });
  object.field("time", [](auto& it) { return it.pipeline.time; });
  object.field("has_counts", [](auto& it) { return it.pipeline.has_counts; });
  object.optional_field("problem", [](auto& it) { return it.pipeline.problem; });
}

template <>
void describe_json(JsonObject<FrameLaneView>& object) {
  object.name("OccupancyLane");
  object.field("stage", [](auto& it) { return name_of(it.lane.stage); });
  object.field("waves", [](auto& it) { return it.lane.waves; });
  object.field("peak", [](auto& it) { return it.lane.peak; });
  object.field("in_flight", in_flight_to_four_digits);
}

template <>
void describe_json(JsonObject<FrameOccupancy>& object) {
  object.name("FrameOccupancy");
  object.field("start", &FrameOccupancy::start);
  object.field("time", &FrameOccupancy::time);
  object.field("is_stretched", &FrameOccupancy::is_stretched);
  object.field("lanes", [](auto& it) { return views_of<FrameLaneView>(it.lanes); });
}

template <>
void describe_json(JsonObject<Capture>& object) {
  object.name("Capture");
  object.fields_of([](auto& it) { return HeadingView{it}; });
  object.field("occupancy", &Capture::occupancy);
  object.field("pipelines",
               [](auto& it) { return indexed_views<PipelineView>(it.pipelines.size(), it); });
  object.field("events", [](auto& it) { return indexed_views<EventView>(it.events.size(), it); });
}

template <>
void describe_json(JsonObject<MeasurementsView>& object) {
  object.name("PipelineMeasurements");
  object.fields_of([](auto& it) { return HeadingView{it.capture}; });
  object.field("pipeline", [](auto& it) { return PipelineView{it.capture, it.pipeline}; });
  object.field("events", events_of_pipeline);
}

Json capture::measurements_json(const Capture& capture, Index pipeline) {
  return json_of(MeasurementsView{capture, pipeline});
}

std::string to_json(const Capture& capture) {
  return print_json(json_of(capture));
}

std::string pipeline_to_json(const Capture& capture, Index pipeline) {
  const PipelineDetails details = describe_pipeline(capture, pipeline);
  Json object = capture::measurements_json(capture, pipeline);
  object["settings"] = json_of(details.settings);
  object["counts"] = json_of(views_of<StageCountsView>(details.counts));
  object["notes"] = details.notes;
  return print_json(object);
}

}  // namespace shaderlens
