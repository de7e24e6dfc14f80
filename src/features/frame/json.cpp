#include "features/frame/json.hpp"

#include "model/result_json.hpp"

namespace shaderlens {
namespace {

struct TimedEvent {
  Index event = 0;
  FrameTimes times;
};

struct ReplayChecks {
  std::vector<ReplayCheck> checks;
};

std::vector<TimedEvent> timed_events(const FrameEstimate& frame) {
  std::vector<TimedEvent> events;
  events.reserve(frame.events.size());
  for (const auto& [event, times] : frame.events) {
    events.push_back({event, times});
  }
  return events;
}

}  // namespace

template <>
void describe_json(JsonObject<FrameTime>& object) {
  object.name("FrameTime");
  object.field("microseconds", &FrameTime::microseconds);
  object.field("is_partial", &FrameTime::is_partial);
}

template <>
void describe_json(JsonObject<FrameCard>& object) {
  object.name("FrameCard");
  object.field("name", &FrameCard::name);
  object.field("title", &FrameCard::title);
  object.field("time", &FrameCard::time);
  object.field("low", &FrameCard::low);
  object.field("high", &FrameCard::high);
}

template <>
void describe_json(JsonObject<FramePass>& object) {
  object.name("FramePass");
  object.field("name", &FramePass::name);
  object.field("is_named", &FramePass::is_named);
  object.field("event", &FramePass::event);
  object.field("actions", &FramePass::actions);
  object.field("pipelines", &FramePass::pipelines);
  object.field("shaders_hash", &FramePass::shaders_hash);
  object.field("has_inputs", &FramePass::has_inputs);
  object.field("has_counts", &FramePass::has_counts);
  object.field("measured", &FramePass::measured);
  object.field("times", &FramePass::times);
}

template <>
void describe_json(JsonObject<FramePipeline>& object) {
  object.name("FramePipeline");
  object.field("pipeline", &FramePipeline::pipeline);
  object.field("name", &FramePipeline::name);
  object.field("actions", &FramePipeline::actions);
  object.field("times", &FramePipeline::times);
  object.field("limiters", &FramePipeline::limiters);
}

template <>
void describe_json(JsonObject<FrameLine>& object) {
  object.name("FrameLine");
  object.field("file", &FrameLine::file);
  object.field("line", &FrameLine::line);
  object.field("text", &FrameLine::text);
  object.field("pipelines", &FrameLine::pipelines);
  object.field("microseconds", &FrameLine::microseconds);
}

template <>
void describe_json(JsonObject<TimedEvent>& object) {
  object.name("TimedEvent");
  object.field("event", &TimedEvent::event);
  object.field("times", &TimedEvent::times);
}

template <>
void describe_json(JsonObject<FrameEstimate>& object) {
  object.name("FrameEstimate");
  object.field("schema", [](auto&) { return SchemaVersion(); });
  object.field("file", &FrameEstimate::file);
  object.field("event", &FrameEstimate::event);
  object.field("name", &FrameEstimate::name);
  object.field("actions", &FrameEstimate::actions);
  object.field("device", &FrameEstimate::device);
  object.field("measured", &FrameEstimate::measured);
  object.field("cards", &FrameEstimate::cards);
  object.field("passes", &FrameEstimate::passes);
  object.field("pipelines", &FrameEstimate::pipelines);
  object.field("lines", &FrameEstimate::lines);
  object.field("left_out", &FrameEstimate::left_out);
  object.field("assumptions", &FrameEstimate::assumptions);
  object.field("events", timed_events);
}

template <>
void describe_json(JsonObject<PassPair>& object) {
  object.name("PassPair");
  object.field("before", &PassPair::before);
  object.field("after", &PassPair::after);
  object.field("is_unlike", &PassPair::is_unlike);
}

template <>
void describe_json(JsonObject<FrameDiff>& object) {
  object.name("FrameDiff");
  object.field("schema", [](auto&) { return SchemaVersion(); });
  object.field("compares_measured", &FrameDiff::compares_measured);
  object.field("passes", &FrameDiff::passes);
  object.field("before", &FrameDiff::before);
  object.field("after", &FrameDiff::after);
}

template <>
void describe_json(JsonObject<EventPicture>& object) {
  object.name("EventPicture");
  object.field("role", &EventPicture::role);
  object.field("name", &EventPicture::name);
  object.field("format", &EventPicture::format);
  object.field("size", &EventPicture::size);
  object.field("levels", &EventPicture::levels);
  object.field("layers", &EventPicture::layers);
  object.field("problem", &EventPicture::problem);
}

template <>
void describe_json(JsonObject<ReplayCheck>& object) {
  object.name("ReplayCheck");
  object.field("event", &ReplayCheck::event);
  object.field("name", &ReplayCheck::name);
  object.field("compared_bytes", &ReplayCheck::compared_bytes);
  object.field("differing_bytes", &ReplayCheck::differing_bytes);
  object.field("problem", &ReplayCheck::problem);
  object.field("caveats", &ReplayCheck::caveats);
}

template <>
void describe_json(JsonObject<ReplayChecks>& object) {
  object.name("ReplayChecks");
  object.field("schema", [](auto&) { return SchemaVersion(); });
  object.field("checks", &ReplayChecks::checks);
}

std::string to_json(const FrameEstimate& frame) {
  return print_json(json_of(frame));
}

std::string to_json(const FrameDiff& diff) {
  return print_json(json_of(diff));
}

std::string to_json(const std::vector<ReplayCheck>& checks) {
  return print_json(json_of(ReplayChecks{checks}));
}

}  // namespace shaderlens
